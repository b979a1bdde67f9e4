package dev.sluice.jlink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Json;
import dev.sluice.testkit.McpClient;
import dev.sluice.testkit.PostgresServer;
import dev.sluice.testkit.Programs;
import dev.sluice.testkit.SshServer;
import dev.sluice.testkit.TestDatabase;
import dev.sluice.testkit.WebServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Flows through the image, on real PostgreSQL, OpenSSH and HTTP. */
@Timeout(240)
class FlowIT {
  private static final String UNSTICK =
      """
      name: unstick
      inputs: [{name: job, type: number}, {name: folder}]
      steps:
        - id: health
          tool: api_send_request
          arguments: {url: "{{base}}/health"}
        - id: log
          tool: ssh_run_diagnostic
          arguments: {connection: web, command: "grep job=${/inputs/job} ${/inputs/folder}/app.log"}
          assert: {left: {$ref: /steps/log/stdout}, op: contains, right: stuck}
        - id: requeue
          when: {left: {$ref: /steps/health/status}, op: ne, right: 200}
          tool: db_execute
          arguments: {connection: app, sql: "update jobs set state = 'queued' where id = ?", params: [{$ref: /inputs/job}]}
        - id: config
          tool: ssh_patch_file
          arguments: {connection: web, path: "${/inputs/folder}/app.conf", search: workers=1, replace: workers=4}
        - id: healthy
          tool: api_send_request
          arguments: {url: "{{base}}/health"}
          until: {left: {$ref: /steps/healthy/status}, op: eq, right: 200}
          everyMs: 50
      """;

  /** Each step leaves a mark and then blocks for as long as the test holds it. */
  private static final String MARKS =
      """
      name: marks
      inputs: [{name: folder}]
      steps:
        - {id: sql, tool: db_execute, arguments: {connection: app, sql: "update jobs set tries = tries + 1 where id = 1", lockTimeoutMs: 30000}}
        - {id: get, tool: api_send_request, arguments: {url: "{{base}}/get"}}
        - id: shell
          tool: ssh_exec
          arguments: {connection: web, command: "cd ${/inputs/folder} && echo ran >> marks && while test -e hold-shell; do sleep 0.05; done"}
        - {id: post, tool: api_send_request, arguments: {method: POST, url: "{{base}}/post"}}
      """;

  private final WebServer web = new WebServer();
  private Path remote;
  private Image image;
  private TestDatabase db;

  @BeforeEach
  void connect(@TempDir Path folder) throws IOException {
    image = new Image(folder);
    remote = Files.createDirectory(folder.resolve("the app's"));
    db =
        PostgresServer.shared()
            .newDatabase()
            .run(
                "create table jobs(id int primary key, state text, tries int); insert into jobs values (1, 'stuck', 0), (2, 'stuck', 0)");
    image.setUp(
        "db create-connection app " + db.url(),
        SshServer.shared().trustIn(folder).connectionLine("web"),
        "workspace set-variable --name base --value " + web.origin(),
        "api allow-origin " + web.origin(),
        "flow save --definition-file " + Files.writeString(folder.resolve("unstick.yaml"), UNSTICK),
        "flow save --definition-file " + Files.writeString(folder.resolve("marks.yaml"), MARKS));
  }

  @AfterEach
  void stop() {
    web.close();
  }

  @Test
  void anAgentProposesAFixAndAPersonApprovesIt() throws IOException {
    Files.writeString(remote.resolve("app.log"), "job=1 stuck\n");
    Path config = Files.writeString(remote.resolve("app.conf"), "workers=1\n");
    var pollsSincePatch = new AtomicInteger();
    web.on(
        "/health",
        (_, exchange) ->
            WebServer.reply(
                exchange,
                Files.readString(config).contains("=4") && pollsSincePatch.incrementAndGet() > 2
                    ? 200
                    : 503,
                "text/plain",
                new byte[] {'.'}));
    image.setUp("workspace set-policy --policy supervised");
    Object[] arguments = {
      "flow", "unstick", "inputs", Map.of("job", 1, "folder", remote.toString())
    };

    try (var agent = image.mcp();
        var shell = new Tmux(image).awaitPrompt("supervised>")) {
      String approval = agent.call("flow_run", arguments).path("approval").asText();
      shell
          .await("asks for flow_run on flow unstick")
          .enter("approval approve " + approval)
          .awaitPrompt("[y/N]");
      assertThat(shell.screen())
          .contains(
              "update jobs set state = 'queued'", "-workers=1", "+workers=4", "caller: mcp:test");
      assertThat(web.received()).isEmpty();
      shell.enter("y").await("approved");

      JsonNode run = settled(agent, agent.call("flow_run", arguments));
      assertThat(run.path("status").asText()).as(run.toString()).isEqualTo("succeeded");
      assertThat(run.at("/steps/4/attempts").asInt()).isEqualTo(3);
      assertThat(db.value("select string_agg(state, ',' order by id) from jobs"))
          .isEqualTo("queued,stuck");
      assertThat(config).hasContent("workers=4\n");

      List<JsonNode> log =
          image
              .run("call", "activity_list")
              .json()
              .path("events")
              .valueStream()
              .toList()
              .reversed();
      assertThat(log)
          .filteredOn(event -> event.path("approval").asText().equals(approval))
          .map(
              event ->
                  event.path("caller").asText()
                      + " "
                      + event.path("tool").asText()
                      + " "
                      + event.path("code").asText("done"))
          .containsExactly(
              "mcp:test flow_run APPROVAL_REQUIRED",
              "shell approval_approve APPROVAL_REQUIRED",
              "shell approval_approve done",
              "mcp:test flow_run done");
      assertThat(log)
          .filteredOn(event -> event.has("step") && event.path("run").equals(run.path("run")))
          .allMatch(event -> event.path("caller").asText().equals("mcp:test"))
          .map(event -> event.path("step").asText())
          .containsExactly("health", "log", "requeue", "config", "healthy", "healthy", "healthy");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"sql", "get", "shell", "post"})
  void aRunThatIsKilledAtAStepGoesOnWithNoWriteMadeTwice(String step) throws Exception {
    Path hold = Files.createFile(remote.resolve("hold-" + step));
    holdRequests();
    JsonNode run;
    try (var agent = image.mcp();
        Connection blocker = db.connect()) {
      if (step.equals("sql")) {
        blocker.setAutoCommit(false);
        blocker.createStatement().execute("select from jobs where id = 1 for update");
      }
      run =
          confirmed(
              agent, "flow_run", "flow", "marks", "inputs", Map.of("folder", remote.toString()));
      Programs.await(
          () -> "step " + step,
          () ->
              switch (step) {
                case "sql" ->
                    !db.value(
                            "select count(*) from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'")
                        .equals("0");
                case "shell" -> Files.exists(remote.resolve("marks"));
                default -> requests().contains("/" + step);
              });
      agent.process().destroyForcibly().waitFor();
      Files.delete(hold);
    }

    try (var agent = image.mcp()) {
      assertThat(settled(agent, run).path("status").asText()).isEqualTo("interrupted");
      JsonNode resumed = confirmed(agent, "flow_resume_run", "run", run.path("run"));
      if (!step.equals("get")) {
        assertThat(resumed.at("/error/code").asText()).isEqualTo("OUTCOME_UNKNOWN");
        // The transaction was never committed; the command and the request had taken effect.
        resumed =
            confirmed(
                agent,
                "flow_resume_run",
                "run",
                run.path("run"),
                "onUnknown",
                step.equals("sql") ? "repeat" : "skip");
      }
      assertThat(settled(agent, resumed).path("status").asText()).isEqualTo("succeeded");
    }
    assertThat(db.value("select sum(tries) from jobs")).isEqualTo("1");
    assertThat(remote.resolve("marks")).hasContent("ran");
    assertThat(requests())
        .isEqualTo(
            step.equals("get") ? List.of("/get", "/get", "/post") : List.of("/get", "/post"));
  }

  @Test
  void aCommandOutlivesItsAnswerUntilAnotherProcessCancelsItsRun() throws Exception {
    image.setUp(
        "flow save --definition '{\"name\":\"nap\",\"steps\":[{\"id\":\"nap\",\"tool\":\"db_query_readonly\",\"arguments\":{\"connection\":\"app\",\"sql\":\"select pg_sleep(45)\"}}]}'");
    String sleeping =
        "select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'";
    Process command = image.process("flow", "run", "nap", "--yes", "--json").start();
    JsonNode run = Json.parse(command.inputReader(UTF_8).readLine(), "The answer");
    Programs.await(() -> "the query", () -> db.value(sleeping).equals("1"));
    assertThat(
            image
                .run("flow", "get-run", run.path("run").asText(), "--json")
                .json()
                .path("status")
                .asText())
        .isEqualTo("running");
    assertThat(image.run("flow", "cancel-run", run.path("run").asText()).status()).isZero();
    assertThat(command.waitFor()).isZero();
    assertThat(db.value(sleeping)).isEqualTo("0");
    assertThat(image.run("call", "flow_list_runs").json().at("/runs/0/status").asText())
        .isEqualTo("cancelled");
  }

  @Test
  void aSignalInterruptsARunWithoutCancellingIt() throws Exception {
    image.setUp(
        "flow save --definition '{\"name\":\"rest\",\"steps\":[{\"id\":\"rest\",\"waitMs\":200000}]}'");
    Process command = image.process("flow", "run", "rest", "--yes").start();
    Supplier<String> status =
        () -> image.run("call", "flow_list_runs").json().at("/runs/0/status").asText();
    Programs.await(() -> "the run", () -> status.get().equals("running"));
    command.destroy();
    command.waitFor();
    assertThat(status.get()).isEqualTo("interrupted");
  }

  @Test
  void theShellShowsProgressAndAsksForAStepWhileABatchFileStops() {
    image.setUp(
        """
        flow save --definition '{"name": "derived", "steps": [
          {"id": "find", "tool": "db_query_readonly", "arguments": {"connection": "app", "sql": "select max(id) from jobs"}},
          {"id": "fix", "tool": "db_execute", "arguments": {"connection": "app", "sql": "update jobs set tries = 7 where id = ?", "params": ["${/steps/find/rows/0/0}"]}},
          {"id": "check", "assert": {"left": 1, "op": "eq", "right": 2}}]}'""",
        "workspace set-policy --policy supervised");
    try (var shell = new Tmux(image).awaitPrompt("supervised>")) {
      shell
          .enter("flow run derived")
          .awaitPrompt("[y/N]")
          .enter("y")
          .await("find: succeeded")
          .await("step: fix")
          .awaitPrompt("[y/N]");
      assertThat(db.value("select sum(tries) from jobs")).isEqualTo("0");
      shell.enter("y").await("Step 'check' failed");
      assertThat(db.value("select sum(tries) from jobs")).isEqualTo("7");
    }
    Image.Run batch =
        image.runWithInput(
            "workspace set-policy --policy guarded\nflow run derived\ndb execute app --sql 'delete from jobs'",
            "run",
            "-",
            "--yes");
    assertThat(batch.status()).isEqualTo(1);
    assertThat(db.value("select count(*) from jobs")).isEqualTo("2");
  }

  private void holdRequests() {
    for (String name : List.of("get", "post")) {
      web.on(
          "/" + name,
          (_, exchange) -> {
            Programs.await(
                () -> "the end of the hold", () -> Files.notExists(remote.resolve("hold-" + name)));
            WebServer.reply(exchange, 200, "text/plain", new byte[] {'.'});
          });
    }
  }

  private List<String> requests() {
    return web.received().stream().map(WebServer.Received::target).toList();
  }

  private static JsonNode confirmed(McpClient agent, String tool, Object... arguments) {
    JsonNode asked = agent.call(tool, arguments);
    return asked.has("confirmation_text")
        ? agent.call(
            tool,
            Stream.concat(
                    Stream.of(arguments),
                    Stream.of(
                        "confirm", true, "confirmation_text", asked.path("confirmation_text")))
                .toArray())
        : asked;
  }

  private static JsonNode settled(McpClient agent, JsonNode run) {
    assertThat(run.has("run")).as(run.toString()).isTrue();
    return agent.call("flow_get_run", "run", run.path("run"), "waitMs", 45_000);
  }
}
