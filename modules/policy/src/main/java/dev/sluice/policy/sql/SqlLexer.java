package dev.sluice.policy.sql;

import dev.sluice.core.SluiceException;
import dev.sluice.core.db.DbEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts SQL into tokens, following one dialect's quoting and comments. */
public final class SqlLexer {
  private static final Pattern DOLLAR_TAG =
      Pattern.compile("\\$([A-Za-z_\\x80-\\x{10FFFF}][\\w\\x80-\\x{10FFFF}]*+)?\\$");

  private final String sql;
  private final Set<Syntax> syntax;
  private final List<Token> tokens = new ArrayList<>();
  private int at;

  private SqlLexer(String sql, DbEngine engine) {
    this.sql = sql;
    syntax = Syntax.of(engine);
  }

  public static List<Token> tokens(String sql, DbEngine engine) {
    if (sql.indexOf('\0') >= 0) {
      throw SluiceException.badParams("The SQL holds a NUL character.");
    }
    var lexer = new SqlLexer(sql, engine);
    while (lexer.at < sql.length()) {
      lexer.next();
    }
    return lexer.tokens;
  }

  private void next() {
    char c = sql.charAt(at);
    if (c <= ' ') {
      at++;
    } else if (sql.startsWith("--", at)) {
      lineComment();
    } else if (sql.startsWith("/*", at)) {
      blockComment();
    } else if (c == '\'') {
      emit(Token.Type.STRING, quoteEnd(at, '\'', false));
    } else if ((c == 'e' || c == 'E')
        && sql.startsWith("'", at + 1)
        && syntax.contains(Syntax.ESCAPE_STRINGS)) {
      emit(Token.Type.STRING, quoteEnd(at + 1, '\'', true));
    } else if (c == '"' || (c == '`' && syntax.contains(Syntax.BACKTICK_NAMES))) {
      quotedName(quoteEnd(at, c, false), c);
    } else if (c == '[' && syntax.contains(Syntax.BRACKET_NAMES)) {
      quotedName(after("]", at + 1), ']');
    } else if (c == '$' && syntax.contains(Syntax.DOLLAR_QUOTES)) {
      dollar();
    } else if (isDigit(c)) {
      emit(Token.Type.NUMBER, skip(next -> isDigit(next) || next == '.'));
    } else if (startsWord(c)) {
      emit(Token.Type.WORD, skip(next -> startsWord(next) || isDigit(next) || next == '$'));
    } else {
      emit(Token.Type.SYMBOL, at + 1);
    }
  }

  private void lineComment() {
    at = skip(c -> c != '\n' && !(c == '\r' && syntax.contains(Syntax.RETURN_ENDS_COMMENT)));
  }

  private void blockComment() {
    int depth = 1;
    int i = at + 2;
    while (depth > 0) {
      if (i >= sql.length()) {
        throw unclosed();
      }
      int change =
          sql.startsWith("*/", i)
              ? -1
              : syntax.contains(Syntax.NESTED_COMMENTS) && sql.startsWith("/*", i) ? 1 : 0;
      depth += change;
      i += change == 0 ? 1 : 2;
    }
    at = i;
  }

  private void dollar() {
    Matcher tag = DOLLAR_TAG.matcher(sql).region(at, sql.length());
    if (tag.lookingAt()) {
      emit(Token.Type.STRING, after(tag.group(), tag.end()));
    } else {
      emit(Token.Type.SYMBOL, at + 1);
    }
  }

  private int quoteEnd(int open, char quote, boolean backslashes) {
    int i = open + 1;
    while (i < sql.length()) {
      char c = sql.charAt(i);
      if (c == quote && (i + 1 == sql.length() || sql.charAt(i + 1) != quote)) {
        return i + 1;
      }
      i += c == quote || (backslashes && c == '\\') ? 2 : 1;
    }
    throw unclosed();
  }

  private int after(String closer, int from) {
    int close = sql.indexOf(closer, from);
    if (close < 0) {
      throw unclosed();
    }
    return close + closer.length();
  }

  private void quotedName(int end, char quote) {
    String name = sql.substring(at + 1, end - 1).replace("" + quote + quote, "" + quote);
    tokens.add(new Token(Token.Type.QUOTED_NAME, name, at, end));
    at = end;
  }

  private void emit(Token.Type type, int end) {
    String text = sql.substring(at, end);
    tokens.add(
        new Token(type, type == Token.Type.WORD ? text.toLowerCase(Locale.ROOT) : text, at, end));
    at = end;
  }

  private int skip(IntPredicate part) {
    int i = at;
    while (i < sql.length() && part.test(sql.charAt(i))) {
      i++;
    }
    return i;
  }

  private static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  private static boolean startsWord(int c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c >= 0x80;
  }

  private SluiceException unclosed() {
    return SluiceException.badParams(
        "The quote or comment at position " + (at + 1) + " of the SQL is never closed.");
  }
}
