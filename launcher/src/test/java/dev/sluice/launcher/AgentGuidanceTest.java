package dev.sluice.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testkit.Harness;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an agent is told, so that it need not guess. */
class AgentGuidanceTest {
  @TempDir Path folder;
  private Harness sluice;

  @BeforeEach
  void start() {
    sluice = new Harness(folder);
    sluice.setUp("db_create_connection", "name", "shop", "url", "postgres://app@127.0.0.1:9/shop");
  }

  @AfterEach
  void stop() {
    sluice.close();
  }

  @Test
  void theWorkspaceTellsNotesLogsOriginsAndNeighbours() {
    sluice.setUp("workspace_note", "connection", "shop", "text", "Amounts are cents.");
    sluice.setUp("workspace_note", "connection", "shop", "logs", "/var/log/a.log,/var/log/b.log");
    sluice.setUp("api_allow_origin", "origin", "http://127.0.0.1:9");
    sluice.setUp("workspace_create", "name", "unreached");
    sluice.asAgent("workspace_create", "name", "own");

    JsonNode current = sluice.asAgent("workspace_current");

    assertThat(current.at("/connections/0/notes").asText()).isEqualTo("Amounts are cents.");
    assertThat(current.at("/connections/0/logs")).hasSize(2);
    assertThat(current.at("/origins/0").asText()).isEqualTo("http://127.0.0.1:9");
    assertThat(current.path("otherWorkspaces").findValuesAsText("name")).containsExactly("own");
    assertThat(Harness.code(sluice.asAgent("workspace_note", "connection", "shop", "text", "x")))
        .isEqualTo("POLICY_DENIED");
    assertThat(Harness.code(sluice.asOperator("workspace_note", "connection", "shp", "text", "x")))
        .isEqualTo("NOT_FOUND");
  }

  @Test
  void aNoteFollowsItsConnectionAndIsDeletedWithIt() {
    Object[] web = {
      "name", "web", "host", "127.0.0.1", "username", "app", "password", "long-Secret-1"
    };
    sluice.setUp("ssh_create_connection", web);
    sluice.setUp("workspace_note", "connection", "web", "text", "Runs the shop.");
    sluice.setUp("ssh_update_connection", "name", "web", "newName", "old");
    sluice.setUp("ssh_create_connection", web);
    assertThat(sluice.asAgent("workspace_current").findParents("notes"))
        .extracting(connection -> connection.path("name").asText())
        .containsExactly("old");

    sluice.setUp("ssh_delete_connection", "name", "old");
    sluice.setUp("ssh_update_connection", "name", "web", "newName", "old");
    assertThat(sluice.asAgent("workspace_current").findParents("notes")).isEmpty();
  }

  @Test
  void aNameIsPlacedOnlyInAWorkspaceThatTheCallerReaches() {
    sluice.setUp("workspace_create", "name", "unreached");
    sluice.setUp(
        "db_create_connection",
        "name",
        "billing",
        "url",
        "postgres://app@127.0.0.1:9/b",
        "workspace",
        "unreached");
    sluice.asAgent("workspace_create", "name", "own");

    assertThat(
            sluice
                .asAgent("db_schema", "connection", "shop", "workspace", "own")
                .at("/error/hint")
                .asText())
        .contains("'default'");
    assertThat(sluice.asAgent("db_schema", "connection", "billing").toString())
        .doesNotContain("unreached");
  }

  @ParameterizedTest
  @CsvSource({"read_only, db_query_readonly", "supervised, db_execute", "full_access, db_execute"})
  void aMistypedVerbIsASyntaxError(String policy, String tool) {
    sluice.policy(policy);
    JsonNode reply = sluice.asAgent(tool, "connection", "shop", "sql", "selct 1");
    assertThat(Harness.code(reply)).isEqualTo("QUERY_ERROR");
    assertThat(reply.at("/error/hint").asText()).isEqualTo("Did you mean SELECT?");
  }

  @ParameterizedTest
  @CsvSource({
    "query, sql",
    "parms, params",
    "lmiit, limit",
    "timeout_ms, timeoutMs",
    "db, connection",
    "colour,",
    "id,"
  })
  void aSuggestionIsNearOrLeftOut(String typed, String meant) {
    assertThat(sluice.asAgent("db_query_readonly", typed, "x").at("/error/message").asText())
        .endsWith(meant == null ? "'" + typed + "'." : "Did you mean '" + meant + "'?");
  }
}
