package dev.sluice.policy.sql;

import dev.sluice.core.Classification;
import dev.sluice.core.text.Names;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Gives a statement its effect from its tokens. What it does not understand is risky. */
public final class SqlClassifier {
  private static final Set<String> QUERIES = Set.of("select", "with", "values", "table", "explain");
  private static final Set<String> CHANGES =
      Set.of("insert", "update", "delete", "merge", "replace");
  private static final Set<String> TRANSACTION_CONTROL =
      Set.of("begin", "start", "commit", "end", "rollback", "abort", "savepoint", "release");
  private static final Set<String> PLAIN_OBJECTS =
      Set.of("table", "index", "unique", "view", "sequence", "schema", "type");
  private static final Set<String> CREDENTIAL_CATALOGS =
      Set.of("pg_authid", "pg_shadow", "pg_user_mapping", "pg_user_mappings", "pg_subscription");
  private static final Set<String> READING_PRAGMAS =
      Set.of(
          "table_info",
          "table_xinfo",
          "table_list",
          "index_list",
          "index_info",
          "index_xinfo",
          "foreign_key_list",
          "foreign_key_check",
          "integrity_check",
          "quick_check");

  private SqlClassifier() {}

  public static Classification classify(SqlStatement statement) {
    String verb = statement.verb();
    String shown = verb.toUpperCase(Locale.ROOT);
    if (QUERIES.contains(verb) || CHANGES.contains(verb)) {
      return classifyData(statement);
    }
    if (verb.equals("show")
        || (verb.equals("pragma")
            && statement.tokens().size() > 1
            && READING_PRAGMAS.contains(statement.tokens().get(1).text()))) {
      return Classification.READ;
    }
    if (verb.equals("create")
        && PLAIN_OBJECTS.stream().anyMatch(object -> statement.has(1, object))) {
      return Classification.write("it is a CREATE");
    }
    return Classification.risky("it is a " + Names.abbreviate(shown) + " statement");
  }

  public static boolean controlsTransaction(SqlStatement statement) {
    return TRANSACTION_CONTROL.contains(statement.verb());
  }

  private static Classification classifyData(SqlStatement statement) {
    Classification found = Classification.READ;
    List<Token> tokens = statement.tokens();
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (token.isName() && CREDENTIAL_CATALOGS.contains(token.text())) {
        return Classification.risky(token.text() + " holds credentials");
      }
      if (token.is("for")
          && (statement.has(i + 1, "update")
              || statement.has(i + 1, "share")
              || statement.has(i + 1, "no")
              || statement.has(i + 1, "key"))) {
        found = found.orGraver(Classification.write("it locks rows"));
      } else if (token.is("into") || token.is("insert")) {
        found = found.orGraver(Classification.write("it adds rows"));
      } else if (token.is("merge") && statement.has(i + 1, "into")) {
        found = found.orGraver(Classification.risky("it is a MERGE"));
      } else if ((token.is("update") || token.is("delete"))
          && !statement.has(i - 1, "for")
          && !statement.has(i - 1, "do")
          && !statement.has(i - 1, "key")) {
        String change = token.text().toUpperCase(Locale.ROOT);
        found =
            found.orGraver(
                hasWhere(tokens, i)
                    ? Classification.write("it changes rows with " + change)
                    : Classification.risky("its " + change + " has no WHERE"));
      }
    }
    return found;
  }

  private static boolean hasWhere(List<Token> tokens, int from) {
    int depth = 0;
    for (int i = from; i < tokens.size() && depth >= 0; i++) {
      Token token = tokens.get(i);
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      if (depth == 0 && token.is("where")) {
        return true;
      }
    }
    return false;
  }
}
