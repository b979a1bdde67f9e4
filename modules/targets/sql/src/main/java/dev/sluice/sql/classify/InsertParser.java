package dev.sluice.sql.classify;

import dev.sluice.sql.model.Fragment;
import dev.sluice.sql.model.RowChange;
import dev.sluice.sql.model.RowChange.Assignment;
import dev.sluice.sql.model.RowChange.OnConflict;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes an INSERT or REPLACE apart. */
record InsertParser(SqlStatement statement, Clauses clauses) {
  /**
   * @param start where its WITH clause or else its verb stands
   * @param returned where the columns end that an enclosing query returns, or the statement's end
   */
  @Nullable RowChange parse(int start, int verb, int returned) {
    int end = statement.find(Set.of(), verb);
    int at = verb + 1;
    OnConflict onConflict = statement.has(verb, "replace") ? OnConflict.REPLACE : OnConflict.FAIL;
    for (; statement.at(at).isIn(Clauses.MODIFIERS) || statement.has(at - 1, "or"); at++) {
      onConflict =
          statement.has(at, "ignore")
              ? OnConflict.SKIP
              : statement.has(at, "replace") ? OnConflict.REPLACE : onConflict;
    }
    int name = statement.has(at, "into") ? at + 1 : at;
    at = clauses.afterName(name) + (statement.has(clauses.afterName(name), "as") ? 2 : 0);
    var columns = new ArrayList<String>();
    if (statement.has(at, "(") && !statement.at(at + 1).isIn(Clauses.QUERIES)) {
      if (!clauses.names(at, columns)) {
        return null;
      }
      at = statement.closing(at) + 1;
    }
    at += statement.has(at, "overriding") ? 3 : 0;
    int returning = statement.find(Clauses.RETURNING, at);
    int conflict = Math.min(conflictClause(at, end), returning);
    var values = new ArrayList<List<@Nullable Fragment>>();
    Fragment query = null;
    if (clauses.follow(at, "default", "values")) {
      values.add(List.of());
    } else if (statement.has(at, "set")) {
      var given = new ArrayList<Assignment>();
      var _ = clauses.assignments(at, Token.NONE, given);
      given.forEach(assignment -> columns.add(assignment.column()));
      values.add(given.stream().<@Nullable Fragment>map(Assignment::value).toList());
    } else if (!(statement.at(at).isIn(Set.of("values", "value"))
        && start == verb
        && rows(at, conflict, values))) {
      if (!statement.at(at).isIn(Clauses.QUERIES) && !statement.has(at, "(")) {
        return null;
      }
      values.clear();
      query = clauses.fragment(start, verb).between("", " ").then(clauses.fragment(at, conflict));
    }
    var conflictColumns = new ArrayList<String>();
    var assignments = new ArrayList<Assignment>();
    if (conflict < returning) {
      if (statement.has(conflict + 2, "(") && !clauses.names(conflict + 2, conflictColumns)) {
        conflictColumns.clear();
      }
      int update = statement.find(Set.of("update"), conflict);
      onConflict = update < returning ? OnConflict.UPDATE : OnConflict.SKIP;
      if (conflictClause(conflict + 1, end) < end
          || (update < returning
              && clauses.assignments(
                      statement.has(update + 1, "set") ? update + 1 : update,
                      Token.NONE,
                      assignments)
                  < 0)) {
        return null;
      }
    }
    return statement.at(name).isName()
        ? new RowChange.Insert(
            clauses.table(name),
            columns,
            values,
            query,
            onConflict,
            conflictColumns,
            assignments,
            clauses.fragment(0, returned),
            clauses.fragment(returned, statement.size()),
            returning < end || returned < statement.size())
        : null;
  }

  /** Collects the rows after VALUES, and tells whether nothing else stands before {@code end}. */
  private boolean rows(int values, int end, List<List<@Nullable Fragment>> rows) {
    int at = values;
    do {
      int open = statement.has(at + 1, "row") ? at + 2 : at + 1;
      if (!statement.has(open, "(")) {
        return false;
      }
      rows.add(clauses.list(open));
      at = statement.closing(open) + 1;
    } while (statement.has(at, ","));
    return at == end || statement.has(at, "as");
  }

  private int conflictClause(int from, int end) {
    int on = statement.find(Set.of("on"), from);
    while (on < end && !statement.has(on + 1, "conflict") && !statement.has(on + 1, "duplicate")) {
      on = statement.find(Set.of("on"), on + 1);
    }
    return on;
  }
}
