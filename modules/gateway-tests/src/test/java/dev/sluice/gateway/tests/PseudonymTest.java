package dev.sluice.gateway.tests;

import static dev.sluice.testkit.Cases.args;
import static dev.sluice.testkit.Harness.code;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.call.Caller;
import dev.sluice.core.call.Outcome;
import dev.sluice.core.call.Request;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.text.Escaping;
import dev.sluice.core.text.Pseudonym;
import dev.sluice.testkit.Cases;
import dev.sluice.testkit.Harness;
import dev.sluice.testkit.PostgresServer;
import dev.sluice.testkit.SshFixture;
import dev.sluice.testkit.TestDatabase;
import dev.sluice.testkit.WebServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One customer, as an agent in prod follows her from a row to a log, a file and an API. */
class PseudonymTest extends SshFixture {
  private static final String ANN = "ann+shop@example.com";

  private TestDatabase database;
  private String ann;

  @BeforeEach
  void shop() {
    database =
        PostgresServer.shared()
            .newDatabase()
            .run(
                """
                create table customers (id int primary key, email text unique, phone text, password text, token text);
                insert into customers values (1, 'ann+shop@example.com', '+44 20 7946 0958', 'sunshine', 'USDC'),
                  (2, 'bob@example.com', '+442079460958', null, 'ETH')""");
    sluice.setUp("db_create_connection", "name", "shop", "url", database.url());
    sluice.setUp("workspace_set_policy", "environmentType", "prod", "policy", "guarded");
    ann = query("select email from customers where id = 1").at("/rows/0/0").asText();
  }

  private ObjectNode query(String sql, String... params) {
    return sluice.asAgent("db_query_readonly", "connection", "shop", "sql", sql, "params", params);
  }

  private static Request lookUp(String pseudonym) {
    return Request.of(
        "db_query_readonly",
        args(
            "connection",
            "shop",
            "sql",
            "select id, email from customers where email = ?",
            "params",
            List.of(pseudonym)));
  }

  @Test
  void eachLabelledCellIsKeptMaskedOrReplaced() {
    assertSoftly(
        softly ->
            Cases.lines("masking.jsonl")
                .forEach(
                    sample -> {
                      String value = sample.path("value").asText();
                      String shown =
                          query(
                                  "select ?::text as \"" + sample.path("column").asText() + "\"",
                                  value)
                              .at("/rows/0/0")
                              .asText();
                      String seen =
                          shown.equals(value)
                              ? "kept"
                              : shown.contains(Secret.MASK)
                                  ? "secret"
                                  : Pseudonym.isIn(shown) ? "personal" : shown;
                      softly
                          .assertThat(seen)
                          .as(sample.toString())
                          .isEqualTo(sample.path("expect").asText());
                    }));
  }

  @Test
  void onlyAgentsSeePseudonymsAndOnlyWhereTheSettingSaysSo() {
    assertThat(ann).matches("\\[email:[a-z2-7]{12}]");
    // A command line gives a lone parameter as text.
    assertThat(
            sluice
                .asOperator(
                    "db_query_readonly",
                    "connection",
                    "shop",
                    "sql",
                    "select email from customers where email = ?",
                    "params",
                    ann)
                .toString())
        .contains(ANN);
    assertThat(sluice.gateway.call(sluice.agent.asProgram(), lookUp(ANN)).json().toString())
        .contains(ANN);
    sluice.setUp("workspace_set_policy", "personalData", "shown");
    assertThat(query("select email from customers").toString()).contains(ANN);
    sluice.setUp("workspace_set_policy", "environmentType", "dev", "personalData", "pseudonyms");
    assertThat(query("select email from customers").toString()).contains(ann).doesNotContain(ANN);
    assertThat(sluice.asAgent("workspace_create", "name", "mine").path("personalData").asText())
        .isEqualTo("pseudonyms");
    assertThat(
            code(
                sluice.asConfirmingAgent(
                    "db_create_connection",
                    "workspace",
                    "mine",
                    "name",
                    "x",
                    "url",
                    database.url())))
        .isEqualTo("done");
    assertThat(
            sluice
                .asAgent(
                    "db_query_readonly",
                    "workspace",
                    "mine",
                    "connection",
                    "x",
                    "sql",
                    "select email from customers")
                .toString())
        .contains("[email:")
        .doesNotContain(ann);
  }

  @Test
  void spellingsShareTheirStartAndEachFindsItsOwnRow() {
    JsonNode rows = query("select phone from customers order by id").path("rows");
    String spaced = rows.at("/0/0").asText();
    String compact = rows.at("/1/0").asText();
    assertThat(spaced).isNotEqualTo(compact).startsWith(compact.substring(0, 15));
    assertThat(query("select id from customers where phone = ?", compact).path("rows"))
        .hasToString("[[2]]");
  }

  @Test
  void anotherProcessTakesItBackFromAnEncryptedFileUntilItExpires() throws IOException {
    assertThat(sluice.filesHolding("shop@example")).isEmpty();
    try (Stream<Path> files = Files.walk(sluice.home.folder("pseudonyms"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Files.writeString(file, "AAAA\nhalf a li", StandardOpenOption.APPEND);
      }
    }
    try (var other = new Harness(folder)) {
      assertThat(other.gateway.call(other.agent, lookUp(ann)).json().path("rows"))
          .hasToString("[[1,\"" + ann + "\"]]");
    }
    try (var later = new Harness(folder)) {
      later.clock.advance(Duration.ofDays(31));
      assertThat(message(later.gateway.call(later.agent, lookUp(ann)).json())).contains("unknown");
    }
  }

  @Test
  void manyValuesAreStoredByTheTimeTheProcessEnds() {
    String many =
        "with recursive n(i) as (select 1 union all select i + 1 from n where i < 90) select 'c' || i || '@example.com' from n";
    String last = query(many).at("/rows/89/0").asText();
    assertThat(last).startsWith("[email:");
    sluice.close();
    sluice = new Harness(folder);
    assertThat(query("select id from customers where email = ?", last).path("rows"))
        .hasToString("[]");
  }

  @Test
  void serversThatShareAStoreSharePseudonyms() {
    Map<String, String> shared =
        Map.of(
            "SLUICE_STORE",
            PostgresServer.shared().newDatabase().url(),
            "SLUICE_STORE_KEY",
            "k".repeat(44));
    try (var one = new Harness(folder.resolve("one"), shared);
        var two = new Harness(folder.resolve("two"), shared)) {
      one.setUp("db_create_connection", "name", "shop", "url", database.url());
      one.setUp("workspace_set_policy", "environmentType", "prod");
      String seen = one.gateway.call(one.agent, lookUp(ANN)).json().at("/rows/0/1").asText();
      assertThat(seen).startsWith("[email:").isNotEqualTo(ann);
      assertThat(two.gateway.call(two.agent, lookUp(seen)).json().at("/rows/0/0").asInt()).isOne();
    }
  }

  @Test
  void aChangeStoresTheRealValueAndOnlyItsApproverSeesThat() {
    database.run("create table notes (email text)");
    Object[] insert = {
      "connection", "shop", "sql", "insert into notes values (?)", "params", List.of(ann)
    };
    assertThat(sluice.asConfirmingAgent("db_execute", insert).toString()).doesNotContain(ANN);
    assertThat(database.value("select email from notes")).isEqualTo(ANN);
    assertThat(
            message(
                    sluice.asConfirmingAgent(
                        "db_execute",
                        "connection",
                        "shop",
                        "sql",
                        "update customers set email = ? where id = 2",
                        "params",
                        List.of(ann)))
                + query("select email::int from customers where id = 1"))
        .contains(ann)
        .doesNotContain(ANN);

    sluice.policy("supervised");
    ObjectNode waiting =
        sluice.asAgent(
            "db_execute",
            "connection",
            "shop",
            "sql",
            "delete from customers where email = ?",
            "params",
            List.of(ann));
    assertThat(waiting.toString()).contains(ann).doesNotContain(ANN);
    Request look = Request.of("approval_get", args("approval", waiting.path("approval")));
    var seen =
        (Outcome.Done)
            sluice.gateway.call(
                Caller.operator("shell", true, sluice.agent.workspaces().getFirst()), look);
    assertThat(seen.approverView().preview().toString())
        .contains(ANN)
        .doesNotContain("[email:", "[phone:", "sunshine");
    assertThat(seen.json().toString()).contains(ANN);
    assertThat(sluice.gateway.call(sluice.agent, look).json().toString()).doesNotContain(ANN);
  }

  @Test
  void pseudonymTextNeverReachesATarget() {
    Path file = remote.resolve("notes");
    assertThat(
            List.of(
                query("select id from customers where email = '" + ann + "'"),
                query("select id from customers where email = ?", "to " + ann),
                query("select upper(?)", ann),
                query("select id from customers where email = ?", "[email:zzzzzzzz]"),
                call("ssh_write_file", "path", file, "content", "to " + ann),
                call("ssh_run_diagnostic", "command", "echo '" + ann + "'"),
                call("log_search", "path", file, "pattern", "[^" + ann + "]")))
        .allSatisfy(reply -> assertThat(message(reply)).contains("pseudonym"));
    assertThat(file).doesNotExist();
  }

  @Test
  void logsFilesAndCommandsShowTheSamePseudonym() throws IOException {
    Path log =
        Files.writeString(
            remote.resolve("app.log"),
            """
            2026-03-01T10:00:00Z ERROR no mail for ann+shop@example.com
            2026-03-01T10:00:01Z ERROR no mail for bob@example.com
            2026-03-01T10:00:02Z INFO GET /find?email=ann%2Bshop%40example.com
            """);
    assertThat(
            List.of(
                call("ssh_read_file", "path", log),
                call("ssh_run_diagnostic", "command", "cat " + log),
                call("log_search", "path", log)))
        .allSatisfy(
            reply ->
                assertThat(reply.toString())
                    .contains("for " + ann, "email=" + ann)
                    .doesNotContain("example.com"));
    assertThat(call("log_search", "path", log, "pattern", ann).path("entries")).hasSize(2);
    assertThat(call("log_search", "path", log, "pattern", "ERROR.*" + ann).path("entries"))
        .hasSize(1);
    assertThat(call("log_search", "path", log, "level", "error", "group", true).path("groups"))
        .hasSize(1);
  }

  @Test
  void onlyAnAllowedOriginGetsTheRealValue() {
    try (var api = new WebServer();
        var other = new WebServer()) {
      sluice.setUp("api_allow_origin", "origin", api.origin());
      ObjectNode reply =
          sluice.asConfirmingAgent(
              "api_send_request",
              "method",
              "POST",
              "url",
              api.url("/users/" + ann + "?q=" + Escaping.url(ann)),
              "headers",
              Map.of("X-User", "{{who}}"),
              "variables",
              Map.of("who", ann),
              "body",
              Map.of("to", ann));
      assertThat(api.last().target())
          .isEqualTo("/users/ann%2Bshop%40example.com?q=ann%2Bshop%40example.com");
      assertThat(api.last().header("X-User")).isEqualTo(ANN);
      assertThat(api.last().body()).isEqualTo("{\"to\":\"" + ANN + "\"}");
      assertThat(reply.toString() + sluice.asAgent("api_list_history"))
          .contains("/users/" + ann)
          .doesNotContain("example.com");

      api.redirect("/away", 302, other.url("/x"));
      assertThat(
              sluice
                  .asConfirmingAgent("api_send_request", "url", api.url("/away?q=" + ann))
                  .path("redirectNotFollowed")
                  .asText())
          .contains("pseudonym");
      assertThat(code(sluice.asConfirmingAgent("api_send_request", "url", other.url("/?q=" + ann))))
          .isEqualTo("POLICY_DENIED");
      assertThat(other.received()).isEmpty();
    }
  }

  @Test
  void entitiesAndFlowsPassPseudonymsOn() {
    sluice.setUp("entity_expose", "connection", "shop", "tables", "customers");
    assertThat(
            sluice
                .asAgent(
                    "entity_query",
                    "dataclass",
                    "customers",
                    "filter",
                    "email === :1",
                    "params",
                    List.of(ann))
                .toString())
        .contains("USDC", ann);
    sluice.setUp(
        "flow_save",
        "definition",
        Json.parse(
            """
            {"name":"again","steps":[
              {"id":"a","tool":"db_query_readonly","arguments":{"connection":"shop","sql":"select email from customers where id = 1"}},
              {"id":"b","tool":"db_query_readonly","arguments":{"connection":"shop","sql":"select email, token from customers where email = ?","params":[{"$ref":"/steps/a/rows/0/0"}]}}]}""",
            "the flow"));
    JsonNode run = sluice.asConfirmingAgent("flow_run", "flow", "again").path("run");
    assertThat(sluice.asAgent("flow_get_run", "run", run, "waitMs", 20_000).toString())
        .contains("USDC", ann)
        .doesNotContain(ANN);
    run = sluice.setUp("flow_run", "flow", "again").path("run");
    assertThat(sluice.asOperator("flow_get_run", "run", run, "waitMs", 20_000).toString())
        .contains(ANN);
    assertThat(
            sluice.asAgent("flow_get_run", "run", run).toString() + sluice.asAgent("activity_list"))
        .doesNotContain(ANN);
  }

  @Test
  void aChartIsLabelledWithPseudonyms() {
    sluice.asAgent(
        "chart_create",
        "name",
        "who",
        "connection",
        "shop",
        "kind",
        "bar",
        "sql",
        "select email, id from customers");
    ObjectNode drawn = sluice.asAgent("chart_render", "name", "who", "format", "svg");
    assertThat(Path.of(drawn.path("path").asText()))
        .content()
        .contains("[email:")
        .doesNotContain("example.com");
  }

  @Test
  void anAgentFindsNoWayThroughAWorkspaceThatShowsMore() {
    String open = "open";
    sluice.setUp("workspace_create", "name", open, "environmentType", "prod", "policy", "guarded");
    sluice.setUp("workspace_set_policy", "workspace", open, "personalData", "shown");
    Caller both =
        Caller.agent(
            "mcp",
            List.of(sluice.gateway.workspace(open).id(), sluice.agent.workspaces().getFirst()));
    Request connect =
        Request.of("db_create_connection", args("name", "shop", "url", database.url()));
    Request capture =
        Request.of(
            "data_capture",
            args(
                "table",
                "t",
                "tool",
                "db_query_readonly",
                "arguments",
                Map.of("workspace", "default", "connection", "shop", "sql", "select 1")));
    assertThat(
            Stream.of(connect, capture)
                .map(request -> code(sluice.gateway.call(both, request).json())))
        .containsOnly("POLICY_DENIED");
  }

  @Test
  void whatIsStoredIsExactOrNamesItsColumns() throws IOException {
    Object[] capture = {
      "table",
      "people",
      "tool",
      "db_query_readonly",
      "arguments",
      Map.of("connection", "shop", "sql", "select * from customers")
    };
    ObjectNode agents = sluice.asAgent("data_capture", capture);
    assertThat(agents.path("maskedColumns")).hasToString("[\"password\"]");
    assertThat(agents.path("pseudonymColumns")).hasToString("[\"email\",\"phone\"]");
    Object[] find = {
      "connection",
      "local",
      "sql",
      "select id, email from people where email = ?",
      "params",
      List.of(ann)
    };
    assertThat(sluice.asAgent("db_query_readonly", find).path("rows"))
        .hasToString("[[1,\"" + ann + "\"]]");
    assertThat(sluice.setUp("data_capture", capture).has("pseudonymColumns")).isFalse();
    assertThat(sluice.asAgent("db_query_readonly", find).path("rows"))
        .hasToString("[[1,\"" + ann + "\"]]");

    Object[] export = {"connection", "shop", "table", "customers", "format", "sql"};
    ObjectNode exported = sluice.asConfirmingAgent("db_export", export);
    assertThat(exported.path("pseudonymColumns")).hasToString("[\"email\",\"phone\"]");
    assertThat(Path.of(exported.path("path").asText()))
        .content()
        .contains("'" + ann + "'", "'USDC'");
    sluice.clock.advance(Duration.ofSeconds(1));
    exported = sluice.setUp("db_export", export);
    assertThat(exported.path("maskedColumns")).hasToString("[\"password\"]");
    assertThat(Path.of(exported.path("path").asText())).content().contains(ANN);

    sluice.setUp(
        "data_import",
        "table",
        "logins",
        "path",
        Files.writeString(folder.resolve("logins.csv"), "password\nsunshine\nmoonlight\n")
            .toString());
    assertThat(
            sluice
                .asOperator(
                    "db_query_readonly",
                    "connection",
                    "local",
                    "sql",
                    "select count(distinct password) as n from logins")
                .at("/rows/0/0")
                .asInt())
        .isEqualTo(2);
  }
}
