package dev.sluice.policy.mask;

import dev.sluice.core.saved.Secret;
import dev.sluice.core.text.CredentialKeys;
import dev.sluice.core.text.Span;
import dev.sluice.core.text.WebhookPaths;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the values in {@code password=…}, {@code "token": "…"} and {@code user:password@host}, and
 * the secrets of webhooks.
 */
final class CredentialAssignments {
  private static final Pattern PLACEHOLDER =
      Pattern.compile(
          "|\\?|\\$\\w+|\\$[{(].*|\\w+ \\$\\{/[^{}]*}|(\\w+ )?\\{\\{[^{}]*}}|[{\\[]|\\*+|(?i:null|none|true|false|yes|no)[.]?|"
              + Pattern.quote(Secret.MASK));
  private static final Pattern SECRET_VARIABLE =
      Pattern.compile(
          "[A-Z0-9_]+(?<!PUBLIC|PRIMARY|FOREIGN|SORT|PARTITION|CACHE)_(KEY|PASS|PW|SALT)");
  private static final Pattern PORT = Pattern.compile("\\d{1,5}([/?,;\\s]|$)");
  private static final Pattern WHOLE_URL = Pattern.compile("[\\w:+]+://.*");

  private final String text;
  private final List<Span> found;

  /** What is left alone under the key that is being read. */
  private Predicate<String> ordinary = _ -> false;

  private CredentialAssignments(String text, List<Span> found) {
    this.text = text;
    this.found = found;
  }

  static void find(String text, List<Span> found) {
    if (text.indexOf(':') >= 0 || text.indexOf('=') >= 0) {
      new CredentialAssignments(text, found).scan();
      SerialisedFields.find(text, found);
    }
  }

  /** A key ends in a letter. */
  static void addTo(Clues clues) {
    clues.add("://");
    clues.addUnlessAfterDigit(':');
    clues.addUnlessAfterDigit('=');
  }

  /** A reference to a secret, or the lack of one, which is worth seeing. */
  static boolean isPlaceholder(String value) {
    return PLACEHOLDER.matcher(value).matches();
  }

  private void scan() {
    int i = 0;
    while (i < text.length()) {
      char c = text.charAt(i);
      if (c == ':' && text.startsWith("//", i + 1)) {
        ordinary = _ -> false;
        urlPassword(i + 3);
        WebhookPaths.find(text, i + 3, found);
        i += 3;
      } else {
        i = c == ':' || c == '=' ? assignment(i) : i + 1;
      }
    }
  }

  /** People paste passwords unescaped, so the password runs to the last {@code @}. */
  private void urlPassword(int start) {
    boolean wholeText = start < 24 && WHOLE_URL.matcher(text).matches();
    int colon = -1;
    int at = -1;
    for (int i = start; i < text.length() && !text.startsWith("://", i); i++) {
      char c = text.charAt(i);
      if ((!wholeText && (c <= ' ' || c == '"'))
          || (colon < 0 && (c == '/' || c == '[' || c == ' '))) {
        break;
      }
      if (c == ':' && colon < 0) {
        colon = i;
      } else if (c == '@' && colon >= 0) {
        at = i;
      } else if (c == '/'
          && at >= 0
          && text.regionMatches(true, Math.max(0, start - 8), "https", 0, 5)) {
        break;
      }
    }
    if (at > colon && !PORT.matcher(text).region(colon + 1, text.length()).lookingAt()) {
      add(colon + 1, at);
    }
  }

  /** Looks at the separator at {@code at}, and returns where to go on. */
  private int assignment(int at) {
    int keyEnd = back(at, c -> c == ' ' || c == '\t' || c == '"' || c == '\'' || c == '\\');
    if (keyEnd == 0 || !Character.isLetter(text.charAt(keyEnd - 1)) || text.startsWith("::", at)) {
      return at + 1;
    }
    int keyStart =
        back(keyEnd, c -> Character.isLetterOrDigit(c) || c == '_' || c == '-' || c == '.');
    String key = text.substring(keyStart, keyEnd);
    if (!(CredentialKeys.matches(key) || setsSecretVariable(keyStart, at))
        || (text.charAt(at) == ':' && isPathOrComplaint(key, keyStart))) {
      return at + 1;
    }
    int start = forward(forward(at + 1, c -> c == '=' || c == '>'), c -> c == ' ' || c == '\t');
    if (start == text.length() || (key.endsWith("PWD") && text.charAt(start) == '/')) {
      return start;
    }
    if (text.charAt(at) == ':' && start > at + 1 && isProse(key, keyStart, at, start)) {
      return start;
    }
    ordinary = ordinaryUnder(key, text.charAt(at));
    if (text.startsWith("\\\"", start)) {
      int close = text.indexOf("\\\"", start + 2);
      return add(start + 2, close < 0 ? text.length() : close);
    }
    if (text.charAt(start) == '"' || text.charAt(start) == '\'') {
      return add(start + 1, closingQuote(start));
    }
    return unquoted(key, keyStart, start > at + 1, start);
  }

  /**
   * As in "Top Secret: The Movie". A setting's key starts its line in lower case, or is no word.
   */
  private boolean isProse(String key, int keyStart, int colon, int start) {
    if (keyStart + key.length() != colon || !key.matches("\\p{L}\\p{Ll}+")) {
      return false;
    }
    String before =
        text.startsWith(" ", keyStart - 1)
            ? text.substring(back(keyStart - 1, Character::isLetter), keyStart - 1)
            : "";
    return (!before.isEmpty() || Character.isUpperCase(key.charAt(0)))
        && Prose.continues(before, key, text, start);
  }

  /** An environment variable leaves no doubt. */
  private static Predicate<String> ordinaryUnder(String key, char separator) {
    return CredentialKeys.leavesNoDoubt(key)
            || (separator == '=' && key.equals(key.toUpperCase(Locale.ROOT)))
        ? _ -> false
        : PlainValues::isSymbolOrState;
  }

  /** A line of an .env file. Elsewhere such a name, like ORDER_KEY, is often a column. */
  private boolean setsSecretVariable(int keyStart, int at) {
    return text.charAt(at) == '='
        && (keyStart == 0
            || text.charAt(keyStart - 1) == '\n'
            || text.startsWith("export ", keyStart - 7))
        && SECRET_VARIABLE.matcher(text).region(keyStart, at).matches();
  }

  /** As in {@code /etc/passwd:root}, or a parser's {@code unexpected token: FORM}. */
  private boolean isPathOrComplaint(String key, int keyStart) {
    return text.startsWith("/", keyStart - 1)
        || (key.equals("token")
            && Stream.of("unexpected ", "unrecognized ")
                .anyMatch(
                    word ->
                        text.regionMatches(
                            true, keyStart - word.length(), word, 0, word.length())));
  }

  private int unquoted(String key, int keyStart, boolean spaced, int start) {
    if (text.startsWith(Secret.MASK, start)
        || text.charAt(start) == '{'
        || text.charAt(start) == '[') {
      return start;
    }
    int indentStart = back(keyStart, c -> c == ' ' || c == '\t' || c == '-');
    boolean ownsLine = indentStart == 0 || text.charAt(indentStart - 1) == '\n';
    String lowerKey = key.toLowerCase(Locale.ROOT);
    if (ownsLine && spaced) {
      int end = lineEnd(start);
      boolean yamlBlock =
          end - start <= 2 && (text.charAt(start) == '|' || text.charAt(start) == '>');
      return yamlBlock ? block(end, keyStart - indentStart) : add(start, end);
    }
    if (lowerKey.endsWith("authorization") || lowerKey.endsWith("cookie")) {
      return add(start, forward(start, c -> c >= ' ' && c != '"' && c != '\''));
    }
    boolean setting =
        ownsLine
            || text.startsWith("export ", keyStart - 7)
            || (key.indexOf('_') > 0 && key.equals(key.toUpperCase(Locale.ROOT)));
    return add(start, forward(start, c -> c > ' ' && (setting || "&;,\"')}<".indexOf(c) < 0)));
  }

  /** Masks the lines after {@code end} that are indented deeper than their key. */
  private int block(int end, int keyIndent) {
    int last = end;
    while (true) {
      int line = forward(last, c -> c == '\r' || c == '\n');
      int content = forward(line, c -> c == ' ');
      if (content - line <= keyIndent) {
        return last;
      }
      last = add(content, lineEnd(content));
    }
  }

  private int closingQuote(int open) {
    char quote = text.charAt(open);
    int i = open + 1;
    while (i < text.length() && text.charAt(i) != '\n') {
      char c = text.charAt(i);
      if (c == quote && !(quote == '\'' && text.startsWith("''", i))) {
        break;
      }
      i += c == '\\' || c == quote ? 2 : 1;
    }
    return Math.min(i, text.length());
  }

  private int add(int start, int end) {
    String value = text.substring(start, end);
    if (!isPlaceholder(value) && !ordinary.test(value)) {
      found.add(new Span(start, end));
    }
    return end;
  }

  private int lineEnd(int from) {
    return forward(from, c -> c != '\n' && c != '\r');
  }

  private int forward(int from, IntPredicate skip) {
    int i = from;
    while (i < text.length() && skip.test(text.charAt(i))) {
      i++;
    }
    return i;
  }

  private int back(int from, IntPredicate skip) {
    int i = from;
    while (i > 0 && skip.test(text.charAt(i - 1))) {
      i--;
    }
    return i;
  }
}
