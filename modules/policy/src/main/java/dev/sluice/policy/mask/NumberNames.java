package dev.sluice.policy.mask;

import java.util.Locale;
import java.util.Set;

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
  private static final Set<String> NO_IDS = Words.setOf("paid valid void said cardid");
  private static final Set<String> HASHES = Words.setOf("sha hash digest checksum");
  private static final Set<String> CARDS =
      Words.setOf("pan card cardno cardnum cardnumber cc ccnum ccnumber");

  private NumberNames() {}

  static boolean isId(String name) {
    return endsWithAny(name, IDS) && !endsWithAny(name, NO_IDS);
  }

  static boolean isHash(String name) {
    return endsWithAny(name, HASHES);
  }

  static boolean isCard(String name) {
    return endsWithAny(name, CARDS) && !isId(name);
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
    // In a sentence, a word may end as an id does by chance.
    return isId(name)
        && (!text.substring(end, number).isBlank() || name.matches("(?i:.*_id|id)|.*Id"));
  }

  /** Case, separators and a plural make no difference. */
  private static boolean endsWithAny(String name, Set<String> endings) {
    String plain = name.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
    String singular = plain.endsWith("s") ? plain.substring(0, plain.length() - 1) : plain;
    return endings.stream().anyMatch(singular::endsWith);
  }
}
