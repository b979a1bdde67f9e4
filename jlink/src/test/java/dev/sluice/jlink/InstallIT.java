package dev.sluice.jlink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testkit.McpClient;
import dev.sluice.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(180)
class InstallIT {
  @TempDir Path folder;
  private Image image;

  @BeforeEach
  void start() {
    image = new Image(folder);
  }

  @Test
  void doctorMakesAHandshakeThroughEachEntry() {
    image.setUp("workspace create 'live shop' --environment-type prod");
    image.run("setup", "codex", "--workspace", "live shop");
    image.run("setup", "vscode");

    Image.Run doctor = image.run("doctor");

    assertThat(doctor.out())
        .containsPattern(
            "ok +codex +handshake made; \\d+ tools in the workspace 'live shop' \\(read_only\\)")
        .containsPattern("ok +vscode")
        .containsPattern("ok +image")
        .containsPattern("ok +secret store");
    assertThat(doctor.status()).isZero();
  }

  @Test
  void doctorSaysHowToMendWhatItFinds() throws IOException {
    image.setUp("workspace create old");
    image.run("setup", "gemini", "--workspace", "old");
    image.setUp("workspace delete old", "workspace set-variable key --value marker-1234 --secret");
    Files.writeString(
        folder.resolve(".claude.json"),
        "{\"mcpServers\":{\"sluice\":{\"command\":\"/gone/bin/sluice\"}}}");
    Files.setPosixFilePermissions(image.home(), PosixFilePermissions.fromString("rwxr-xr-x"));

    Image.Run doctor = image.run("doctor");

    assertThat(doctor.out())
        .contains(
            "chmod -R go-rwx",
            "is stale",
            "To mend it: sluice setup claude-code",
            "Unknown workspace 'old'");
    assertThat(doctor.status()).isEqualTo(1);
    Files.writeString(image.home().resolve("secrets/key"), "00".repeat(32));
    assertThat(image.run("doctor").out()).containsPattern("fail +secret store");
    Files.write(image.home().resolve("store/sluice.mv.db"), new byte[0]);
    assertThat(image.run("doctor", "--json").json().at("/checks/2/status").asText())
        .isEqualTo("fail");
  }

  @Test
  void ephemeralStateIsGoneAfterwardsEvenOnASignal() throws IOException {
    Path temporary = Files.createDirectory(folder.resolve("tmp"));
    image
        .environment()
        .putAll(Map.of("SLUICE_STORAGE", "ephemeral", "TMPDIR", temporary.toString()));

    image.setUp("workspace create once", "workspace use once");
    try (McpClient client = image.mcp()) {
      assertThat(client.call("workspace_current").path("name").asText()).isEqualTo("default");
      assertThat(temporary).isNotEmptyDirectory();
      client.process().toHandle().destroy();
      client.process().onExit().join();
    }

    assertThat(temporary).isEmptyDirectory();
    assertThat(image.home()).doesNotExist();
    image.environment().put("SLUICE_STORAGE", "ephemral");
    assertThat(image.run("workspace", "list").err()).contains("Did you mean 'ephemeral'?");
  }

  @ParameterizedTest
  @ValueSource(strings = {"bash --norc", "zsh -f"})
  void shellsCompleteCommandsAndSavedNames(String shell) {
    String name = shell.split(" ")[0];
    Programs.require(name, name);
    image.setUp("workspace create billing");
    // Or bash would write its history while the folder is being removed.
    image.environment().put("HISTFILE", "/dev/null");
    image.environment().put("PATH", Image.COMMAND.getParent() + ":/usr/bin:/bin");
    try (var terminal = Tmux.running(image, List.of(shell.split(" ")))) {
      terminal
          .enter(
              (name.equals("zsh") ? "autoload compinit; compinit -u -D; " : "")
                  + "source <(sluice completion "
                  + name
                  + "); echo $((6 * 7))ready")
          .await("42ready");
      terminal
          .type("sluice worksp")
          .press("Tab")
          .await("sluice workspace")
          .type("us")
          .press("Tab")
          .await("workspace use")
          .type("bi")
          .press("Tab")
          .await("use billing");
      terminal
          .press("C-u")
          .type("sluice setup cod")
          .press("Tab")
          .await("setup codex")
          .type("--pro")
          .press("Tab")
          .await("codex --project");
    }
  }
}
