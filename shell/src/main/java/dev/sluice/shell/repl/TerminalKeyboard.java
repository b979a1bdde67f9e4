package dev.sluice.shell.repl;

import dev.sluice.shell.Screen;
import java.util.List;
import java.util.Optional;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.completer.StringsCompleter;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;

/** Asks questions on a reader of their own, so that no answer reaches the history. */
final class TerminalKeyboard implements Screen.Keyboard {
  private final LineReader reader;
  private List<String> choices = List.of();

  TerminalKeyboard(Terminal terminal) {
    reader =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .completer(new StringsCompleter(() -> choices))
            .variable(LineReader.DISABLE_HISTORY, true)
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .build();
  }

  @Override
  public Optional<String> ask(String prompt) {
    return read(prompt, null);
  }

  @Override
  public Optional<String> choose(String prompt, List<String> offered) {
    choices = offered;
    try {
      // Completion leaves a space after the word.
      return read(prompt, null)
          .map(answer -> offered.contains(answer.strip()) ? answer.strip() : answer);
    } finally {
      choices = List.of();
    }
  }

  @Override
  public Optional<String> askUnseen(String prompt) {
    return read(prompt, '\0');
  }

  private Optional<String> read(String prompt, @Nullable Character mask) {
    try {
      return Optional.of(reader.readLine(prompt, mask));
    } catch (UserInterruptException | EndOfFileException e) {
      return Optional.empty();
    }
  }
}
