package dev.sluice.shell.repl;

import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Gateway;
import dev.sluice.core.saved.Workspace;
import dev.sluice.shell.Batch;
import dev.sluice.shell.Help;
import dev.sluice.shell.Operator;
import dev.sluice.shell.OutputFile;
import dev.sluice.shell.Screen;
import dev.sluice.shell.render.OutputStyle;
import dev.sluice.shell.render.TerminalText;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** A word of the shell that is not a tool. */
record ShellCommand(
    String name, String usage, String about, BiConsumer<Repl, List<String>> action) {
  static final List<ShellCommand> ALL =
      List.of(
          new ShellCommand("help", "help [AREA [VERB]]", "show help", ShellCommand::help),
          new ShellCommand("sql", "sql CONNECTION", "type SQL directly", SqlMode::enter),
          new ShellCommand(
              "host", "host CONNECTION", "type commands for a host directly", HostMode::enter),
          new ShellCommand(
              "output",
              "output FILE|off",
              "send results to a file, or back to the screen",
              ShellCommand::output),
          new ShellCommand("run", "run FILE", "run a batch file", ShellCommand::runFile),
          new ShellCommand(
              "edit",
              "edit",
              "open the last line in $EDITOR; Ctrl-X Ctrl-E opens the one being typed",
              (shell, _) -> shell.editing().editPrevious("edit")),
          new ShellCommand(
              "layout",
              "layout auto|table|vertical",
              "how rows are shown; auto turns a table that is too wide",
              ShellCommand::layout),
          new ShellCommand(
              "pager",
              "pager on|off",
              "whether long results go through $PAGER",
              (shell, words) ->
                  shell.display().setPaging(choice(words, List.of("on", "off")).equals("on"))),
          new ShellCommand("clear", "clear", "clear the screen", (shell, _) -> shell.clear()),
          new ShellCommand(
              "exit", "exit", "leave; so do quit and Ctrl-D", (shell, _) -> shell.leave()));

  static List<String> names() {
    return ALL.stream().map(ShellCommand::name).toList();
  }

  static Optional<ShellCommand> named(String word) {
    String name =
        word.equals("quit") || word.equals("q") ? "exit" : word.equals("?") ? "help" : word;
    return ALL.stream().filter(command -> command.name().equals(name)).findFirst();
  }

  private static void help(Repl shell, List<String> topic) {
    Screen screen = shell.operator().screen();
    Help help = shell.operator().help();
    Optional<ShellCommand> own = topic.size() == 1 ? named(topic.getFirst()) : Optional.empty();
    screen.print(
        own.map(command -> List.of(command.usage(), "  " + command.about()))
            .orElseGet(() -> help.on(topic)));
    if (topic.isEmpty()) {
      screen.print(List.of("", "In the shell:"));
      screen.print(help.columns(ALL, ShellCommand::usage, ShellCommand::about));
    }
  }

  private static void layout(Repl shell, List<String> words) {
    String chosen =
        choice(
            words, Stream.of(OutputStyle.Layout.values()).map(OutputStyle.Layout::label).toList());
    shell.display().use(OutputStyle.Layout.valueOf(chosen.toUpperCase(Locale.ROOT)));
  }

  static void output(Repl shell, List<String> words) {
    if (words.size() != 1) {
      throw SluiceException.badParams("Name one file, or off.");
    }
    String file = words.getFirst();
    shell.operator().results().sendTo(file.equals("off") ? null : new OutputFile(Path.of(file)));
    shell
        .operator()
        .screen()
        .print(
            "Results go to " + (file.equals("off") ? "the screen" : TerminalText.line(file)) + ".");
  }

  static String choice(List<String> words, List<String> valid) {
    if (words.size() != 1 || !valid.contains(words.getFirst())) {
      throw SluiceException.badParams("Give one of: " + String.join(", ", valid) + ".");
    }
    return words.getFirst();
  }

  private static void runFile(Repl shell, List<String> words) {
    Batch.Options options = Batch.Options.parse(words);
    if (options.file().equals("-")) {
      throw SluiceException.badParams("In the shell, run takes a named file.");
    }
    Operator typing = shell.operator();
    Gateway gateway = typing.gateway();
    Workspace start =
        options.workspace() == null
            ? gateway.scope(typing.caller()).workspace()
            : gateway.workspace(options.workspace());
    var unattended = new Operator(gateway, typing.screen().unattended(), "batch", start);
    shell.interruptibly(unattended::cancel, () -> new Batch(unattended, options).run());
  }
}
