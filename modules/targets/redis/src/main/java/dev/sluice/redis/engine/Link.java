package dev.sluice.redis.engine;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.net.Server;
import dev.sluice.redis.classify.FetchSize;
import dev.sluice.redis.model.Bytes;
import dev.sluice.redis.model.Command;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisRedirectionException;
import redis.clients.jedis.util.RedisInputStream;
import redis.clients.jedis.util.RedisOutputStream;

/** One socket to one server. It never connects again by itself, so nothing is sent twice. */
public final class Link implements AutoCloseable {
  /** The server has a key's slot elsewhere, and has not run the command. */
  static final class Redirected extends RuntimeException {
    final JedisRedirectionException redirection;

    Redirected(JedisRedirectionException redirection) {
      super(redirection.getMessage(), null, false, false);
      this.redirection = redirection;
    }
  }

  /** Commands in flight. With more, both sides could wait for the other to read. */
  private static final int PIPELINE = 500;

  private final Server server;
  private final Socket socket;
  private final LimitedInput limited;
  private final RedisInputStream in;
  private final RedisOutputStream out;
  private final Map<String, Reply> commandTable = new HashMap<>();
  private Reply greeting = new Reply(null);
  private boolean asking;
  private volatile boolean closed;

  /** {@code socket} is the one beneath any TLS, whose closing never waits for the server. */
  Link(Server server, Socket socket, Socket secured) throws IOException {
    this.server = server;
    this.socket = socket;
    limited = new LimitedInput(secured.getInputStream());
    in = new RedisInputStream(limited);
    out = new RedisOutputStream(secured.getOutputStream());
  }

  public Server server() {
    return server;
  }

  /** The answer to {@code HELLO}: server, version, mode and role. */
  public Reply greeting() {
    return greeting;
  }

  public boolean isInCluster() {
    return greeting.field("mode").text().equals("cluster");
  }

  public Reply send(Object... words) {
    return send(Command.of(words));
  }

  public Reply send(Command command) {
    if (asking) {
      var _ = sendAll(List.of(Command.of("ASKING")));
    }
    return unlessRedirected(sendAll(List.of(command)).getFirst());
  }

  /** Sends commands together, and follows no redirection. */
  public List<Reply> sendAll(List<Command> commands) {
    limited.left = FetchSize.MAX_BYTES + (1 << 20);
    var replies = new ArrayList<Reply>(commands.size());
    try {
      for (int from = 0; from < commands.size(); from += PIPELINE) {
        List<Command> part = commands.subList(from, Math.min(from + PIPELINE, commands.size()));
        part.forEach(this::write);
        out.flush();
        part.forEach(_ -> replies.add(Reply.read(in)));
      }
      return replies;
    } catch (IOException | JedisConnectionException e) {
      close();
      throw new SluiceException(
          ErrorCode.CONNECTION_FAILED, "The connection to " + server + " was lost.", e);
    }
  }

  /** Only single commands follow a slot that is moving, so a change has to wait for its end. */
  public void requireSettledSlot() {
    if (asking) {
      throw Servers.moving();
    }
  }

  /** Opens a transaction and queues commands. Nothing runs until {@code EXEC}. */
  public void queue(List<Command> commands) {
    var _ = send("MULTI").orThrow();
    sendAll(commands).forEach(reply -> unlessRedirected(reply).orThrow());
  }

  /** A command's entry in the server's table. A restart, which could change it, ends the link. */
  public Reply describe(String name) {
    Reply entry = commandTable.get(name);
    if (entry == null) {
      Reply answer = send("COMMAND", "INFO", new Bytes(name));
      entry = answer.isError() ? answer : answer.item(0);
      if (!entry.isNull() && !entry.isError()) {
        commandTable.put(name, entry);
      }
    }
    return entry;
  }

  void greeted(Reply hello) {
    greeting = hello;
  }

  /** While a slot moves, its new node serves only a client that says it was sent there. */
  void asking(boolean sentHere) {
    asking = sentHere;
  }

  boolean isClosed() {
    return closed;
  }

  /** Zero is for ever, which leaves it to the call's own time limit. */
  void waitAtMost(Duration silence) {
    try {
      socket.setSoTimeout((int) silence.toMillis());
    } catch (IOException e) {
      close();
    }
  }

  @Override
  public void close() {
    closed = true;
    close(socket);
  }

  static void close(Socket socket) {
    try {
      socket.close();
    } catch (IOException e) {
      // It is of no more use either way.
    }
  }

  private static Reply unlessRedirected(Reply reply) {
    if (reply.parsed() instanceof JedisRedirectionException redirection) {
      throw new Redirected(redirection);
    }
    return reply;
  }

  private void write(Command command) {
    var arguments = new CommandArguments(command.words().getFirst()::toArray);
    command.words().stream().skip(1).forEach(word -> arguments.add(word.toArray()));
    Protocol.sendCommand(out, arguments);
  }

  private final class LimitedInput extends FilterInputStream {
    long left;

    LimitedInput(InputStream source) {
      super(source);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      if (left < 0) {
        Link.this.close();
        throw SluiceException.tooLarge("The server's answer is larger than 16 MB.")
            .hint("Fetch a part, with GETRANGE, LRANGE, HSCAN, SSCAN or ZSCAN.");
      }
      int count = super.read(buffer, offset, length);
      left -= count;
      return count;
    }
  }
}
