package dev.sluice.shell.repl;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Effect;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Outcome;
import dev.sluice.core.call.Request;
import dev.sluice.core.saved.Secret;
import dev.sluice.shell.Operator;
import dev.sluice.shell.line.Invocation;
import dev.sluice.shell.render.TerminalText;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Commands typed directly for one host. Each line is a call of its own, under the same policy as
 * any other.
 */
final class HostMode {
  private static final Pattern CHANGE_FOLDER = Pattern.compile("cd(\\s+[^;&|\\n]+)?");

  private final Operator operator;
  private final String connection;
  private @Nullable String folder;

  private HostMode(Operator operator, String connection) {
    this.operator = operator;
    this.connection = connection;
  }

  static void enter(Repl shell, List<String> words) {
    var mode = new HostMode(shell.operator(), ConnectionMode.named(shell, "host", "ssh", words));
    shell
        .operator()
        .screen()
        .print(
            "Each line runs by itself, with no terminal; only a cd on its own line lasts. exit or Ctrl-D goes back.");
    ConnectionMode.loop(
        shell, ConnectionMode.reader(shell, "host").build(), mode::prompt, ".sh", mode::run);
  }

  private String prompt() {
    return connection + ":" + TerminalText.line(requireNonNullElse(folder, "~")) + "$ ";
  }

  private void run(String entry) {
    if (entry.contains(Secret.MASK)) {
      throw SluiceException.badParams(
          "This line holds " + Secret.MASK + " where history left a value out.");
    }
    if (CHANGE_FOLDER.matcher(entry).matches()) {
      changeFolder(entry);
      return;
    }
    JsonNode preview =
        operator.gateway().call(operator.caller(), diagnostic(entry).asPreview()).json();
    boolean reads = preview.path("effect").asText(Effect.READ.label()).equals(Effect.READ.label());
    var words =
        new ArrayList<>(
            List.of(
                "ssh",
                reads ? "run-diagnostic" : "exec",
                "--raw",
                "--connection=" + connection,
                "--command=" + entry));
    if (folder != null) {
      words.add("--cwd=" + folder);
    }
    var _ = operator.run(words, List.of());
  }

  private void changeFolder(String command) {
    Outcome outcome = operator.call(diagnostic(command + " && pwd"));
    if (outcome instanceof Outcome.Done && outcome.json().path("exitCode").asInt() == 0) {
      folder = outcome.json().path("stdout").asText().strip();
    } else {
      var _ = operator.screen().show(outcome, Invocation.Format.RAW, "");
    }
  }

  private Request diagnostic(String command) {
    return Request.of(
        "ssh_run_diagnostic",
        Json.object()
            .put("connection", connection)
            .put("command", command)
            .put("cwd", folder)
            .removeNulls());
  }
}
