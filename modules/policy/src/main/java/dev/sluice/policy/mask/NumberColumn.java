package dev.sluice.policy.mask;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.validator.routines.checkdigit.LuhnCheckDigit;

/**
 * Tells from a whole column whether a value has its check digit by chance, as one id in ten has a
 * card's. Only values of its own form count, so ids of another form hide no card.
 */
final class NumberColumn {
  private record Form(int length, char first) {}

  private record Tally(int passed, int all) {
    Tally plus(Tally other) {
      return new Tally(passed + other.passed, all + other.all);
    }

    /** At most a quarter passed, and no more than three standard deviations above chance. */
    boolean isChance(double chance) {
      return passed * 4 <= all
          && passed <= all * chance + 3 * Math.sqrt(all * chance * (1 - chance));
    }
  }

  private static final double CARD_BY_CHANCE = 1 / 10.0;
  private static final double SPANISH_ID_BY_CHANCE = 1 / 23.0;

  private final Map<Form, Tally> tallies = new HashMap<>();

  /**
   * A column that holds other text than numbers, or than codes, may hold anything, and so proves
   * nothing.
   */
  NumberColumn(List<JsonNode> cells) {
    List<String> values =
        cells.stream()
            .map(cell -> PlainValues.unquoted(cell.asText("")))
            .filter(text -> !text.isEmpty() && !text.equals("NULL"))
            .distinct()
            .toList();
    boolean numbers = values.stream().allMatch(value -> Words.isDigits(value, 10));
    boolean codes = values.stream().noneMatch(value -> value.contains(" "));
    for (String value : values) {
      if (numbers) {
        count(value, LuhnCheckDigit.LUHN_CHECK_DIGIT.isValid(value));
      } else if (codes && NumberForms.looksLikeSpanishId(value)) {
        count(value, NumberForms.isSpanishId(value));
      }
    }
  }

  private void count(String value, boolean passed) {
    tallies.merge(formOf(value), new Tally(passed ? 1 : 0, 1), Tally::plus);
  }

  /** The first digit tells a card's issuer, and nothing about a Spanish id. */
  private static Form formOf(String value) {
    char first = value.charAt(0);
    return new Form(
        value.length(),
        Words.isDigit(first) && NumberForms.looksLikeSpanishId(value) ? '0' : first);
  }

  boolean holdsIdsLike(String value) {
    Tally tally = tallies.get(formOf(value));
    return tally != null
        && tally.isChance(
            NumberForms.looksLikeSpanishId(value) ? SPANISH_ID_BY_CHANCE : CARD_BY_CHANCE);
  }
}
