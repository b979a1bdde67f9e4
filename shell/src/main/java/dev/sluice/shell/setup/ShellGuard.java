package dev.sluice.shell.setup;

import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A client's permission rules that keep its agent's own shell and file tools away from the {@code
 * sluice} command and its home. They stop a careless agent, not a determined one.
 */
record ShellGuard(Registration registration, Machine machine, Path home) {
  private static final String REASON = "Use the tools of the sluice MCP server instead.";

  /** Claude Desktop's agent has no shell of its own, and Copilot CLI takes such rules as flags. */
  boolean exists() {
    return registration.client() != Client.CLAUDE_DESKTOP
        && registration.client() != Client.COPILOT;
  }

  /** Adds or removes the rules, and says what it did. */
  List<String> apply(boolean wanted) {
    List<String> commands = List.of("sluice", machine.command());
    String homeFiles = home.toString().replace('\\', '/') + "/**";
    return switch (registration.client()) {
      case CLAUDE_CODE -> {
        // An absolute path starts with two slashes there, and a drive is written /c.
        String absolute =
            "/"
                + Pattern.compile("^(\\w):")
                    .matcher(homeFiles)
                    .replaceFirst(drive -> "/" + drive.group(1).toLowerCase(Locale.ROOT));
        yield denyList(
            file(".claude", "settings.json"),
            wanted,
            Stream.concat(
                    commands.stream().map(command -> "Bash(" + command + " *)"),
                    Stream.of("Read(" + absolute + ")", "Edit(" + absolute + ")"))
                .toList());
      }
      case CURSOR ->
          denyList(
              file(".cursor", registration.project() ? "cli.json" : "cli-config.json"),
              wanted,
              Stream.concat(
                      commands.stream().map(command -> "Shell(" + command + ")"),
                      Stream.of("Read(" + homeFiles + ")", "Write(" + homeFiles + ")"))
                  .toList());
      case CODEX ->
          ownFile(
              file(".codex", "rules/sluice.rules"),
              wanted,
              "prefix_rule(pattern = [%s], decision = \"forbidden\", justification = \"%s\")\n"
                  .formatted(Json.write(commands), REASON));
      case GEMINI -> geminiPolicy(wanted, commands);
      case VSCODE -> neverAutoApprove(file(".vscode", "settings.json"), wanted, commands);
      case CLAUDE_DESKTOP, COPILOT -> List.of();
    };
  }

  /** Gemini reads no policies from a project, so the rule always goes into the user's folder. */
  private List<String> geminiPolicy(boolean wanted, List<String> commands) {
    String name = "policies/sluice.toml";
    String rule =
        "[[rule]]\ntoolName = \"run_shell_command\"\ncommandPrefix = %s\ndecision = \"deny\"\npriority = 900\n"
            .formatted(Json.write(commands));
    var changes =
        new ArrayList<>(ownFile(registration.client().folder(machine).resolve(name), wanted, rule));
    if (registration.project() && !changes.isEmpty()) {
      changes.add("  Gemini CLI reads no rules from a project, so that file is for all projects.");
    }
    return changes;
  }

  private Path file(String projectFolder, String name) {
    return (registration.project()
            ? machine.project().resolve(projectFolder)
            : registration.client().folder(machine))
        .resolve(name);
  }

  private static List<String> denyList(Path file, boolean wanted, List<String> rules) {
    Settings settings = Settings.read(file);
    List<String> path = List.of("permissions", "deny");
    var denied = new ArrayList<>(Json.texts(settings.get(path)));
    if (wanted
        ? denied.addAll(rules.stream().filter(rule -> !denied.contains(rule)).toList())
        : denied.removeAll(rules)) {
      settings.set(path, Json.strings(denied));
    }
    // Cursor refuses a file that has one of the two lists without the other.
    if (wanted && settings.get(List.of("permissions", "allow")).isMissingNode()) {
      settings.set(List.of("permissions", "allow"), Json.array());
    }
    return settings.save();
  }

  private static List<String> neverAutoApprove(Path file, boolean wanted, List<String> commands) {
    Settings settings = Settings.read(file);
    for (String command : commands) {
      List<String> path = List.of("chat.tools.terminal.autoApprove", command);
      if (wanted) {
        settings.set(path, BooleanNode.FALSE);
      } else {
        settings.remove(path);
      }
    }
    return settings.save();
  }

  private static List<String> ownFile(Path file, boolean wanted, String rules) {
    if (wanted) {
      return ClientFile.replace(file, ClientFile.read(file), rules);
    }
    try {
      return ClientFile.read(file).equals(rules) && Files.deleteIfExists(file)
          ? List.of("Removed " + file)
          : List.of();
    } catch (IOException e) {
      throw SluiceException.io("remove " + file, e);
    }
  }
}
