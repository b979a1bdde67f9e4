package dev.sluice.policy.mask;

import dev.sluice.core.text.Percent;
import dev.sluice.core.text.Pseudonym;
import dev.sluice.core.text.Span;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.commons.validator.routines.DomainValidator;
import org.jspecify.annotations.Nullable;

/** Finds e-mail addresses, also percent-encoded, and leaves logins, packages and files alone. */
final class EmailAddresses {
  private static final int MAX_LOCAL_PART = 192;
  private static final int MAX_DOMAIN = 253;

  /**
   * Reserved and private names, which no registry lists, and the listed ones that have been met.
   */
  private static final Set<String> KNOWN_ENDINGS = ConcurrentHashMap.newKeySet();

  static {
    KNOWN_ENDINGS.addAll(Set.of("example", "test", "invalid", "local", "internal", "lan", "corp"));
  }

  /** SSH names its algorithms after these. */
  private static final Set<String> ALGORITHM_DOMAINS = Set.of("openssh.com", "libssh.org");

  private static final Pattern PORT = Pattern.compile(":\\d{2,5}(?![\\w:-])");

  private EmailAddresses() {}

  /** The address whose @, or %40, is at {@code at}. It starts at {@code from} or later. */
  static @Nullable PersonalValue around(String text, int at, int from) {
    int domainStart = at + (text.charAt(at) == '@' ? 1 : 3);
    int end = domainEnd(text, domainStart);
    if (end < 0) {
      return null;
    }
    int start = localStart(text, at, Math.max(from, at - MAX_LOCAL_PART));
    if (start == at || isLogin(text, start, at, end)) {
      return null;
    }
    String written = text.substring(start, end);
    return new PersonalValue(
        Pseudonym.Kind.EMAIL,
        new Span(start, end),
        text.charAt(at) == '@' ? written : Percent.decodePasted(written));
  }

  /** The end of the longest domain with a real ending, so that "ann@example.com.Then" is one. */
  private static int domainEnd(String text, int start) {
    int end = start;
    while (end < text.length()
        && end - start < MAX_DOMAIN
        && (isLetterOrDigit(text.charAt(end))
            || text.charAt(end) == '-'
            || text.charAt(end) == '.')) {
      end++;
    }
    String domain = text.substring(start, end);
    for (int dot = domain.lastIndexOf('.'); dot > 0; dot = domain.lastIndexOf('.', dot - 1)) {
      int last = dot + 1;
      while (last < domain.length() && Character.isLetter(domain.charAt(last))) {
        last++;
      }
      if (isEnding(domain.substring(dot + 1, last).toLowerCase(Locale.ROOT))
          && (last == domain.length() || !Character.isDigit(domain.charAt(last)))) {
        return ALGORITHM_DOMAINS.contains(domain) ? -1 : start + last;
      }
    }
    return -1;
  }

  private static boolean isEnding(String label) {
    if (!KNOWN_ENDINGS.contains(label)
        && label.length() > 1
        && DomainValidator.getInstance().isValidTld(label)) {
      KNOWN_ENDINGS.add(label);
    }
    return KNOWN_ENDINGS.contains(label);
  }

  private static int localStart(String text, int at, int limit) {
    int start = at;
    while (start > limit) {
      if (start - 3 >= limit && isPercentEscape(text, start - 3)) {
        // Of the escaped characters, only a plus, an apostrophe and a letter's bytes belong here.
        int escaped = HexFormat.fromHexDigits(text, start - 2, start);
        if (escaped != '+' && escaped != '\'' && escaped < 0x80) {
          break;
        }
        start -= 3;
      } else if (isLocal(text.charAt(start - 1)) && !endsBackslashEscape(text, start)) {
        start--;
      } else {
        break;
      }
    }
    while (start < at && "'.-".indexOf(text.charAt(start)) >= 0) {
      start++;
    }
    return start;
  }

  private static boolean isPercentEscape(String text, int at) {
    return text.charAt(at) == '%'
        && HexFormat.isHexDigit(text.charAt(at + 1))
        && HexFormat.isHexDigit(text.charAt(at + 2));
  }

  /** As in JSON that is shown as text. */
  private static boolean endsBackslashEscape(String text, int end) {
    return end > 1 && text.charAt(end - 2) == '\\' && "nrt".indexOf(text.charAt(end - 1)) >= 0;
  }

  /** As in {@code ssh://deploy@host}, {@code deploy@host:22} and {@code git@host:repo}. */
  private static boolean isLogin(String text, int start, int at, int end) {
    return text.startsWith("://", start - 3)
        || (text.startsWith(":", end)
            && ((at - start == 3 && text.startsWith("git", start))
                || (!text.startsWith(":", start - 1)
                    && PORT.matcher(text).region(end, text.length()).lookingAt())));
  }

  private static boolean isLocal(char c) {
    return isLetterOrDigit(c) || c == '.' || c == '_' || c == '-' || c == '+' || c == '\'';
  }

  /** Scripts that put no space between words are left out, or a sentence would join the address. */
  private static boolean isLetterOrDigit(char c) {
    if (c < 0x80) {
      return c != '_' && Words.isWordCharacter(c);
    }
    return c < '\u0e00'
        ? Character.isLetterOrDigit(c) || Character.getType(c) == Character.NON_SPACING_MARK
        : c >= '\u1e00' && c <= '\u1eff';
  }
}
