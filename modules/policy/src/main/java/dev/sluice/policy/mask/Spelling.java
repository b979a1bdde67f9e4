package dev.sluice.policy.mask;

import java.util.regex.Pattern;

/** Tells a word from random letters by the consonants that stand together in it. */
final class Spelling {
  private static final Pattern LETTERS = Pattern.compile("\\p{L}[\\p{Ll}\\p{Lo}]{0,19}");

  /** Letters of other alphabets count as vowels, since nothing is known about them. */
  private static final Pattern VOWELS = Pattern.compile("(?i)[aeiouy]{1,3}|\\P{ASCII}+");

  private static final String STARTS =
      "(?:.|[bcfgps]l|[bcdfgptw]r|s[ckmnpqtw]|[cgpstw]h|s[cpt]r|[ct]hr|sch|spl|tw|kn|rh)?";
  private static final String ENDS =
      "(?:[^jq]|[lmnr][bcdfgkmnpst]|rld?|wn|ck|[cfpx]t|s[kmpt]|ff|ll|[cgpst]h|[nrt]ch|ght|[lnr]th|ngth|thm)?s?";

  private static final Pattern FIRST = Pattern.compile("(?i)" + STARTS);
  private static final Pattern MIDDLE = Pattern.compile("(?i)(?!$)" + ENDS + STARTS);
  private static final Pattern LAST = Pattern.compile("(?i)" + ENDS);

  private Spelling() {}

  /** In lower case, but for its first letter. */
  static boolean isWord(String text) {
    if (!LETTERS.matcher(text).matches()) {
      return false;
    }
    String[] consonants = VOWELS.split(text, -1);
    for (int i = 0; i < consonants.length; i++) {
      Pattern allowed = i == 0 ? FIRST : i == consonants.length - 1 ? LAST : MIDDLE;
      if (!allowed.matcher(consonants[i]).matches()) {
        return false;
      }
    }
    return true;
  }
}
