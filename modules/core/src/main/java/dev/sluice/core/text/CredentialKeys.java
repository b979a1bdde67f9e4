package dev.sluice.core.text;

import dev.sluice.core.Lazy;
import java.util.List;
import java.util.regex.Pattern;

/** Knows which field, column, header and variable names stand for a credential. */
public final class CredentialKeys {
  private static final int MAX_LENGTH = 80;

  private static final List<String> ENDINGS =
      List.of(
          "password",
          "passwd",
          "pwd",
          "passphrase",
          "secret",
          "token",
          "credential",
          "credentials",
          "authorization",
          "cookie",
          "apikey",
          "privatekey",
          "secretkey",
          "accesskey",
          "accountkey",
          "signingkey",
          "encryptionkey",
          "masterkey",
          "clientkeydata",
          "secretkeybase",
          "passwordhash",
          "passworddigest",
          "dbpass",
          "pgpass",
          "mysqlpass",
          "redispass",
          "smtppass",
          "mailpass",
          "userpass",
          "adminpass",
          "rootpass",
          "authpass",
          "requirepass",
          "storepass",
          "keypass",
          "authenticationstring");

  /** Cursors, which an agent needs in order to fetch the next page. */
  private static final List<String> HARMLESS =
      List.of("pagetoken", "nexttoken", "continuationtoken", "paginationtoken", "synctoken");

  private static final String DOUBTFUL = "(?:token|credentials?|authorization|cookie)[^A-Za-z]*";

  /** Words that, before one of those, say that it lets someone in. */
  private static final String USES =
      "access|refresh|auth|api|session|bearer|[cx]srf|reset|secret|security|private|bot|vault|password|login|verify|verification|confirm|confirmation|invite|invitation|webhook|admin|service|client|deploy|proxy|database|smtp|erlang|slack|github|gitlab";

  private static final String SHORT_USES =
      "id|db|app|aws|ci|ftp|git|http|jwt|mfa|npm|otp|pin|set|ssh";

  /** A token may be a coin or a word, credentials a doctor's, and has_password a flag. */
  private static final Lazy<Pattern> ALSO_ORDINARY =
      new Lazy<>(
          () ->
              Pattern.compile(
                  "(?i)(?!(?:.*(?:"
                      + USES
                      + ")|(?:.*[ _.-])?(?:"
                      + SHORT_USES
                      + "))[ _.-]?"
                      + DOUBTFUL
                      + "$).*"
                      + DOUBTFUL
                      + "|(?:is|has|needs?|requires?|must|can|forgot|top|trade)[ _-]?(?:(?:change|reset)[ _-]?)?(?:password|secret|api_?key)"));

  private CredentialKeys() {}

  /** For a name that {@link #matches}: whether any value under it is a credential. */
  public static boolean leavesNoDoubt(String key) {
    return !ALSO_ORDINARY.get().matcher(key).matches();
  }

  public static boolean matches(String key) {
    if (key.length() < 3 || key.length() > MAX_LENGTH) {
      return false;
    }
    var letters = new StringBuilder(key.length());
    for (int i = 0; i < key.length(); i++) {
      if (Character.isLetter(key.charAt(i))) {
        letters.append(Character.toLowerCase(key.charAt(i)));
      }
    }
    String plain = letters.toString();
    return endsWithAny(plain, ENDINGS) && !endsWithAny(plain, HARMLESS);
  }

  private static boolean endsWithAny(String text, List<String> endings) {
    for (String ending : endings) {
      if (text.endsWith(ending)) {
        return true;
      }
    }
    return false;
  }
}
