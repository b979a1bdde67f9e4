package dev.sluice.shell.repl;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.stream.IntStream;
import org.jline.keymap.KeyMap;
import org.jline.reader.Binding;
import org.jline.reader.Buffer;
import org.jline.reader.History;
import org.jline.reader.LineReader;
import org.jline.reader.Reference;
import org.jline.reader.Widget;
import org.jspecify.annotations.Nullable;

/**
 * What the shell adds to JLine's editing: suggestions from the history, and the operator's editor.
 */
final class LineEditing {
  private final LineReader reader;
  private @Nullable String toEdit;

  LineEditing(LineReader reader, boolean suggest) {
    this.reader = reader;
    // With no colour a suggestion would look like typed text.
    if (suggest) {
      reader.setAutosuggestion(LineReader.SuggestionType.HISTORY);
      List.of(LineReader.FORWARD_CHAR, LineReader.END_OF_LINE).forEach(this::acceptSuggestionOn);
    }
    reader.getWidgets().put(LineReader.EDIT_AND_EXECUTE_COMMAND, this::leaveForEditor);
    KeyMap<Binding> keys = requireNonNull(reader.getKeyMaps().get(LineReader.MAIN));
    keys.bind(
        new Reference(LineReader.EDIT_AND_EXECUTE_COMMAND), KeyMap.ctrl('X') + KeyMap.ctrl('E'));
    // An arrow that is pressed while a call runs comes in this form, which JLine would insert as
    // text.
    keys.bind(new Reference(LineReader.UP_LINE_OR_SEARCH), "\033[A");
    keys.bind(new Reference(LineReader.DOWN_LINE_OR_SEARCH), "\033[B");
    keys.bind(new Reference(LineReader.FORWARD_CHAR), "\033[C");
    keys.bind(new Reference(LineReader.BACKWARD_CHAR), "\033[D");
  }

  /**
   * Reads a line. What comes back from the editor is offered at the prompt, and runs only on Enter.
   */
  String read(String prompt, String fileSuffix) {
    String text = toEdit;
    toEdit = null;
    return reader.readLine(prompt, null, text == null ? null : UserProgram.edit(text, fileSuffix));
  }

  /** Opens the line before this one in the editor, at the next read. */
  void editPrevious(String command) {
    History history = reader.getHistory();
    toEdit =
        IntStream.iterate(history.last(), i -> i >= history.first(), i -> i - 1)
            .mapToObj(history::get)
            .filter(line -> !line.strip().equals(command))
            .findFirst()
            .orElse("");
  }

  /** The editor runs between two reads, when the terminal is in its ordinary mode. */
  private boolean leaveForEditor() {
    toEdit = reader.getBuffer().toString();
    reader.getBuffer().clear();
    reader.callWidget(LineReader.ACCEPT_LINE);
    return true;
  }

  private void acceptSuggestionOn(String name) {
    Widget usual = requireNonNull(reader.getBuiltinWidgets().get(name));
    reader
        .getWidgets()
        .put(
            name,
            () -> {
              Buffer line = reader.getBuffer();
              String rest = requireNonNullElse(reader.getTailTip(), "");
              if (line.cursor() < line.length() || rest.isEmpty()) {
                return usual.apply();
              }
              line.write(rest);
              return true;
            });
  }
}
