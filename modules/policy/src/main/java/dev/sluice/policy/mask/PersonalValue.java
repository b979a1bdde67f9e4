package dev.sluice.policy.mask;

import dev.sluice.core.text.Pseudonym;
import dev.sluice.core.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A personal value that was found in a text.
 *
 * @param value as it is written there, less any percent-encoding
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
    List<PersonalValue> found = List.of();
    int from = 0;
    int i = 0;
    while (i < text.length()) {
      PersonalValue value = at(text, i, from);
      if (value == null) {
        i++;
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
    return found;
  }

  /** An address is found at its @, and reaches back no further than {@code from}. */
  private static @Nullable PersonalValue at(String text, int i, int from) {
    char c = text.charAt(i);
    if (c > 'Z' || c == ' ') {
      return null;
    }
    if (c == '@' || (c == '%' && text.startsWith("40", i + 1))) {
      return EmailAddresses.around(text, i, from);
    }
    if (c == '+' || (c == '%' && text.regionMatches(true, i + 1, "2B", 0, 2))) {
      return Words.startsAt(text, i) ? PhoneNumbers.international(text, i) : null;
    }
    if ((c >= 'A' || c == '(' || Words.isDigit(c)) && Words.startsAt(text, i)) {
      return NumberForms.at(text, i);
    }
    return Words.isDigit(c) ? NumberForms.withinWord(text, i) : null;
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
