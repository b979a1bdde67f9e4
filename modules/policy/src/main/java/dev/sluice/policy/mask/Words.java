package dev.sluice.policy.mask;

import java.util.Set;

/** Where a number stands by itself, and is no part of an id, a version or a decimal. */
final class Words {
  private Words() {}

  static Set<String> setOf(String spaced) {
    return Set.of(spaced.split(" "));
  }

  static boolean startsAt(String text, int at) {
    if (at == 0) {
      return true;
    }
    char before = text.charAt(at - 1);
    return isWordCharacter(before)
        ? followsEscape(text, at)
        : !(joins(before) && at > 1 && isWordCharacter(text.charAt(at - 2)));
  }

  static boolean endsAt(String text, int at) {
    if (at == text.length()) {
      return true;
    }
    char after = text.charAt(at);
    return !isWordCharacter(after)
        && !(joins(after) && at + 1 < text.length() && isDigit(text.charAt(at + 1)));
  }

  /** The next place where a value may start. None does within digits, but after an escape's. */
  static int nextAfter(String text, int at) {
    int next = at + 1;
    if (isDigit(text.charAt(at)) && !followsEscape(text, at + 1) && !followsEscape(text, at + 2)) {
      while (next < text.length() && isDigit(text.charAt(next))) {
        next++;
      }
    }
    return next;
  }

  /** A part of a word also ends before an underscore, a hyphen or a dot. */
  static boolean partEndsAt(String text, int at) {
    return at == text.length() || !(isLetter(text.charAt(at)) || isDigit(text.charAt(at)));
  }

  /** As after the {@code \n} of JSON that is shown as text, or the {@code %3D} of a URL. */
  private static boolean followsEscape(String text, int at) {
    return (at > 1 && text.charAt(at - 2) == '\\') || (at > 2 && text.charAt(at - 3) == '%');
  }

  private static boolean joins(char c) {
    return c == '-' || c == '.';
  }

  /** Only ASCII counts, since Chinese and Japanese put no space around a number. */
  static boolean isWordCharacter(char c) {
    return isDigit(c) || isLetter(c) || c == '_';
  }

  static boolean isLetter(char c) {
    return isCapital(c) || (c >= 'a' && c <= 'z');
  }

  static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  static boolean isDigits(String text, int radix) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.digit(text.charAt(i), radix) < 0) {
        return false;
      }
    }
    return true;
  }

  static boolean isCapital(char c) {
    return c >= 'A' && c <= 'Z';
  }

  static String lettersAndDigits(String text) {
    var kept = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      if (isWordCharacter(text.charAt(i))) {
        kept.append(text.charAt(i));
      }
    }
    return kept.toString();
  }
}
