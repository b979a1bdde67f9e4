package dev.sluice.policy.mask;

import static java.util.Objects.requireNonNull;

import dev.sluice.core.Lazy;
import dev.sluice.core.text.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A text as its reader sees it: without terminal codes, and with its escaped characters decoded.
 * Finders search the text as it is written too, since a password may hold what looks like an
 * escape, and a colour may be all that parts two words.
 */
final class PlainText {
  private static final Map<String, String> ENTITIES =
      Map.of(
          "quot", "\"", "apos", "'", "amp", "&", "lt", "<", "gt", ">", "plus", "+", "commat", "@",
          "nbsp", " ");

  /** Each time JSON is put in a string, its backslashes double. Syslog writes ESC as #033. */
  private static final Lazy<Pattern> ESCAPE =
      new Lazy<>(
          () ->
              Pattern.compile(
                  """
                  (?: \\e | (?: \\\\{4} | \\\\{1,2} ) (?: u001[bB] | x1[bB] | 033 | e ) | \\#033 | \\^\\[ )
                    (?: \\( B | \\[ [\\d;:?]{0,64}+ (?: [mK] | (?<move>[A-JSTdfhl]) ) )
                  | (?: \\\\{4} | \\\\{1,2} ) (?: u (?<unicode>\\p{XDigit}{4}) | x (?<ascii>[2-7]\\p{XDigit}) )
                  | & (?: amp; )? (?: \\# (?<decimal>\\d{1,4}) | \\#[xX] (?<hex>\\p{XDigit}{1,4}) | (?<name>%s) ) ;
                  """
                      .formatted(String.join("|", ENTITIES.keySet())),
                  Pattern.COMMENTS));

  private final String written;
  private final String text;

  /** Where the text goes on after each escape: the plain index, then the written one. */
  private final long[] places;

  PlainText(String written) {
    this.written = written;
    var plain = new StringBuilder(written.length());
    LongStream.Builder after = LongStream.builder().add(0);
    int i = 0;
    while (i < written.length()) {
      MatchResult escape = escapeAt(written, i);
      if (escape == null) {
        plain.append(written.charAt(i++));
      } else {
        plain.append(decoded(escape));
        i = escape.end();
        after.add((long) plain.length() << Integer.SIZE | i);
      }
    }
    text = plain.toString();
    places = after.build().toArray();
  }

  /** Null for a text that is plain already, as nearly all are. */
  static @Nullable PlainText of(String written) {
    // Every escape holds one of these, and indexOf is far quicker than a loop.
    if (written.indexOf('[') < 0
        && written.indexOf('(') < 0
        && written.indexOf('\\') < 0
        && written.indexOf('&') < 0) {
      return null;
    }
    for (int i = 0; i < written.length(); i++) {
      if (escapeAt(written, i) != null) {
        return new PlainText(written);
      }
    }
    return null;
  }

  /** What the finder finds in either form of the text, as spans of the written one. */
  static List<Span> search(String written, BiConsumer<String, List<Span>> finder) {
    var found = new ArrayList<Span>();
    PlainText plain = of(written);
    if (plain != null) {
      finder.accept(plain.text, found);
      found.replaceAll(plain::asWritten);
    }
    finder.accept(written, found);
    return found;
  }

  static void addTo(Clues clues) {
    List.of("\033", "\\u", "\\x", "\\033", "\\e", "#033", "^[", "&#").forEach(clues::add);
    ENTITIES.keySet().forEach(name -> clues.add("&" + name));
  }

  /** The terminal code or escaped character that starts there. */
  static @Nullable MatchResult escapeAt(String text, int at) {
    char c = text.charAt(at);
    return c == '\033' || c == '\\' || c == '&' || c == '#' || c == '^' ? match(text, at) : null;
  }

  private static @Nullable MatchResult match(String text, int at) {
    // Escaped quotes and line ends are common, and not worth a matcher.
    if (text.startsWith("\\\"", at) || text.startsWith("\\n", at)) {
      return null;
    }
    Matcher escape = ESCAPE.get().matcher(text).region(at, text.length());
    return escape.lookingAt() ? escape : null;
  }

  /** One character at most. A code that moves the cursor parts words, and a colour does not. */
  private static String decoded(MatchResult escape) {
    for (String group : List.of("unicode", "ascii", "hex", "decimal")) {
      String digits = escape.group(group);
      if (digits != null) {
        char c = (char) Integer.parseInt(digits, group.equals("decimal") ? 10 : 16);
        return c == '\u00a0' ? " " : String.valueOf(c);
      }
    }
    String name = escape.group("name");
    if (name != null) {
      return requireNonNull(ENTITIES.get(name));
    }
    return escape.group("move") == null ? "" : " ";
  }

  String text() {
    return text;
  }

  /** Codes within the span belong to it, and those around it do not. */
  Span asWritten(Span span) {
    int last = writtenIndex(span.end() - 1);
    MatchResult escape = escapeAt(written, last);
    return new Span(writtenIndex(span.start()), escape == null ? last + 1 : escape.end());
  }

  private int writtenIndex(int index) {
    long place = places[-Arrays.binarySearch(places, ((long) (index + 1) << Integer.SIZE) - 1) - 2];
    return (int) place + index - (int) (place >> Integer.SIZE);
  }
}
