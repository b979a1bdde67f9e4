package dev.sluice.jlink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testkit.McpClient;
import dev.sluice.testkit.PostgresServer;
import dev.sluice.testkit.Programs;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class ShellComfortIT {
  private static final String COUNT_TO =
      "db query-readonly db --limit 500 'select generate_series(1001, %d) as n'";

  @TempDir Path folder;
  private Image image;

  @BeforeEach
  void connect() {
    image = new Image(folder);
    image.setUp("db create-connection db " + PostgresServer.shared().newDatabase().url());
  }

  @Test
  void coloursTheLineSuggestsFromHistoryAndSearchesIt() {
    try (var shell = new Tmux(image).awaitPrompt("(dev)>")) {
      shell.type("db query-readonly --bogus 'select 1'").await("'select 1'");
      assertThat(shell.colouredScreen()).contains("\033[31m--bogus").contains("\033[35mselect");
      shell
          .press("C-u")
          .enter("db query-readonly db 'select 6 * 7 as first'")
          .await("42")
          .awaitPrompt("(dev)>");
      shell
          .type("db q")
          .awaitPrompt("as first'")
          .press("Right")
          .press("BSpace")
          .enter(", 7 * 8'")
          .await("56")
          .awaitPrompt("(dev)>");
      shell
          .press("C-r")
          .type("first'")
          .await("bck-i-search: first'")
          .press("Enter")
          .awaitPrompt("(dev)>");
      assertThat(shell.screen().split("\\(1 row\\)")[2]).contains("42").doesNotContain("56");
    }
  }

  @Test
  void pagesLongResultsAndTurnsWideOnes() {
    Programs.require("less", "less");
    try (var shell = new Tmux(image).awaitPrompt("(dev)>")) {
      shell
          .enter(
              "db query-readonly db \"select repeat('a', 90) as wide, repeat('b', 90) as wider\"")
          .await("wider │ bbb")
          .awaitPrompt("(dev)>");
      shell.enter(COUNT_TO.formatted(1300)).await("1050").awaitPrompt(":");
      assertThat(shell.screen()).doesNotContain("1299");
      shell.press("G").await("(300 rows)").press("q").awaitPrompt("(dev)>");
      shell
          .enter("pager off")
          .enter(COUNT_TO.formatted(1400))
          .await("(400 rows)")
          .awaitPrompt("(dev)>");
    }
  }

  @Test
  void theEditorsTextWaitsAtThePromptUntilEnter() {
    image.environment().put("EDITOR", "sed -i s/111/222/");
    try (var shell = new Tmux(image).awaitPrompt("(dev)>")) {
      shell
          .type("db query-readonly db 'select 2 * 111'")
          .press("C-x")
          .press("C-e")
          .awaitPrompt("222'");
      shell.press("Enter").await("444").awaitPrompt("(dev)>");
      shell.enter("db query-readonly db 'select 3 * 111'").await("333").awaitPrompt("(dev)>");
      shell.enter("edit").awaitPrompt("3 * 222'").press("Enter").await("666");
    }
  }

  @Test
  void asksForWhatIsMissingAndShowsThatASlowCallIsAlive() {
    try (var shell = new Tmux(image).awaitPrompt("(dev)>")) {
      shell
          .enter("db query-readonly")
          .await("One of: db")
          .awaitPrompt("connection:")
          .type("d")
          .press("Tab")
          .awaitPrompt("connection: db")
          .enter("");
      shell
          .awaitPrompt("sql:")
          .enter("select pg_sleep(40)")
          .await(" s  Ctrl-C cancels")
          .press("C-c")
          .await("CANCELLED");
      assertThat(shell.screen()).doesNotContain(" s  Ctrl-C cancels");
    }
  }

  @Test
  void followsWhatAnAgentDoesWithoutLoggingItself() {
    try (var shell = new Tmux(image).awaitPrompt("(dev)>");
        McpClient agent = image.mcp()) {
      shell.enter("activity follow").await("Following 'default'");
      agent.call("db_execute", "connection", "db", "sql", "drop table if exists orders");
      shell.await("sql=drop table if exists orders");
      assertThat(shell.screen())
          .containsPattern("mcp:test +db_execute +default/db +CONFIRMATION_REQUIRED");
      shell.press("C-c").awaitPrompt("(dev)>");
    }
    assertThat(image.run("call", "activity_list").json().path("events")).hasSize(2);
  }

  @Test
  void noColorAndPipesGetPlainText() {
    String line = "db query-readonly db 'select null as nothing'";
    assertThat(image.setUp(line).out()).isEqualTo("nothing\n───────\n   NULL\n(1 row)\n");
    image.environment().put("NO_COLOR", "1");
    try (var shell = new Tmux(image).awaitPrompt("(dev)>")) {
      shell
          .enter(line)
          .await("(1 row)")
          .enter("nonsense")
          .await("BAD_PARAMS")
          .type("db ")
          .press("Tab")
          .await("create-connection");
      assertThat(shell.colouredScreen()).doesNotContainPattern("\033\\[3[0-8]");
    }
  }
}
