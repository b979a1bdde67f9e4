package dev.sluice.policy.sql;

/**
 * One piece of SQL, comments aside.
 *
 * @param text a word in lower case, a quoted name without its quotes, or else the source text
 */
public record Token(Type type, String text, int start, int end) {
  public enum Type {
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    SYMBOL
  }

  /** Whether it is this keyword or punctuation. */
  public boolean is(String wordOrSymbol) {
    return (type == Type.WORD || type == Type.SYMBOL) && text.equals(wordOrSymbol);
  }

  public boolean isName() {
    return type == Type.WORD || type == Type.QUOTED_NAME;
  }
}
