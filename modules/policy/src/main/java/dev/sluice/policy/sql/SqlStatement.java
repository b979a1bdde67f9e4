package dev.sluice.policy.sql;

import dev.sluice.core.SluiceException;
import dev.sluice.core.db.DbEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** One statement of a script: its text, without the closing semicolon, and its tokens. */
public record SqlStatement(String text, List<Token> tokens) {

  /** Splits a script where the server would, leaving out empty statements. */
  public static List<SqlStatement> split(String sql, DbEngine engine) {
    List<Token> tokens = SqlLexer.tokens(sql, engine);
    var statements = new ArrayList<SqlStatement>();
    int first = 0;
    int textStart = 0;
    int depth = 0;
    for (int i = 0; i <= tokens.size(); i++) {
      if (i == tokens.size() || (tokens.get(i).is(";") && depth <= 0)) {
        if (i > first) {
          statements.add(
              new SqlStatement(
                  sql.substring(textStart, tokens.get(i - 1).end()), tokens.subList(first, i)));
        }
        textStart = i < tokens.size() ? tokens.get(i).end() : sql.length();
        first = i + 1;
        depth = 0;
      } else if (tokens.get(first).is("create")) {
        depth += bodyNesting(tokens.subList(first, tokens.size()), i - first, depth);
      }
    }
    if (statements.isEmpty()) {
      throw SluiceException.badParams("The SQL holds no statement.");
    }
    return statements;
  }

  /** The body of a trigger or of BEGIN ATOMIC holds semicolons that end nothing. */
  private static int bodyNesting(List<Token> tokens, int at, int depth) {
    Token token = tokens.get(at);
    if (depth > 0) {
      return token.is("end") && (tokens.get(at - 1).is(";") || tokens.get(at - 1).is("atomic"))
          ? -1
          : 0;
    }
    boolean opens =
        token.is("begin")
            && at + 1 < tokens.size()
            && (tokens.get(at + 1).is("atomic")
                || tokens.get(1).is("trigger")
                || (at > 2 && tokens.get(2).is("trigger")));
    return opens ? 1 : 0;
  }

  /** Whether the token at {@code index} exists and is this keyword or punctuation. */
  public boolean has(int index, String wordOrSymbol) {
    return index >= 0 && index < tokens.size() && tokens.get(index).is(wordOrSymbol);
  }

  /** The first keyword. */
  public String verb() {
    return tokens.stream().filter(token -> !token.is("(")).findFirst().map(Token::text).orElse("");
  }

  /** The names that are called like functions, for the catalog to judge. */
  public Set<String> calledNames() {
    var names = new TreeSet<String>();
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.get(i).isName() && has(i + 1, "(")) {
        names.add(tokens.get(i).text());
      }
    }
    return names;
  }
}
