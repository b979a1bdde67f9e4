package dev.sluice.policy.mask;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells a sentence, such as "Forgot password: user cannot log in", from a setting. */
final class Prose {
  /** Words that start a remark, and no passphrase. */
  private static final Set<String> REMARKS =
      Words.setOf(
          "not is are was were must should cannot can does did do has have how what why when please run use give");

  /** Words that start a sentence, and so a passphrase too. */
  private static final Set<String> OPENERS =
      Words.setOf(
          "a an the this that these those it its i we you they he she my our your their no");

  /** With these before it, "password" or "secret" names a subject. */
  private static final Set<String> SUBJECTS =
      Words.setOf("forgot forgotten lost top trade kept open little dirty big");

  /** What a report about a password starts with. Any other word may be the password itself. */
  private static final Set<String> TOPICS =
      Words.setOf(
          "account button code customer customers email emails error field flow form link mail message page request screen user users");

  /** A log line or a message goes on with these after a real password. */
  private static final Set<String> CONNECTIVES =
      Words.setOf("for and from at on then to in with is was as by or but via");

  private static final Pattern PHRASE =
      Pattern.compile("(\\p{L}[\\p{Ll}']{0,19}),? (\\p{L}[\\p{L}']*+)(?![\\w:=-])");

  private Prose() {}

  /**
   * Whether a sentence goes on at {@code start}, after a {@code key} such as "password" and a
   * colon. {@code before} is the word before that one, if there is any.
   */
  static boolean continues(String before, String key, String text, int start) {
    Matcher phrase = PHRASE.matcher(text).region(start, text.length());
    if (!phrase.lookingAt() || key.equalsIgnoreCase("passphrase")) {
      return false;
    }
    String first = phrase.group(1);
    String second = phrase.group(2);
    if (isIn(OPENERS, first)) {
      return isIn(SUBJECTS, before)
          || (isIn(OPENERS, before) && !key.matches("(?i)pass.*|pwd"))
          || isIn(TOPICS, second)
          || isIn(REMARKS, second);
    }
    return isIn(REMARKS, first)
        || (isIn(SUBJECTS, before) && Spelling.isWord(first))
        || (!before.isEmpty() && isIn(TOPICS, first) && !isIn(CONNECTIVES, second));
  }

  private static boolean isIn(Set<String> words, String word) {
    return words.contains(word.toLowerCase(Locale.ROOT));
  }
}
