package dev.sluice.policy.mask;

import static java.util.Comparator.comparingInt;

import dev.sluice.core.text.Pseudonym;
import dev.sluice.core.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import org.jspecify.annotations.Nullable;

/**
 * A personal value that was found in a text.
 *
 * @param value as it is written there, less any escapes and terminal codes
 */
public record PersonalValue(Pseudonym.Kind kind, Span span, String value) {
  /** A whole value that is known to be personal. */
  public static PersonalValue whole(String value) {
    List<PersonalValue> found = in(value);
    return new PersonalValue(
        found.size() == 1 && found.getFirst().value.equals(value)
            ? found.getFirst().kind
            : Pseudonym.Kind.PERSONAL,
        new Span(0, value.length()),
        value);
  }

  /** The values in a text that their structure and checksum give away, in order. */
  public static List<PersonalValue> in(String text) {
    return in(text, true);
  }

  private static List<PersonalValue> in(String text, boolean decode) {
    List<PersonalValue> found = List.of();
    boolean escaped = false;
    int from = 0;
    int i = 0;
    while (i < text.length()) {
      char c = text.charAt(i);
      // No value and no escape is found at a small letter, and most of a text is those.
      if (c > '^' || c == ' ') {
        i++;
        continue;
      }
      MatchResult escape = PlainText.escapeAt(text, i);
      if (escape != null) {
        escaped = true;
        i = escape.end();
        from = i;
        continue;
      }
      PersonalValue value = at(text, i, from);
      if (value == null) {
        i = Words.nextAfter(text, i);
        continue;
      }
      found = found.isEmpty() ? new ArrayList<>(2) : found;
      // The digits before an @ may have passed for a number.
      while (!found.isEmpty() && found.getLast().span.overlaps(value.span)) {
        found.removeLast();
      }
      found.add(value);
      i = value.span.end();
      from = value.kind == Pseudonym.Kind.EMAIL ? i : from;
    }
    return escaped && decode ? withThoseIn(new PlainText(text), found) : found;
  }

  /** Where both forms of a text show a value, the plain one has all of it. */
  private static List<PersonalValue> withThoseIn(PlainText plain, List<PersonalValue> written) {
    var all = new ArrayList<PersonalValue>();
    in(plain.text(), false).forEach(value -> all.add(value.movedTo(plain.asWritten(value.span))));
    all.addAll(written);
    all.sort(comparingInt(value -> value.span.start()));
    var merged = new ArrayList<PersonalValue>();
    for (PersonalValue value : all) {
      if (merged.isEmpty() || !merged.getLast().span.overlaps(value.span)) {
        merged.add(value);
      } else if (value.span.end() > merged.getLast().span.end()) {
        PersonalValue last = merged.removeLast();
        merged.add(last.movedTo(new Span(last.span.start(), value.span.end())));
      }
    }
    return merged;
  }

  private PersonalValue movedTo(Span place) {
    return new PersonalValue(kind, place, value);
  }

  /** An address is found at its @, and reaches back no further than {@code from}. */
  private static @Nullable PersonalValue at(String text, int i, int from) {
    char c = text.charAt(i);
    if (c == '@' || (c == '%' && text.startsWith("40", i + 1))) {
      return EmailAddresses.around(text, i, from);
    }
    if (c == '+' || (c == '%' && text.regionMatches(true, i + 1, "2B", 0, 2))) {
      return Words.startsAt(text, i) ? PhoneNumbers.international(text, i) : null;
    }
    PersonalValue number =
        (Words.isCapital(c) || c == '(' || Words.isDigit(c)) && Words.startsAt(text, i)
            ? NumberForms.at(text, i)
            : null;
    return number == null && Words.isDigit(c) ? NumberForms.afterCardName(text, i) : number;
  }

  /** What all the spellings of the value have in common. */
  public String canonical() {
    return switch (kind) {
      case EMAIL -> value.toLowerCase(Locale.ROOT);
      case PHONE -> PhoneNumbers.digits(value);
      case CARD, IBAN, NATIONALID -> Words.lettersAndDigits(value);
      case PERSONAL -> value;
    };
  }
}
