package dev.sluice.policy.mask;

import dev.sluice.core.Lazy;
import dev.sluice.core.text.CredentialKeys;
import dev.sluice.core.text.Span;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the credentials in what PHP has serialised, such as {@code s:8:"password";s:3:"abc";}. */
final class SerialisedFields {
  /** Every pair is read, so that a value such as "password" is not taken for a key. */
  private static final Lazy<Pattern> PAIR =
      new Lazy<>(
          () ->
              Pattern.compile(
                  """
                  (?: i:\\d++ | s:\\d++:\\\\?" (?<key>[^"]{0,200}+) " ) ;
                  (?: s:\\d++:\\\\?" (?<value>.*?) (?: \\\\?"; | $ ) | [idb]:[^;]{1,40}+; | N; )
                  """,
                  Pattern.COMMENTS | Pattern.MULTILINE));

  private SerialisedFields() {}

  static void find(String text, List<Span> found) {
    if (!text.contains("\";s:")) {
      return;
    }
    Matcher pair = PAIR.get().matcher(text);
    while (pair.find()) {
      String key = pair.group("key");
      String value = pair.group("value");
      if (key != null
          && value != null
          && CredentialKeys.matches(key)
          && !CredentialAssignments.isPlaceholder(value)
          && (CredentialKeys.leavesNoDoubt(key) || !PlainValues.isSymbolOrState(value))) {
        found.add(new Span(pair.start("value"), pair.end("value")));
      }
    }
  }
}
