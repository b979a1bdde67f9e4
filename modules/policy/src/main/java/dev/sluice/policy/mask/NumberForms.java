package dev.sluice.policy.mask;

import dev.sluice.core.Lazy;
import dev.sluice.core.text.Pseudonym.Kind;
import dev.sluice.core.text.Span;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.validator.routines.CodeValidator;
import org.apache.commons.validator.routines.CreditCardValidator;
import org.apache.commons.validator.routines.IBANValidator;
import org.apache.commons.validator.routines.checkdigit.EAN13CheckDigit;
import org.apache.commons.validator.routines.checkdigit.LuhnCheckDigit;
import org.jspecify.annotations.Nullable;

/**
 * Finds cards, IBANs, national ids and North American phone numbers. A form is listed only if an
 * ordinary id would rarely have both its layout and its checksum.
 */
final class NumberForms {
  private record Form(Kind kind, Lazy<Pattern> layout, Predicate<String> check) {
    Form(Kind kind, String layout, Predicate<String> check) {
      this(kind, new Lazy<>(() -> Pattern.compile(layout)), check);
    }
  }

  private static final Lazy<CreditCardValidator> ISSUED_CARDS =
      new Lazy<>(
          () ->
              new CreditCardValidator(
                  new CodeValidator[] {
                    CreditCardValidator.VISA_VALIDATOR,
                    CreditCardValidator.MASTERCARD_VALIDATOR,
                    CreditCardValidator.AMEX_VALIDATOR,
                    CreditCardValidator.DISCOVER_VALIDATOR,
                    CreditCardValidator.DINERS_VALIDATOR,
                    // JCB and UnionPay
                    new CodeValidator(
                        "^((?:352[89]|35[3-8]\\d|62\\d\\d)\\d{12})$",
                        LuhnCheckDigit.LUHN_CHECK_DIGIT)
                  }));

  private static final Form CARD = new Form(Kind.CARD, "[2-6]\\d{13,15}", NumberForms::isCard);
  private static final Form GROUPED_CARD =
      new Form(
          Kind.CARD,
          "[2-6]\\d{3}([ +.-]|%20)(?:\\d{4}\\1\\d{4}\\1\\d{4}|\\d{6}\\1\\d{4,5})",
          written -> isCard(written.replace("%20", "")));
  private static final Form IBAN =
      new Form(
          Kind.IBAN,
          "[A-Z]{2}\\d\\d(?:[A-Z0-9]{11,30}|(?: [A-Z0-9]{4}){2,7}(?: [A-Z0-9]{1,3})?)",
          written -> IBANValidator.getInstance().isValid(Words.lettersAndDigits(written)));
  private static final Form NORTH_AMERICAN_PHONE =
      new Form(
          Kind.PHONE,
          "(?:1[ -])?(?:\\([2-9]\\d\\d\\) ?[2-9]\\d\\d[ -]|[2-9]\\d\\d([-.])[2-9]\\d\\d\\1)\\d{4}",
          written -> PhoneNumbers.isNorthAmerican(written));
  private static final Form US_SOCIAL_SECURITY =
      new Form(Kind.NATIONALID, "(?!000|666|9)\\d{3}-(?!00)\\d\\d-(?!0000)\\d{4}", _ -> true);
  private static final Form UK_NATIONAL_INSURANCE =
      new Form(
          Kind.NATIONALID,
          "(?!BG|GB|KN|NK|NT|TN|ZZ)[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z]( ?)\\d\\d\\1\\d\\d\\1\\d\\d\\1[A-D]",
          _ -> true);
  private static final Form SPANISH_ID =
      new Form(Kind.NATIONALID, "[\\dXYZ]\\d{7}-?[A-Z]", NumberForms::isSpanishId);
  private static final Form BRAZILIAN_CPF =
      new Form(Kind.NATIONALID, "\\d{3}\\.\\d{3}\\.\\d{3}-\\d\\d", NumberForms::isCpf);
  private static final Form SWISS_AHV =
      new Form(
          Kind.NATIONALID,
          "756\\.\\d{4}\\.\\d{4}\\.\\d\\d",
          written -> EAN13CheckDigit.EAN13_CHECK_DIGIT.isValid(Words.lettersAndDigits(written)));

  static final int SHORTEST = 9;

  /** Diners Club has the shortest numbers. */
  static final int SHORTEST_CARD = 14;

  private NumberForms() {}

  /** The value that starts at {@code start}, which is the start of a word. */
  static @Nullable PersonalValue at(String text, int start) {
    if (text.length() - start < SHORTEST) {
      return null;
    }
    return firstOf(candidates(text, start), text, start, Words::endsAt);
  }

  /**
   * The card at {@code start}, within a word that says it is one, as {@code card_4111…_exp} does.
   */
  static @Nullable PersonalValue afterCardName(String text, int start) {
    if (start == 0
        || text.length() - start < SHORTEST_CARD
        || Words.isDigit(text.charAt(start - 1))
        || !startsLikeCard(text, start)) {
      return null;
    }
    PersonalValue card = firstOf(List.of(CARD, GROUPED_CARD), text, start, Words::partEndsAt);
    return card != null && NumberNames.followsCard(text, start) ? card : null;
  }

  /** Whole or in groups, a card has digits in these places, and a date has not. */
  private static boolean startsLikeCard(String text, int start) {
    return text.charAt(start) >= '2'
        && Words.isDigit(text.charAt(start + 3))
        && Words.isDigit(text.charAt(start + 7))
        && Words.isDigit(text.charAt(start + 10));
  }

  /** Whether the whole text is laid out as a Spanish id, with any letter at its end. */
  static boolean looksLikeSpanishId(String text) {
    return text.length() >= SHORTEST
        && text.length() <= SHORTEST + 1
        && Words.isCapital(text.charAt(text.length() - 1))
        && SPANISH_ID.layout().get().matcher(text).matches();
  }

  private static @Nullable PersonalValue firstOf(
      List<Form> forms, String text, int start, BiPredicate<String, Integer> endsAt) {
    for (Form form : forms) {
      Matcher layout = form.layout().get().matcher(text).region(start, text.length());
      // A short word after an IBAN looks like its last group, so shorter matches are tried too.
      while (layout.lookingAt()) {
        if (endsAt.test(text, layout.end()) && form.check().test(layout.group())) {
          // A form or a URL writes a space in one of these ways.
          String value = layout.group().replace("%20", " ").replace('+', ' ');
          return new PersonalValue(form.kind(), new Span(start, layout.end()), value);
        }
        layout.region(start, start + Math.max(0, layout.group().lastIndexOf(' ')));
      }
    }
    return null;
  }

  /**
   * A word's leading capitals and digits rule out most forms, and dates and amounts all of them.
   */
  private static List<Form> candidates(String text, int start) {
    int i = start;
    while (i < text.length() && Words.isCapital(text.charAt(i))) {
      i++;
    }
    int capitals = i - start;
    while (i < text.length() && Words.isDigit(text.charAt(i))) {
      i++;
    }
    int digits = i - start - capitals;
    if (capitals > 0) {
      return capitals == 2
          ? List.of(IBAN, UK_NATIONAL_INSURANCE)
          : capitals == 1 && digits == 7 ? List.of(SPANISH_ID) : List.of();
    }
    return switch (digits) {
      case 0, 1 -> text.charAt(start) <= '1' ? List.of(NORTH_AMERICAN_PHONE) : List.of();
      case 3 -> List.of(US_SOCIAL_SECURITY, NORTH_AMERICAN_PHONE, BRAZILIAN_CPF, SWISS_AHV);
      case 4 ->
          i + 3 < text.length() && Words.isDigit(text.charAt(i + 3))
              ? List.of(GROUPED_CARD)
              : List.of();
      case 8 -> List.of(SPANISH_ID);
      case 14, 15, 16 ->
          text.charAt(start) < '2' || NumberNames.followsId(text, start)
              ? List.of()
              : List.of(CARD);
      default -> List.of();
    };
  }

  private static boolean isCard(String written) {
    return ISSUED_CARDS.get().isValid(Words.lettersAndDigits(written));
  }

  /** A foreigner's number starts with X, Y or Z, which count as 0, 1 and 2. */
  static boolean isSpanishId(String written) {
    String number = written.substring(0, 8).replace('X', '0').replace('Y', '1').replace('Z', '2');
    return written.charAt(written.length() - 1)
        == "TRWAGMYFPDXBNJZSQVHLCKE".charAt(Integer.parseInt(number) % 23);
  }

  private static boolean isCpf(String written) {
    int[] digits = Words.lettersAndDigits(written).chars().map(c -> c - '0').toArray();
    return IntStream.of(9, 10)
        .allMatch(
            check ->
                IntStream.range(0, check).map(i -> digits[i] * (check + 1 - i)).sum() * 10 % 11 % 10
                    == digits[check]);
  }
}
