package dev.sluice.shell.repl;

import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Gateway;
import dev.sluice.core.saved.Workspace;
import dev.sluice.shell.Batch;
import dev.sluice.shell.Help;
import dev.sluice.shell.Operator;
import dev.sluice.shell.Screen;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** A word of the shell that is not a tool. */
record ShellCommand(
    String name, String usage, String about, BiConsumer<Repl, List<String>> action) {
  static final List<ShellCommand> ALL =
      List.of(
          new ShellCommand("help", "help [AREA [VERB]]", "show help", ShellCommand::help),
          new ShellCommand("run", "run FILE", "run a batch file", ShellCommand::runFile),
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
    screen.print(Help.on(topic, shell.operator().gateway().tools()));
    if (topic.isEmpty()) {
      screen.print(List.of("", "In the shell:"));
      screen.print(Help.columns(ALL, ShellCommand::usage, ShellCommand::about));
    }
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
