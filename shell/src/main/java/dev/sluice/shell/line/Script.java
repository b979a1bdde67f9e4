package dev.sluice.shell.line;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts text into command lines and words, quoting as a POSIX shell does. A variable's value lands
 * inside one word and is never read again as quotes, flags or further variables.
 */
public final class Script {
  private static final Pattern VARIABLE =
      Pattern.compile("\\$(?:\\{([A-Za-z_]\\w*)}|([A-Za-z_]\\w*+)(?!\\$))");

  /** One command, and the number of the line that it starts on. */
  public record Line(int number, List<String> words) {}

  /** The text ends inside a quote or after a backslash. */
  public static final class Unfinished extends RuntimeException {
    Unfinished(String message) {
      super(message, null, false, false);
    }
  }

  private final String text;
  private final @Nullable Map<String, String> variables;
  private int at;
  private int line = 1;
  private int commandLine = 1;

  /** Variables are looked up as each line is read. With null, a dollar sign is plain text. */
  public Script(String text, @Nullable Map<String, String> variables) {
    this.text = text.replace("\r\n", "\n").replace('\r', '\n');
    this.variables = variables;
  }

  /** Every command of text that has no variables. */
  public static List<List<String>> commands(String text) {
    var script = new Script(text, null);
    return Stream.generate(script::next)
        .takeWhile(Optional::isPresent)
        .map(next -> next.orElseThrow().words())
        .toList();
  }

  /** Where the command that was read last starts. */
  public int commandLine() {
    return commandLine;
  }

  public Optional<Line> next() {
    var words = new ArrayList<String>();
    while (at < text.length()) {
      char c = text.charAt(at);
      if (c == '\n' && !words.isEmpty()) {
        break;
      }
      if (c == '#') {
        int end = text.indexOf('\n', at);
        at = end < 0 ? text.length() : end;
      } else if (isBlank(c)) {
        take();
      } else if (!continuation()) {
        commandLine = words.isEmpty() ? line : commandLine;
        words.add(word());
      }
    }
    return words.isEmpty() ? Optional.empty() : Optional.of(new Line(commandLine, words));
  }

  private String word() {
    var word = new StringBuilder();
    while (at < text.length() && !isBlank(text.charAt(at))) {
      if (continuation()) {
        continue;
      }
      switch (text.charAt(at)) {
        case '\'', '"' -> quote(word);
        case '\\' -> {
          at++;
          word.append(take());
        }
        default -> plain(word);
      }
    }
    return word.toString();
  }

  private void quote(StringBuilder word) {
    char quote = take();
    while (at < text.length() && text.charAt(at) != quote) {
      if (quote == '\'') {
        word.append(take());
      } else if (text.startsWith("\\\n", at)) {
        at++;
        take();
      } else if (text.charAt(at) == '\\'
          && at + 1 < text.length()
          && "\"\\$".indexOf(text.charAt(at + 1)) >= 0) {
        at++;
        word.append(take());
      } else {
        plain(word);
      }
    }
    if (at == text.length()) {
      throw new Unfinished("The quote " + quote + " is never closed.");
    }
    at++;
  }

  /**
   * An unknown {@code $NAME} stays, since SQL and remote commands have dollar signs of their own.
   */
  private void plain(StringBuilder word) {
    if (variables != null && text.charAt(at) == '$') {
      Matcher variable = VARIABLE.matcher(text).region(at, text.length());
      if (variable.lookingAt()
          && (variable.group(1) != null || variables.containsKey(variable.group(2)))) {
        String name = requireNonNullElse(variable.group(1), variable.group(2));
        if (!variables.containsKey(name)) {
          throw SluiceException.unknown(ErrorCode.BAD_PARAMS, "variable", name, variables.keySet())
              .hint(
                  "Give it with --var %s=VALUE, or on an earlier line: set %s=VALUE"
                      .formatted(name, name));
        }
        word.append(variables.get(name));
        at = variable.end();
        return;
      }
    }
    word.append(take());
  }

  /** Skips a backslash that ends its line, even with blanks after it. */
  private boolean continuation() {
    if (text.charAt(at) != '\\') {
      return false;
    }
    int next = at + 1;
    while (next < text.length() && (text.charAt(next) == ' ' || text.charAt(next) == '\t')) {
      next++;
    }
    if (next == text.length()) {
      throw new Unfinished("The last line ends in a backslash.");
    }
    if (text.charAt(next) != '\n') {
      return false;
    }
    at = next;
    take();
    return true;
  }

  private char take() {
    char c = text.charAt(at++);
    line += c == '\n' ? 1 : 0;
    return c;
  }

  private static boolean isBlank(char c) {
    return Character.isWhitespace(c) || c == '\u00a0';
  }
}
