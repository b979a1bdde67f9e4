package dev.sluice.core.text;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.Labelled;
import dev.sluice.core.Lazy;
import dev.sluice.core.SluiceException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What agents see in place of a personal value, such as {@code [email:k3x9q2abm7de]}. */
public record Pseudonym(Kind kind, String handle) {
  public enum Kind implements Labelled {
    EMAIL,
    PHONE,
    CARD,
    IBAN,
    NATIONALID,
    /** A value of a marked column that has none of the other forms. */
    PERSONAL;

    private final String opening = "[" + label() + ":";
  }

  /** A cell that holds one pseudonym and nothing else, so that masking need not search it. */
  public static final class Cell extends TextNode {
    public Cell(String pseudonym) {
      super(pseudonym);
    }
  }

  /** Callers also percent-encode one for a URL, and escape its brackets for a pattern. */
  private static final Lazy<Pattern> WRITTEN =
      new Lazy<>(
          () ->
              Pattern.compile(
                  "(?:\\\\?\\[|%5[Bb])("
                      + Stream.of(Kind.values()).map(Kind::label).collect(joining("|"))
                      + ")(?::|%3[Aa])([a-z0-9]{8,16})(?:\\\\?]|%5[Dd])"));

  /** Where pseudonyms stand in the text, in order. */
  public static List<Span> in(String text) {
    return text.indexOf('[') < 0 && text.indexOf('%') < 0
        ? List.of()
        : WRITTEN
            .get()
            .matcher(text)
            .results()
            .map(found -> new Span(found.start(), found.end()))
            .toList();
  }

  public static boolean isIn(String text) {
    return !in(text).isEmpty();
  }

  /** Empty unless the whole text is one pseudonym. */
  public static Optional<Pseudonym> parse(String text) {
    Matcher written = WRITTEN.get().matcher(text);
    return written.matches()
        ? Optional.of(
            new Pseudonym(
                Kind.valueOf(written.group(1).toUpperCase(Locale.ROOT)), written.group(2)))
        : Optional.empty();
  }

  /** The one that {@link #in} found there. */
  public static Pseudonym at(String text, Span span) {
    return parse(text.substring(span.start(), span.end())).orElseThrow();
  }

  /** The text with each pseudonym replaced. */
  public static String replaceIn(String text, Function<Pseudonym, String> replacement) {
    return Span.replace(text, in(text), span -> replacement.apply(at(text, span)));
  }

  /** The error for a pseudonym where Sluice does not put its value in. */
  public static SluiceException misplaced(String place) {
    return SluiceException.badParams(
            place
                + " holds a pseudonym, and Sluice does not put the real value there. Nothing ran.")
        .hint(
            "Pass it in 'params' for a ? that is compared with a column by = or IN, or stored in one; in log_search's pattern; or in a request to an allowed origin.");
  }

  @Override
  public String toString() {
    return kind.opening + handle + "]";
  }
}
