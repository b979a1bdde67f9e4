package dev.sluice.sql.dialect.duckdb;

import static java.util.Comparator.comparingInt;

import dev.sluice.sql.classify.SqlStatement;
import java.util.List;

/**
 * Text in place of a statement's tokens from {@code first} up to {@code end}, which may be none.
 */
record Edit(int first, int end, String text) {
  /** The edits must not overlap. Insertions at one place keep their order. */
  static String applyAll(List<Edit> edits, SqlStatement statement) {
    var edited = new StringBuilder();
    int copied = 0;
    for (Edit edit :
        edits.stream().sorted(comparingInt(Edit::first).thenComparingInt(Edit::end)).toList()) {
      int start =
          edit.first < statement.size()
              ? statement.offsetOf(edit.first)
              : statement.text().length();
      edited.append(statement.text(), copied, start).append(edit.text);
      copied = edit.first == edit.end ? start : endOf(edit.end - 1, statement);
    }
    return edited.append(statement.text().substring(copied)).toString();
  }

  private static int endOf(int token, SqlStatement statement) {
    return statement.offsetOf(token) + statement.at(token).end() - statement.at(token).start();
  }
}
