package dev.sluice.entities.actions;

import dev.sluice.core.SluiceException;

/** Reads the words, symbols and quoted texts of a query string, skipping the space between them. */
final class FilterScanner {
  private static final int MAX_LENGTH = 20_000;
  private static final String WORD_ENDS = "()[],&|'\"`=<>!#";

  private final String text;
  private final String what;
  private int at;

  FilterScanner(String text, String what) {
    this.text = text;
    this.what = what;
    if (text.length() > MAX_LENGTH) {
      throw error("it is longer than " + MAX_LENGTH + " characters; pass long values in 'params'");
    }
  }

  boolean atEnd() {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
    return at == text.length();
  }

  boolean nextIsOneOf(String characters) {
    return !atEnd() && characters.indexOf(text.charAt(at)) >= 0;
  }

  int position() {
    return at;
  }

  void backTo(int position) {
    at = position;
  }

  boolean take(String symbol) {
    boolean found = !atEnd() && text.startsWith(symbol, at);
    at += found ? symbol.length() : 0;
    return found;
  }

  boolean takeWord(String keyword) {
    boolean found =
        !atEnd()
            && text.regionMatches(true, at, keyword, 0, keyword.length())
            && !isNamePart(at + keyword.length());
    at += found ? keyword.length() : 0;
    return found;
  }

  void expect(String symbol) {
    if (!take(symbol)) {
      throw error("expected " + symbol);
    }
  }

  void expectEnd(String orElse) {
    if (!atEnd()) {
      throw error("expected " + orElse);
    }
  }

  String name() {
    if (nextIsOneOf("`\"")) {
      return quoted();
    }
    int start = at;
    while (isNamePart(at)) {
      at += Character.charCount(text.codePointAt(at));
    }
    if (at == start) {
      throw error("expected a field's name");
    }
    return text.substring(start, at);
  }

  /** A value without quotes, up to the next space or symbol. */
  String word() {
    int start = atEnd() ? text.length() : at;
    while (at < text.length()
        && !Character.isWhitespace(text.charAt(at))
        && WORD_ENDS.indexOf(text.charAt(at)) < 0) {
      at++;
    }
    if (at == start) {
      throw error("expected a value");
    }
    return text.substring(start, at);
  }

  /** The text inside the quotes that come next. A doubled quote stands for one. */
  String quoted() {
    char quote = text.charAt(at);
    var inside = new StringBuilder();
    for (int i = at + 1; i < text.length(); i++) {
      if (text.charAt(i) == quote && (++i == text.length() || text.charAt(i) != quote)) {
        at = i;
        return inside.toString();
      }
      inside.append(text.charAt(i));
    }
    throw error("the quote is never closed");
  }

  SluiceException error(String problem) {
    return SluiceException.queryError(
        "In '" + what + "' at character " + (at + 1) + ": " + problem + ".");
  }

  private boolean isNamePart(int index) {
    return index < text.length()
        && (Character.isUnicodeIdentifierPart(text.codePointAt(index))
            || text.charAt(index) == '$');
  }
}
