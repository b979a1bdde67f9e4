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

  /** As the number in {@code card_…} is, or the one after the {@code %B} of a magnetic stripe. */
  static boolean isJoinedToCard(String text, int number) {
    int end = Words.isLetter(text.charAt(number - 1)) ? number : number - 1;
    int start = end;
    while (start > Math.max(0, end - MAX_LENGTH) && Words.isLetter(text.charAt(start - 1))) {
      start--;
    }
    return text.startsWith("%B", number - 2)
        || (Words.startsAt(text, start) && CARDS.contains(singular(text.substring(start, end))));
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
