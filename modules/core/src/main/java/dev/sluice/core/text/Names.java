package dev.sluice.core.text;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import java.util.Collection;
import java.util.Optional;
import java.util.regex.Pattern;

/** Checks, respells and suggests the names that users type. */
public final class Names {
  private static final int MAX_LENGTH = 100;
  private static final Pattern PLAIN =
      Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_. -]*(?<! )");

  private Names() {}

  /** Returns a name that is safe in a prompt or a path, or says why it is not. */
  public static String checked(String what, String name) {
    if (name.length() > MAX_LENGTH || !PLAIN.matcher(name).matches()) {
      throw SluiceException.badParams("'" + abbreviate(name) + "' cannot name " + what + ".")
          .hint(
              "Use up to "
                  + MAX_LENGTH
                  + " letters, digits, spaces, dots, dashes and underscores, starting with a letter or digit.");
    }
    return name;
  }

  /** Refuses an argument that is not among the valid names, and suggests the nearest of them. */
  public static void requireAmong(Collection<String> valid, String what, String name) {
    if (!valid.contains(name)) {
      throw SluiceException.unknown(ErrorCode.BAD_PARAMS, what, name, valid);
    }
  }

  /** The candidate that the user most likely meant, unless all are far off. */
  public static Optional<String> nearest(String typed, Collection<String> candidates) {
    return new Suggestion(abbreviate(typed)).among(candidates);
  }

  public static String abbreviate(String text) {
    return text.length() <= MAX_LENGTH ? text : text.substring(0, MAX_LENGTH) + "…";
  }

  /** {@code expectedName} with a dash is {@code expected-name}. */
  public static String separated(String camelCase, char separator) {
    var words = new StringBuilder();
    for (int i = 0; i < camelCase.length(); i++) {
      char c = camelCase.charAt(i);
      if (Character.isUpperCase(c) && i > 0) {
        words.append(separator);
      }
      words.append(c == '_' ? separator : Character.toLowerCase(c));
    }
    return words.toString();
  }
}
