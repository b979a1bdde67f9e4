package dev.sluice.launcher;

import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Outcome;
import dev.sluice.shell.Exit;
import dev.sluice.shell.Screen;
import dev.sluice.shell.line.Invocation;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;

/** Runs one of the {@link Command}s, or else one tool call. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.exit(run(List.of(args), System.getenv(), Screen.standard()).status());
  }

  static Exit run(List<String> words, Map<String, String> environment, Screen screen) {
    // What Sluice returns and stores must not depend on the machine's zone or locale.
    Locale.setDefault(Locale.ROOT);
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    try (var app = new App(environment, screen)) {
      if (words.isEmpty() || words.getFirst().equals("--workspace")) {
        return ShellLaunch.run(app, words);
      }
      Optional<Command> command = Command.named(words.getFirst());
      if (command.isEmpty()) {
        return app.operator("cli", screen, app.gateway().workspace(null))
            .run(words, Command.names());
      }
      if (words.contains("--help") && words.size() > 1) {
        screen.print(List.of("sluice " + command.get().usage(), "  " + command.get().about()));
        return Exit.DONE;
      }
      return command.get().action().apply(app, words.subList(1, words.size()));
    } catch (SluiceException failure) {
      boolean json =
          words.contains("--json") || (!words.isEmpty() && words.getFirst().equals("call"));
      return screen.show(
          Outcome.of(failure), json ? Invocation.Format.JSON : Invocation.Format.TEXT, "");
    }
  }
}
