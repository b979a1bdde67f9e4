package dev.sluice.sql.actions;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.sql.classify.RowChanges;
import dev.sluice.sql.classify.SqlClassifier;
import dev.sluice.sql.classify.SqlStatement;
import dev.sluice.sql.model.RowChange;
import dev.sluice.sql.model.Sql;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One statement of a write, bound, and taken apart if it changes the rows of one table. */
record Step(SqlStatement statement, Sql sql, Kind kind, Optional<RowChange> change) {
  private static final Set<String> CODE_VERBS = Set.of("call", "do", "execute");

  enum Kind {
    /** A query, or a setting that bears on no row. */
    HARMLESS,
    /** It changes rows, or runs code that may. Its run is watched. */
    ROWS,
    /** It changes the schema, the server or the session. No rows are counted or kept for it. */
    SCHEMA
  }

  static Step of(SqlStatement given, List<JsonNode> params, Access access) {
    Sql sql = access.bind(given, params);
    SqlStatement statement =
        sql.text().equals(given.text()) ? given : access.parse(sql.text()).getFirst();
    Kind kind = kind(statement);
    return new Step(
        statement,
        sql,
        kind,
        kind == Kind.ROWS ? RowChanges.of(statement, sql.params()) : Optional.empty());
  }

  private static Kind kind(SqlStatement statement) {
    if (SqlClassifier.concernsRows(statement)) {
      return SqlClassifier.changesRows(statement) ? Kind.ROWS : Kind.HARMLESS;
    }
    if (statement.has(0, "show")
        || (statement.has(0, "set")
            && statement.mentions().names().stream()
                .anyMatch(name -> name.matches("constraints|\\w+_timeout")))) {
      return Kind.HARMLESS;
    }
    return CODE_VERBS.contains(statement.verb()) ? Kind.ROWS : Kind.SCHEMA;
  }

  /** The same statement, of other rows. */
  Step with(RowChange.Overwrite other) {
    return new Step(statement, other.statement().sql(), kind, Optional.of(other));
  }

  /** Its parts as a preview may query them, which takes no locks. */
  Optional<RowChange> readable() {
    return change.isPresent() && statement.tokens().stream().anyMatch(token -> token.is("for"))
        ? RowChanges.withoutLocks(statement, sql.params())
        : change;
  }

  boolean hasSubquery() {
    return statement.tokens().stream().anyMatch(token -> token.is("select") || token.is("table"));
  }

  Step withoutCalls() {
    return new Step(statement, sql, kind, change.map(RowChange::withoutCalls));
  }

  /** Drivers also report rows that were only read, and some repeat their last count after DDL. */
  boolean counts() {
    return SqlClassifier.changesRows(statement);
  }

  /** Whether it may update or delete rows. */
  boolean overwrites() {
    return change
        .map(parts -> !(parts instanceof RowChange.Insert insert) || insert.overwrites())
        .orElseGet(
            () ->
                kind == Kind.ROWS
                    && (!statement.verb().equals("insert")
                        || statement.tokens().stream()
                            .anyMatch(token -> token.isIn(Set.of("update", "delete", "replace")))));
  }
}
