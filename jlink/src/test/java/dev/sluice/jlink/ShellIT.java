package dev.sluice.jlink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testkit.PostgresServer;
import dev.sluice.testkit.Programs;
import dev.sluice.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class ShellIT {
  private Image image;
  private TestDatabase db;

  @BeforeEach
  void connect(@TempDir Path folder) {
    image = new Image(folder);
    db =
        PostgresServer.shared()
            .newDatabase()
            .run("create table t(n int); insert into t values (1), (2)");
    image.setUp("db create-connection orders " + db.url());
  }

  @Test
  void completesContinuesAndKeepsControlCharactersOffTheTerminal() {
    try (var shell = new Tmux(image).awaitPrompt("default (dev)>")) {
      shell
          .type("db que")
          .press("Tab")
          .await("db query-readonly")
          .type("--conne")
          .press("Tab")
          .await("--connection")
          .type("o")
          .press("Tab")
          .await("orders");
      shell
          .enter("--sql \"select chr(27) || '[2J' as odd,")
          .enter("40 + 2 as answer\"")
          .await("(1 row)");
      assertThat(shell.screen()).containsPattern("\\\\u001b\\[2J +42");
    }
  }

  @Test
  void asksBeforeARiskyCallAndOverridesOnlyWithAReason() {
    try (var shell = new Tmux(image).awaitPrompt("(dev)>")) {
      shell
          .enter("db execute orders --sql 'delete from t'")
          .awaitPrompt("[y/N]")
          .await("fingerprint:")
          .enter("")
          .await("nothing ran");
      shell.enter("workspace set-policy --environment-type prod").awaitPrompt("!! PROD !!>");
      shell.enter("db execute orders --sql 'delete from t' --yes").await("POLICY_DENIED");
      assertThat(db.value("select count(*) from t")).isEqualTo("2");
      shell
          .enter("db execute orders --sql 'delete from t' --override 'incident 12'")
          .awaitPrompt("[y/N]")
          .enter("y")
          .await("affected: 2");
    }
    assertThat(image.run("call", "activity_list").json().at("/events/0/override").asText())
        .isEqualTo("incident 12");
  }

  @Test
  void controlCStopsTheCallAndKeepsTheShell() {
    String sleeping =
        "select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'";
    try (var shell = new Tmux(image).awaitPrompt("(dev)>")) {
      shell.enter("db query-readonly orders 'select pg_sleep(40)'");
      Programs.await(() -> "the query", () -> db.value(sleeping).equals("1"));
      shell.press("C-c").await("CANCELLED").awaitPrompt("(dev)>").enter("exit").await("[exit 0]");
      assertThat(db.value(sleeping)).isEqualTo("0");
    }
  }

  @Test
  void secretsAreTypedUnseenAndStayOutOfTheHistory() throws IOException {
    try (var shell = new Tmux(image).awaitPrompt("(dev)>")) {
      shell
          .enter("workspace set-variable --name one --secret")
          .awaitPrompt("(unseen):")
          .enter("marker-1")
          .await("source: stored");
      assertThat(shell.screen()).doesNotContain("marker-1");
      for (String line :
          List.of(
              "workspace set-variable --name two --secret --value marker-2",
              "workspace set-variabel --name x --valeu marker-3",
              "workspace set-variable three marker-4",
              "db create-connection b 'postgres://u:marker 5@/x'",
              "call workspace_set_variable '{\"value\":\"marker-6\"}'")) {
        shell.enter(line).awaitPrompt(line.startsWith("call") ? "name:" : "(dev)>");
      }
      shell.press("C-c").awaitPrompt("(dev)>").enter("exit").await("[exit 0]");
    }
    assertThat(Files.readString(image.home().resolve("history")))
        .contains("--name two")
        .doesNotContain("marker");
  }
}
