package dev.sluice.policy.mask;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What the name of a column, a field or a key in a text says of a long number under it. By its
 * digits alone, one such number in forty passes for a card.
 */
final class NumberNames {
  private static final int MAX_LENGTH = 40;
  private static final int MAX_SEPARATORS = 6;

  private static final Set<String> IDS =
      Words.setOf(
          "id sku ean gtin imei barcode order orderno ordernumber invoice invoiceno invoicenumber trackingno trackingnumber serialno serialnumber trace span snowflake seq sequence offset timestamp epoch micro nano");
  private static final Set<String> NO_IDS = Words.setOf("paid valid void said cardid cardnumberid");
  private static final Set<String> HASHES = Words.setOf("sha hash digest checksum");
  private static final Set<String> CARDS =
      Words.setOf("pan card cardno cardnum cardnumber cc ccno ccnum ccnumber");
  private static final Pattern IN_SENTENCE = Pattern.compile(":? *");
  private static final Pattern WRITTEN_AS_ID =
      Pattern.compile(
          "(?i:id|.*[_-].*|(?:user|order|trace|span|request|tx|uu|gu)id)|.*\\p{Ll}\\p{Lu}.*");
  private static final Pattern OF_CARD = Pattern.compile("(?i)\\b(card|visa|amex|mastercard)\\b");

  /** The name starts a word, also in camel case, since "span" and a hash's "9acc" name no card. */
  private static final Pattern BEFORE_CARD =
      Pattern.compile(
          """
          (?: %B
            | (?: (?<![A-Za-z\\d]) | (?<=%..|\\\\.) | (?=[A-Z][a-z]) )
              (?i: (?:credit|debit|bank|payment)? card | cc | pan | visa | amex | mastercard )
              (?i: s? [\\ _.-]? (?:no|nr|num|number) )? s? [\\ _.:=\\#-]{0,2}
          ) \\z
          """,
          Pattern.COMMENTS);

  private static final Pattern BETWEEN_WORDS = Pattern.compile("[_-]|(?<=\\p{Ll})(?=\\p{Lu})");
  private static final Pattern NATIONAL_ID =
      Pattern.compile("dni|\\bni[ef]|ni[ef]\\b|national|identi|document|passport|tax|fiscal");
  private static final Pattern CODE_OF_THING =
      Pattern.compile(
          "\\b(?:sku|barcode|(?:part|item|product|article|model|serial|batch|lot|order|invoice|tracking) ?(?:no|nr|num|number|code|id))s?$");

  enum Meaning {
    HASH,
    ID,
    CARD,
    NONE
  }

  private NumberNames() {}

  static Meaning meaningOf(String name) {
    if (endsWithAny(name, HASHES)) {
      return Meaning.HASH;
    }
    if (isId(name)) {
      return Meaning.ID;
    }
    return endsWithAny(name, CARDS) ? Meaning.CARD : Meaning.NONE;
  }

  private static boolean isId(String name) {
    return endsWithAny(name, IDS) && !endsWithAny(name, NO_IDS);
  }

  /**
   * As the number in {@code card_no_…} is, or the one after the {@code %B} of a magnetic stripe.
   */
  static boolean followsCard(String text, int number) {
    return BEFORE_CARD
        .matcher(text)
        .useTransparentBounds(true)
        .region(Math.max(0, number - MAX_LENGTH), number)
        .find();
  }

  /** Whether the name says that its codes stand for people, as {@code dni} does. */
  static boolean isNationalId(String name) {
    return NATIONAL_ID.matcher(inWords(name)).find();
  }

  /** As {@code part_no} does. A name such as {@code customer_id} may stand for a national id. */
  static boolean isCodeOfThing(String name) {
    return CODE_OF_THING.matcher(inWords(name)).find();
  }

  private static String inWords(String name) {
    return BETWEEN_WORDS.matcher(name).replaceAll(" ").toLowerCase(Locale.ROOT);
  }

  /** As the number in {@code trace_id=…}, {@code "orderId": "…"} or {@code /orders/…} does. */
  static boolean followsId(String text, int number) {
    int end = number;
    while (end > Math.max(0, number - MAX_SEPARATORS)
        && " =:#/\"'\\".indexOf(text.charAt(end - 1)) >= 0) {
      end--;
    }
    int start = end;
    while (start > Math.max(0, end - MAX_LENGTH)
        && (Words.isWordCharacter(text.charAt(start - 1)) || text.charAt(start - 1) == '-')) {
      start--;
    }
    String name = text.substring(start, end);
    String separators = text.substring(end, number);
    if (!isId(name) || !IN_SENTENCE.matcher(separators).matches()) {
      return isId(name);
    }
    // In a sentence, a word such as David may end as an id does, and a card may be for an order.
    return WRITTEN_AS_ID.matcher(name).matches()
        || (!separators.isBlank()
            && IDS.contains(singular(name))
            && !OF_CARD.matcher(text).region(Math.max(0, start - MAX_LENGTH), start).find());
  }

  /** Case, separators and a plural make no difference. */
  private static boolean endsWithAny(String name, Set<String> endings) {
    return endings.stream().anyMatch(singular(name)::endsWith);
  }

  private static String singular(String name) {
    String plain = name.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
    return plain.endsWith("s") ? plain.substring(0, plain.length() - 1) : plain;
  }
}
