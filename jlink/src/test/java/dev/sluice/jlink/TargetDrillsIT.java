package dev.sluice.jlink;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testkit.McpClient;
import dev.sluice.testkit.PostgresServer;
import dev.sluice.testkit.Programs;
import dev.sluice.testkit.Relay;
import dev.sluice.testkit.SshServer;
import dev.sluice.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A target restarts, or its link fails, in mid-call: the right code, no replay, and recovery. */
@Timeout(180)
class TargetDrillsIT {
  private Image image;

  @BeforeEach
  void makeHome(@TempDir Path folder) {
    image = new Image(folder);
  }

  /** Not on the common pool, which has one thread here and also tells when a process has ended. */
  private static CompletableFuture<JsonNode> meanwhile(Supplier<JsonNode> call) {
    return CompletableFuture.supplyAsync(call, Thread::startVirtualThread);
  }

  private static String code(JsonNode reply) {
    return reply.at("/error/code").asText("done");
  }

  private static JsonNode read(McpClient client) {
    return client.call("db_query_readonly", "connection", "pg", "sql", "select count(*) from t");
  }

  @Test
  void theDatabaseRestartsDuringAWrite() {
    var server = new PostgresServer();
    TestDatabase db = server.newDatabase().run("create table t(n int)");
    image.setUp("db create-connection pg " + db.url());
    try (McpClient client = image.mcp()) {
      assertThat(code(read(client))).isEqualTo("done");
      var write =
          meanwhile(
              () ->
                  client.call(
                      "db_execute",
                      "connection",
                      "pg",
                      "sql",
                      "insert into t select 1 from pg_sleep(40)"));
      Programs.await(
          () -> "the write",
          () ->
              db.value("select count(*) from pg_stat_activity where wait_event = 'PgSleep'")
                  .equals("1"));
      server.stop();
      server.start();
      assertThat(code(write.join())).isEqualTo("CONNECTION_FAILED");
      assertThat(read(client).path("rows")).hasToString("[[0]]");
    } finally {
      server.stop();
    }
  }

  @Test
  void sshdRestartsDuringAWrite() {
    try (var host = new SshServer().trustIn(image.home().getParent())) {
      image.setUp(host.connectionLine("web"));
      Path marks = host.remoteHome().resolve("marks");
      try (McpClient client = image.mcp()) {
        var write =
            meanwhile(
                () ->
                    client.call(
                        "ssh_exec",
                        "connection",
                        "web",
                        "command",
                        "echo once >> " + marks + "; sleep 20"));
        Programs.await(() -> "the command", () -> Files.exists(marks) || write.isDone());
        host.restart();
        assertThat(write.join().toString()).contains("OUTCOME_UNKNOWN");
        assertThat(
                client
                    .call("ssh_run_diagnostic", "connection", "web", "command", "cat " + marks)
                    .path("stdout")
                    .asText())
            .isEqualTo("once\n");
      }
    }
  }

  @Test
  void theDatabaseLinkStallsAndThenDropsDuringACommit() throws IOException {
    PostgresServer server = PostgresServer.shared();
    TestDatabase db = server.newDatabase().run("create table t(n int)");
    try (var link = new Relay(server.port())) {
      image.setUp(
          "db create-connection pg "
              + db.url().replace(":" + server.port(), ":" + link.port())
              + "?sslmode=disable");
      try (McpClient client = image.mcp()) {
        Object[] slowRead = {"connection", "pg", "sql", "select pg_sleep(30)", "timeoutMs", 4000};
        var stalled = meanwhile(() -> client.call("db_query_readonly", slowRead));
        Programs.await(
            () -> "the read",
            () ->
                stalled.isDone()
                    || db.value(
                            "select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'")
                        .equals("1"));
        link.stall();
        assertThat(code(stalled.join())).isEqualTo("TIMEOUT");
        assertThat(read(client).path("rows")).hasToString("[[0]]");
        link.hangUpAfter("COMMIT");
        assertThat(
                code(
                    client.call(
                        "db_execute", "connection", "pg", "sql", "insert into t values (1)")))
            .isEqualTo("OUTCOME_UNKNOWN");
        Programs.await(() -> "the commit", () -> db.value("select count(*) from t").equals("1"));
        assertThat(read(client).path("rows")).hasToString("[[1]]");
      }
    }
  }
}
