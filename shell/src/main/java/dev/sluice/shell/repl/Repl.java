package dev.sluice.shell.repl;

import dev.sluice.core.SluiceException;
import dev.sluice.core.Version;
import dev.sluice.core.call.Gateway;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.saved.Workspace;
import dev.sluice.shell.Operator;
import dev.sluice.shell.Screen;
import dev.sluice.shell.Terminals;
import dev.sluice.shell.line.CommandLine;
import dev.sluice.shell.line.Invocation;
import dev.sluice.shell.line.Script;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultHighlighter;
import org.jline.terminal.Terminal;
import org.jline.utils.AttributedString;
import org.jline.utils.InfoCmp;

/** The interactive shell. */
public final class Repl {
  private static final int HISTORY_LINES = 10_000;

  private final Terminal terminal;
  private final Path historyFile;
  private final Operator operator;
  private final LineReader reader;
  private final ShellDisplay display;
  private final LineEditing editing;
  private boolean open = true;

  private Repl(Terminal terminal, Gateway gateway, Workspace workspace, Path historyFile) {
    this.terminal = terminal;
    this.historyFile = historyFile;
    display = new ShellDisplay(terminal);
    boolean colour = display.style().coloured();
    operator =
        new Operator(
            gateway,
            new Screen(
                terminal.writer(), terminal.writer(), new TerminalKeyboard(terminal), display),
            "shell",
            workspace);
    reader =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .appName("sluice")
            .parser(new LineParser())
            .completer(new Completion(operator))
            .highlighter(
                colour
                    ? new LineHighlighter(gateway.tools(), () -> false)
                    : new DefaultHighlighter())
            .history(new MaskedHistory(gateway))
            .variable(LineReader.HISTORY_SIZE, HISTORY_LINES)
            .variable(LineReader.HISTORY_FILE, historyFile)
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P > ")
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .option(LineReader.Option.HISTORY_REDUCE_BLANKS, false)
            .build();
    editing = new LineEditing(reader, colour);
    if (!colour) {
      List.of(
              LineReader.COMPLETION_STYLE_STARTING,
              LineReader.COMPLETION_STYLE_LIST_STARTING,
              LineReader.COMPLETION_STYLE_BACKGROUND,
              LineReader.COMPLETION_STYLE_LIST_BACKGROUND)
          .forEach(style -> reader.setVariable(style, "default"));
    }
  }

  public static void open(Gateway gateway, Workspace workspace, Path historyFile) {
    try (Terminal terminal = Terminals.open()) {
      new Repl(terminal, gateway, workspace, historyFile).loop();
    } catch (IOException e) {
      throw SluiceException.io("open the terminal", e);
    }
  }

  Operator operator() {
    return operator;
  }

  Terminal terminal() {
    return terminal;
  }

  Path historyFile() {
    return historyFile;
  }

  ShellDisplay display() {
    return display;
  }

  LineEditing editing() {
    return editing;
  }

  void clear() {
    terminal.puts(InfoCmp.Capability.clear_screen);
    terminal.flush();
  }

  void leave() {
    open = false;
  }

  /** Runs work for which Ctrl-C means {@code stop}. */
  void interruptibly(Runnable stop, Runnable work) {
    Terminal.SignalHandler before = terminal.handle(Terminal.Signal.INT, _ -> stop.run());
    try {
      work.run();
    } finally {
      terminal.handle(Terminal.Signal.INT, before);
    }
  }

  private void loop() {
    terminal.handle(Terminal.Signal.INT, _ -> operator.cancel());
    // A window that is closed must not leave its query running.
    Runtime.getRuntime().addShutdownHook(new Thread(operator::abort));
    operator
        .screen()
        .print(
            "Sluice "
                + Version.current()
                + ". Type help, or press Tab. Ctrl-C cancels a call; Ctrl-D leaves.");
    ApprovalAnnouncer.start(operator, reader);
    while (open) {
      try {
        runAll(editing.read(prompt(), ".sh"));
      } catch (UserInterruptException e) {
        // Ctrl-C drops the line that was being typed.
      } catch (EndOfFileException e) {
        leave();
      } catch (SluiceException failure) {
        operator.screen().show(operator.masked(failure), Invocation.Format.TEXT, "");
      }
    }
  }

  /** Pasted lines run in turn, up to the first that fails. */
  private void runAll(String text) {
    if (text.contains(Secret.MASK)) {
      throw SluiceException.badParams(
              "This line holds " + Secret.MASK + " where history left a value out.")
          .hint("Type the value again.");
    }
    for (List<String> typed : Script.commands(text)) {
      List<String> words = CommandLine.withoutProgram(typed);
      Optional<ShellCommand> own = ShellCommand.named(words.getFirst());
      if (own.isPresent()) {
        own.get().action().accept(this, words.subList(1, words.size()));
      } else if (!operator.run(words, ShellCommand.names()).isDone()) {
        return;
      }
    }
  }

  String prompt() {
    try {
      AttributedString prompt = Prompt.of(operator.gateway().scope(operator.caller()).workspace());
      return display.style().coloured() ? prompt.toAnsi(terminal) : prompt.toString();
    } catch (SluiceException unavailable) {
      return "(no workspace)> ";
    }
  }
}
