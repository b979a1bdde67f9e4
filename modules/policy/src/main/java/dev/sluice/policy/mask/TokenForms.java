package dev.sluice.policy.mask;

import dev.sluice.core.Lazy;
import dev.sluice.core.text.Span;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds private keys, well-known token forms, and passwords in SQL and in command flags. */
final class TokenForms {
  /** A pattern, tried only where a word starts with one of its beginnings. Group 1 is masked. */
  private record Form(List<String> beginnings, Lazy<Pattern> pattern) {
    Form(String beginnings, String regex) {
      this(List.of(beginnings.split("\\|")), new Lazy<>(() -> Pattern.compile(regex)));
    }
  }

  private static final List<Form> FORMS =
      List.of(
          new Form(
              "-----BEGIN",
              "(?s)-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----\\R?(.+?)(?:\\R?-----END|\\z)"),
          new Form("AKIA|ASIA", "(A[KS]IA[A-Z0-9]{16})\\b"),
          new Form(
              "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_|glpat-|npm_|pypi-|hf_|dop_v1_|shpat_|whsec_|hvs.|sluice_",
              "((?:[a-z]+_pat_|[a-z_1]{2,6}[_.-])[A-Za-z0-9][\\w-]{19,}+)(?<![a-z_]{20})"),
          new Form(
              "sk-|sk_live_|sk_test_|rk_live_",
              // Short words and numbers with hyphens between them are a product's code.
              "([sr]k[_-](?!(?:(?:[a-z]{1,12}+|[A-Z]{1,12}+|\\d{1,6}+)(?:-|(?![\\w-]))){3,20}+(?![\\w-]))(?=[\\w-]*[0-9A-Z])[\\w-]{20,})"),
          new Form("xoxb-|xoxp-|xoxa-|xoxs-|xapp-", "(x[a-z]{3}-[\\w-]{10,})"),
          new Form("AIza|ya29.", "((?:AIza|ya29\\.)[\\w-]{30,})"),
          new Form("SG.", "(SG\\.[\\w-]{16,}+\\.[\\w-]{16,})"),
          new Form("eyJ", "(eyJ[\\w-]{8,}+\\.eyJ[\\w-]{8,}+\\.[\\w-]*)"),
          new Form("Bearer |bearer ", "[Bb]earer ((?=[\\w.~+/-]*[0-9A-Z])[\\w.~+/-]{16,}=*)"),
          new Form("password |PASSWORD |Password ", "(?i)password +E?'((?:[^']++|'')++)"),
          new Form(
              "identified |IDENTIFIED ", "(?i)identified (?:with \\w+ )?by +'((?:[^']++|'')++)"),
          new Form(
              "--pass|--token|--api-key|--client-secret",
              "--(?:password|passphrase|token|api-key|client-secret) +(?![-$])('[^']*+'|\"[^\"]*+\"|\\S+)"),
          new Form("requirepass |masterauth ", "[a-z]+ +(\\S+)"));

  private static final Lazy<Pattern> KEY_FOOTER =
      new Lazy<>(() -> Pattern.compile("-----END [A-Z0-9 ]{0,30}PRIVATE KEY"));
  private static final Lazy<Pattern> BASE64_LINE =
      new Lazy<>(() -> Pattern.compile("[A-Za-z0-9+/=]++\\R"));

  /** The first three characters of every beginning, which rule out nearly every word at once. */
  private static final boolean[] STARTS = new boolean[1 << 15];

  static {
    FORMS.forEach(
        form ->
            form.beginnings()
                .forEach(beginning -> STARTS[slot(beginning.toCharArray(), 0)] = true));
  }

  private TokenForms() {}

  static void addTo(Clues clues) {
    FORMS.forEach(form -> form.beginnings().forEach(clues::add));
    clues.add("-----END");
  }

  static void find(String text, char[] chars, List<Span> found) {
    boolean inWord = false;
    int i = 0;
    while (i < chars.length - 10) {
      char c = chars[i];
      boolean wordCharacter =
          (c >= 'a' && c <= 'z')
              || (c >= 'A' && c <= 'Z')
              || (c >= '0' && c <= '9')
              || c == '_'
              || c == '-';
      // In escaped text a line starts after the n of "\n".
      boolean starts = wordCharacter && (!inWord || (i > 1 && chars[i - 2] == '\\'));
      inWord = wordCharacter;
      i = starts && STARTS[slot(chars, i)] ? match(text, i, found) : i + 1;
    }
  }

  /** The Base64 lines above a key's last line, as tail shows them without its first. */
  private static void keyEndingAt(String text, int footer, List<Span> found) {
    int start = footer;
    while (start > 0 && text.charAt(start - 1) == '\n') {
      int line = text.lastIndexOf('\n', start - 2) + 1;
      if (!BASE64_LINE.get().matcher(text).region(line, start).matches()) {
        break;
      }
      start = line;
    }
    if (start < footer) {
      found.add(new Span(start, start + text.substring(start, footer).stripTrailing().length()));
    }
  }

  private static int match(String text, int at, List<Span> found) {
    if (text.startsWith("-----END", at)
        && KEY_FOOTER.get().matcher(text).region(at, text.length()).lookingAt()) {
      keyEndingAt(text, at, found);
    }
    for (Form form : FORMS) {
      for (String beginning : form.beginnings()) {
        if (text.startsWith(beginning, at)) {
          Matcher matcher = form.pattern().get().matcher(text).region(at, text.length());
          if (matcher.lookingAt() && !CredentialAssignments.isPlaceholder(matcher.group(1))) {
            found.add(new Span(matcher.start(1), matcher.end(1)));
            return matcher.end(1);
          }
        }
      }
    }
    return at + 1;
  }

  private static int slot(char[] chars, int at) {
    return ((chars[at] & 31) << 10) | ((chars[at + 1] & 31) << 5) | (chars[at + 2] & 31);
  }
}
