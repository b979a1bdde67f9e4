package dev.sluice.launcher.ssh;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.launcher.Harness;
import dev.sluice.testkit.Programs;
import dev.sluice.testkit.Relay;
import dev.sluice.testkit.SshServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * A gateway with the connection {@code web} to the shared server, and a remote folder of the test's
 * own.
 */
abstract class SshFixture {
  @TempDir Path folder;
  SshServer server;
  Harness sluice;
  Path remote;

  @BeforeEach
  void connect() throws IOException {
    server = SshServer.shared().trustIn(folder);
    remote = Files.createDirectory(folder.resolve("remote")).toRealPath();
    sluice = new Harness(folder);
    sluice.setUp("ssh_create_connection", server.connection("web"));
  }

  @AfterEach
  void disconnect() {
    sluice.close();
  }

  /** An agent's call on {@code web}, confirmed if need be. */
  ObjectNode call(String tool, Object... more) {
    return sluice.asConfirmingAgent(tool, onWeb(more));
  }

  static Object[] onWeb(Object... more) {
    return Stream.concat(Stream.of("connection", "web"), Stream.of(more))
        .map(value -> value instanceof Path path ? path.toString() : value)
        .toArray();
  }

  /** Leads {@code web} through a relay. */
  Relay relayed() throws IOException {
    var relay = new Relay(server.port());
    sluice.setUp("ssh_update_connection", "name", "web", "port", relay.port());
    sluice.setUp("ssh_trust_host", "connection", "web", "fingerprint", server.fingerprint());
    return relay;
  }

  static String message(JsonNode reply) {
    return reply.at("/error/message").asText();
  }

  /** A killed process may linger unreaped, but it then has no command line. */
  static void awaitEnd(long pid) {
    Programs.await(
        () -> "the end of " + pid,
        () -> ProcessHandle.of(pid).flatMap(process -> process.info().command()).isEmpty());
  }
}
