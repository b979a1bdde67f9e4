package dev.sluice.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.net.StreamSocket;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A real Redis or Valkey on loopback, which the test itself reaches through a Unix socket. */
public class RedisProcess implements AutoCloseable {
  public enum Kind {
    REDIS,
    VALKEY;

    Path program() {
      return this == REDIS
          ? Programs.require("redis-server", "redis-server")
          : Programs.fromCondaForge("valkey", "valkey-server");
    }
  }

  public final int port = Programs.freePort();
  private final Path folder = Programs.scratchFolder("redis", this::close);
  private final List<String> command = new ArrayList<>();
  private Process process;

  /** {@code PORT} in a setting stands for its port. A sentinel's settings start with that word. */
  public RedisProcess(Kind kind, String... settings) throws IOException {
    String own =
        "port PORT\nbind 127.0.0.1\nunixsocket %s/socket\ndir %s\nlogfile log\n"
            .formatted(folder, folder);
    Path file =
        Files.writeString(
            folder.resolve("conf"),
            (own + String.join("\n", settings)).replace("PORT", String.valueOf(port)));
    command.addAll(List.of(kind.program().toString(), file.toString()));
    command.addAll(
        settings.length > 0 && settings[0].startsWith("sentinel")
            ? List.of("--sentinel")
            : List.of("--save", ""));
    start();
  }

  public String url() {
    return "redis://127.0.0.1:" + port;
  }

  public final void start() throws IOException {
    Files.deleteIfExists(folder.resolve("socket"));
    process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("out").toFile())
            .start();
    Programs.await(() -> "Redis in " + folder, () -> !process.isAlive() || answers());
    assertThat(process.isAlive()).as(Files.readString(folder.resolve("out"))).isTrue();
  }

  @Override
  public final void close() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  protected final Socket connect() throws IOException {
    return StreamSocket.toUnixSocket(folder.resolve("socket"));
  }

  /** A refusal for want of a password is an answer too. */
  private boolean answers() {
    try (Socket socket = connect()) {
      socket.getOutputStream().write("PING\r\n".getBytes(UTF_8));
      String answer =
          new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
      return answer != null && !answer.contains("LOADING");
    } catch (IOException notYet) {
      return false;
    }
  }
}
