package dev.sluice.policy.mask;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.validator.routines.checkdigit.LuhnCheckDigit;

/**
 * Tells from a whole column whether a number has a card's check digit by chance, as one id in ten
 * does. Only numbers of its own length and first digit count, so ids of another form hide no card.
 */
final class NumberColumn {
  private record Form(int length, char first) {
    Form(String digits) {
      this(digits.length(), digits.charAt(0));
    }
  }

  private record Tally(int passed, int all) {
    Tally plus(Tally other) {
      return new Tally(passed + other.passed, all + other.all);
    }

    /** At most a quarter passed, and no more than three standard deviations above a tenth. */
    boolean isChance() {
      return passed * 4 <= all && passed <= all / 10.0 + 0.9 * Math.sqrt(all);
    }
  }

  private final Map<Form, Tally> tallies = new HashMap<>();

  /** A column that holds any text other than digits may hold anything, and so proves nothing. */
  NumberColumn(List<JsonNode> cells) {
    List<String> values =
        cells.stream()
            .map(cell -> PlainValues.unquoted(cell.asText("")))
            .filter(text -> !text.isEmpty() && !text.equals("NULL"))
            .distinct()
            .toList();
    if (values.stream().allMatch(value -> Words.isDigits(value, 10))) {
      for (String value : values) {
        int passed = LuhnCheckDigit.LUHN_CHECK_DIGIT.isValid(value) ? 1 : 0;
        tallies.merge(new Form(value), new Tally(passed, 1), Tally::plus);
      }
    }
  }

  boolean holdsIdsLike(String digits) {
    Tally tally = tallies.get(new Form(digits));
    return tally != null && tally.isChance();
  }
}
