package dev.sluice.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.redis.engine.Reply;
import dev.sluice.testkit.RedisProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import redis.clients.jedis.util.RedisInputStream;

/** A real server that the test can give commands of its own. */
final class RedisServer extends RedisProcess {
  private static final Map<Kind, RedisServer> SHARED = new HashMap<>();

  RedisServer(Kind kind, String... settings) throws IOException {
    super(kind, settings);
  }

  /** An empty one. */
  static synchronized RedisServer shared(Kind kind) throws IOException {
    if (!SHARED.containsKey(kind)) {
      SHARED.put(kind, new RedisServer(kind));
    }
    RedisServer server = SHARED.get(kind);
    server.run("FLUSHALL");
    return server;
  }

  /** Runs commands, whose words are parted by spaces, and gives the last one's answer. */
  String run(String... lines) {
    try (Socket socket = connect()) {
      var in = new RedisInputStream(socket.getInputStream());
      String answer = "";
      for (String line : lines) {
        socket.getOutputStream().write((line + "\r\n").getBytes(UTF_8));
        answer = text(Reply.read(in).orThrow());
      }
      return answer;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String text(Reply reply) {
    return reply.parsed() instanceof List
        ? reply.items().stream().map(RedisServer::text).collect(joining(" "))
        : reply.bytes().toString();
  }
}
