package dev.sluice.policy.mask;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells ordinary values from credentials under a name that leaves doubt, such as {@code token}.
 * People make secrets of words too, so a value counts as one unless its form says otherwise.
 */
final class PlainValues {
  private static final int MAX_LENGTH = 300;

  private static final Pattern BETWEEN_WORDS = Pattern.compile("[\\s,.;!?&()'\"_-]+");

  /** As in USDC, 1INCH, API3, stETH, PhD and 12. */
  private static final String SYMBOL =
      "(?:[A-Z]{1,5}|N/A|PharmD|\\d[A-Z]{1,4}|[A-Z]{3}\\d|[a-z]{1,3}(?:ETH|BTC|SOL|DAI|USD[A-Z]?)|\\p{Lu}\\p{L}{0,2}|\\d{1,2})";

  private static final Pattern ONE_SYMBOL = Pattern.compile(SYMBOL);

  /** As in "MD, PhD", "PA-C" and "USDC.e". */
  private static final Pattern SYMBOLS =
      Pattern.compile(
          "S(?:[.-]\\p{L}){0,2}\\.?(?:, ?S(?:[.-]\\p{L}){0,2}\\.?){0,9}".replace("S", SYMBOL));

  /** An insurer's number for a case, such as PA-2024-001234. */
  private static final Pattern REFERENCE = Pattern.compile("[A-Z]{0,4}-?\\d[\\d-]{3,14}");

  /** Too short to keep anyone out. */
  private static final Pattern SHORT = Pattern.compile("\\p{Ll}{1,5}|\\d{1,3}");

  /** Words that were bent to fit a sentence, which nobody picks as a secret. */
  private static final Pattern INFLECTED =
      Pattern.compile("\\p{L}{3,}(?:ed|ing|tion|ly|ment|ness)");

  /**
   * Credentials all the same: after a scheme, in hexadecimal, or with a word that says so or that
   * many people pick.
   */
  private static final Pattern CREDENTIAL =
      Pattern.compile(
          "(?i)^\\W?(basic|bearer|digest|negotiate|ntlm|oauth|bot) \\S+$|^[a-f]{5,}$"
              + "|secret|token|pass(?!ed)|key|change.?me|admin|login|sesame|letmein|qwerty|welcome|iloveyou|sunshine|swordfish|\\b(root|guest|test|testing|user|pin|pw|pwd)\\b");

  /** What records say of an authorization or of someone's credentials. */
  private static final Set<String> STATES =
      Words.setOf(
          "accepted active appealed approval approved authorised authorized awaiting cancelled canceled certified complete completed declined denied draft escalated exempt expired failed file granted inactive invalid licensed manual missing needed optional partial pending pre progress received registered rejected requested required review revoked submitted unknown valid verbal verified waived written");

  private static final Set<String> SMALL_WORDS =
      Words.setOf("no non not of in on by for to under until with");

  private PlainValues() {}

  /** For the value of a field or a cell. */
  static boolean isOrdinary(String name, String written) {
    String value = unquoted(written);
    return isSymbolOrState(value)
        || (!mayBeCredential(value) && isWordOrName(name.toLowerCase(Locale.ROOT), value));
  }

  /** All that is ordinary in a setting or a header, where any other word may well be a secret. */
  static boolean isSymbolOrState(String value) {
    if (mayBeCredential(value)) {
      return false;
    }
    List<String> words =
        BETWEEN_WORDS.splitAsStream(value).filter(word -> !word.isEmpty()).toList();
    return SYMBOLS.matcher(value).matches()
        || words.stream().allMatch(word -> isIn(STATES, word) || isIn(SMALL_WORDS, word))
        || (value.contains(" ") && tellsOfState(words));
  }

  /** An export as SQL brings each value as a literal. */
  static String unquoted(String written) {
    return written.length() > 1 && written.startsWith("'") && written.endsWith("'")
        ? written.substring(1, written.length() - 1).replace("''", "'")
        : written;
  }

  static boolean mayBeCredential(String value) {
    return value.length() > MAX_LENGTH || CREDENTIAL.matcher(value).find();
  }

  /** As "denied by the insurer", "Board-certified nurse" and "Doctor of Medicine" do. */
  private static boolean tellsOfState(List<String> words) {
    return (isIn(STATES, words.getFirst()) || Character.isUpperCase(words.getFirst().charAt(0)))
        && words.stream().anyMatch(word -> isIn(STATES, word) || word.equals("of"))
        && words.stream()
            .allMatch(word -> Spelling.isWord(word) || ONE_SYMBOL.matcher(word).matches());
  }

  /**
   * A coin, a title or a biscuit has a name of one or two words. An authorization has none, but an
   * insurer's has a number.
   */
  private static boolean isWordOrName(String name, String value) {
    List<String> words = List.of(value.split(" ", -1));
    if (name.contains("authorization")) {
      return name.matches(".*(prior|pre|insurance).?authorization")
          && REFERENCE.matcher(value).matches();
    }
    if (SHORT.matcher(value).matches()) {
      return true;
    }
    if (words.size() > 2
        || !words.stream().allMatch(word -> Spelling.isWord(word) || word.matches("[A-Z]{2,4}"))) {
      return false;
    }
    return Character.isUpperCase(value.charAt(0))
        || (words.size() == 2 ? name.contains("cookie") : INFLECTED.matcher(value).matches());
  }

  private static boolean isIn(Set<String> words, String word) {
    return words.contains(word.toLowerCase(Locale.ROOT));
  }
}
