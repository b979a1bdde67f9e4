package dev.sluice.policy.mask;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Lazy;
import dev.sluice.core.text.CredentialKeys;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a column holds whose name, such as {@code token}, leaves doubt. Its values tell. */
enum DoubtfulColumn {
  /** Words, symbols and names, as in a search index or a list of coins. */
  VOCABULARY,
  /** Random codes of one length, each of which might pass for a symbol. */
  CODES,
  /** Too few values, or too mixed, so that each is judged alone. */
  UNKNOWN;

  private static final int MIN_WORDS = 4;
  private static final int MANY_WORDS = 20;
  private static final int MIN_CODES = 8;
  private static final int SHORTEST_CODE = 5;
  private static final int LONGEST_TERM = 40;

  /** As ETH/USDT is. Two groups of four capitals are a code. */
  private static final int LONGEST_PAIR = 8;

  /** Signs around a word, as in [CLS], ##ing, $PEPE and the Ġ that stands for a space. */
  private static final Pattern EDGES = Pattern.compile("^[^\\p{L}\\d]*Ġ?|[\\].]$");

  private static final Pattern JOINT = Pattern.compile("[-/'’. ]");
  private static final Pattern NAME = Pattern.compile("(?:\\p{Lu}\\p{L}+ ){2,3}\\p{Lu}\\p{L}+");
  private static final Pattern SHORT_PART = Pattern.compile("\\p{L}{0,3}|\\d{1,3}|(?:19|20)\\d\\d");

  /**
   * Which values of a column with a credential's name are ordinary: none, if the name leaves no
   * doubt.
   */
  static Predicate<String> ordinaryUnder(String name, Supplier<List<JsonNode>> cells) {
    if (CredentialKeys.leavesNoDoubt(name)) {
      return _ -> false;
    }
    var column = new Lazy<>(() -> of(name, cells.get()));
    return value -> column.get().keeps(name, value);
  }

  private static DoubtfulColumn of(String name, List<JsonNode> cells) {
    List<String> values =
        cells.stream()
            .filter(JsonNode::isTextual)
            .map(cell -> PlainValues.unquoted(cell.asText()))
            .filter(value -> !CredentialAssignments.isPlaceholder(value))
            .distinct()
            .toList();
    if (values.size() >= MIN_CODES
        && values.getFirst().length() >= SHORTEST_CODE
        && values.stream().allMatch(value -> value.length() == values.getFirst().length())
        && share(values, DoubtfulColumn::isTerm) < 0.5) {
      return CODES;
    }
    // The more distinct words a text has, the fewer of them are short.
    double enough = values.size() < MANY_WORDS ? 0.5 : 0.25;
    return values.size() >= MIN_WORDS
            && share(values, value -> PlainValues.isOrdinary(name, value)) >= enough
            && share(values, value -> VOCABULARY.keeps(name, value)) >= 0.75
        ? VOCABULARY
        : UNKNOWN;
  }

  private boolean keeps(String name, String value) {
    return switch (this) {
      case VOCABULARY -> isTerm(PlainValues.unquoted(value)) || PlainValues.isOrdinary(name, value);
      case CODES -> false;
      case UNKNOWN -> PlainValues.isOrdinary(name, value);
    };
  }

  /** One or two words in any case, or a longer name. Three words are a passphrase otherwise. */
  private static boolean isTerm(String value) {
    if (value.length() > LONGEST_TERM) {
      return false;
    }
    String[] parts = JOINT.split(EDGES.matcher(value).replaceAll(""));
    return (parts.length < 2
            || (parts.length == 2 && !PlainValues.mayBeCredential(value))
            || NAME.matcher(value).matches())
        && Stream.of(parts)
            .allMatch(
                part ->
                    SHORT_PART.matcher(part).matches()
                        || Spelling.isWord(part.toLowerCase(Locale.ROOT))
                        || (value.length() <= LONGEST_PAIR && part.matches("[A-Z]{4}")));
  }

  private static double share(List<String> values, Predicate<String> test) {
    return (double) values.stream().filter(test).count() / values.size();
  }
}
