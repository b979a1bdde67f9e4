package dev.sluice.jlink;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testkit.MariadbServer;
import dev.sluice.testkit.McpClient;
import dev.sluice.testkit.PostgresServer;
import dev.sluice.testkit.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Rows and values that are far larger than usual, and a crash of the JVM itself. */
@Timeout(300)
class MemoryDrillsIT {
  @TempDir Path folder;

  private static void awaitSmall(McpClient client) {
    Programs.await(
        () -> "a server under 250 MB", () -> Programs.status(client.process(), "VmRSS") < 250_000);
  }

  private static JsonNode read(McpClient client, String sql) {
    return client.call("db_query_readonly", "connection", "db", "sql", sql);
  }

  @Test
  void mariadbExportsRowsThatBecomeWideAndRecoversFromAValueThatIsTooLarge() {
    var image = new Image(folder);
    var server = new MariadbServer("--max-allowed-packet=1G");
    image.setUp("db create-connection db " + server.newDatabase().url());
    try (McpClient client = image.mcp()) {
      JsonNode export =
          client.call(
              "db_export",
              "connection",
              "db",
              "timeoutMs",
              200_000,
              "sql",
              "select seq, if(seq>3000, repeat('abcd ',14000), null) from seq_1_to_12000");
      assertThat(export.path("rowCount").asInt()).as("%s", export).isEqualTo(12_000);
      assertThat(Programs.status(client.process(), "VmHWM")).isLessThan(250_000);

      assertThat(read(client, "select repeat('x', 300000000)").at("/error/code").asText())
          .isEqualTo("TOO_LARGE");
      assertThat(read(client, "select 7").path("rows")).hasToString("[[7]]");
      awaitSmall(client);
    } finally {
      server.stop();
    }
  }

  @Test
  void aServerGivesBackWhatALargeCellTook() {
    var image = new Image(folder);
    image.setUp("db create-connection db " + PostgresServer.shared().newDatabase().url());
    try (McpClient client = image.mcp()) {
      assertThat(read(client, "select repeat('a b ', 15000000)").path("truncated").asBoolean())
          .isTrue();
      awaitSmall(client);
    }
  }

  @Test
  void manyFlowRunsLeaveAServerSmall() {
    var image = new Image(folder);
    image.setUp(
        "flow save --definition '{\"name\":\"one\",\"steps\":[{\"id\":\"a\",\"tool\":\"workspace_list\"}]}'");
    try (McpClient client = image.mcp()) {
      for (int run = 0; run < 1000; run++) {
        JsonNode text = client.call("flow_run", "flow", "one").path("confirmation_text");
        JsonNode reply =
            client.call("flow_run", "flow", "one", "confirm", true, "confirmation_text", text);
        assertThat(reply.path("status").asText()).as("%s", reply).isEqualTo("succeeded");
      }
      // The peak includes whatever the JVM's compilers held at that moment.
      assertThat(Programs.status(client.process(), "VmHWM")).isLessThan(320_000);
      awaitSmall(client);
    }
  }

  @Test
  void aCrashWritesNothingToStandardOutputOrTheWorkingFolder() throws Exception {
    Path working = Files.createDirectory(folder.resolve("working"));
    try (var client = new McpClient(new Image(folder).process("mcp").directory(working.toFile()))) {
      client.initialize();
      Programs.run("sh", "-c", "kill -SEGV " + client.process().pid());
      assertThat(client.receiveLine()).isEmpty();
      assertThat(client.process().waitFor()).isNotZero();
    }
    assertThat(working).isEmptyDirectory();
  }
}
