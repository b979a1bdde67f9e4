package dev.sluice.sql.model;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A statement that changes one table, taken apart so that queries can find its rows. */
public sealed interface RowChange {
  TableName table();

  /** What it sets in rows that exist. */
  List<Assignment> assignments();

  /** Whether its text names its rows: it lists new ones, or gives values that may be a key. */
  default boolean mayBeNarrow() {
    return switch (this) {
      case Overwrite overwrite -> !overwrite.pinned().isEmpty();
      case Insert insert -> insert.query() == null && !insert.overwrites();
    };
  }

  /** The values that it gives, as far as a query could tell them. */
  default Stream<Fragment> expressions() {
    return assignments().stream().map(Assignment::value).filter(Objects::nonNull);
  }

  /**
   * The same change, where no query may evaluate a value that has brackets, since that may call a
   * function.
   */
  RowChange withoutCalls();

  private static @Nullable Fragment unlessCall(@Nullable Fragment value) {
    return value == null || value.plain().contains("(") ? null : value;
  }

  private static List<Assignment> withoutCalls(List<Assignment> assignments) {
    return assignments.stream()
        .map(each -> new Assignment(each.column(), unlessCall(each.value())))
        .toList();
  }

  /** {@code value} is null where no query could tell it beforehand, as for DEFAULT. */
  record Assignment(String column, @Nullable Fragment value) {}

  /** How a statement picks its rows. */
  enum Picking {
    /** By what each row itself holds. */
    BY_ROW,
    /** Also by other rows, by a function or by a LIMIT. */
    BY_QUERY,
    /** So that the same data may give other rows each time. */
    AT_RANDOM
  }

  /** What an INSERT does with a row whose key is taken. */
  enum OnConflict {
    FAIL,
    SKIP,
    UPDATE,
    REPLACE
  }

  /**
   * An UPDATE or, with no assignments, a DELETE.
   *
   * @param alias what its columns are qualified by
   * @param with its WITH clause
   * @param source the table and all that it is joined with, as they would follow FROM
   * @param head all that precedes its WHERE
   * @param ending its ORDER BY and LIMIT
   * @param tail all that follows its condition
   * @param pinned columns in which every row that it picks has one given value
   */
  record Overwrite(
      TableName table,
      String alias,
      List<Assignment> assignments,
      Fragment with,
      Fragment source,
      boolean joined,
      Fragment head,
      Fragment condition,
      Fragment ending,
      Fragment tail,
      Picking picking,
      List<String> pinned)
      implements RowChange {
    public boolean deletes() {
      return assignments.isEmpty();
    }

    /** A query for these expressions over the rows that it would touch. */
    public Fragment select(Fragment expressions) {
      return with.between("", " ")
          .then("select ")
          .then(expressions)
          .then(" from ")
          .then(source)
          .then(condition.between(" where ", ""))
          .then(ending.between(" ", ""));
    }

    @Override
    public RowChange withoutCalls() {
      return new Overwrite(
          table,
          alias,
          RowChange.withoutCalls(assignments),
          with,
          source,
          joined,
          head,
          condition,
          ending,
          tail,
          picking,
          pinned);
    }

    public Fragment statement() {
      return head.then(condition.between(" where ", "")).then(tail.between(" ", ""));
    }

    /** The same change, of only those of its rows for which {@code test} holds. */
    public Overwrite narrowed(String test) {
      return where(condition.between("(", ") and ").then(test));
    }

    public Overwrite where(Fragment other) {
      return new Overwrite(
          table,
          alias,
          assignments,
          with,
          source,
          joined,
          head,
          other,
          ending,
          tail,
          picking,
          List.of());
    }
  }

  /**
   * An INSERT, which takes its rows from {@code values} or else from {@code query}.
   *
   * @param columns those that it names, if any
   * @param values each is null where no query could tell it beforehand
   * @param conflictColumns those of the one key whose conflicts it handles, if it names one
   * @param head the statement up to the end of the columns that it returns, or all of it
   * @param tail the rest
   * @param returns whether it returns rows
   */
  record Insert(
      TableName table,
      List<String> columns,
      List<List<@Nullable Fragment>> values,
      @Nullable Fragment query,
      OnConflict onConflict,
      List<String> conflictColumns,
      List<Assignment> assignments,
      Fragment head,
      Fragment tail,
      boolean returns)
      implements RowChange {
    /** Its assignments are never evaluated. */
    @Override
    public Stream<Fragment> expressions() {
      return values.stream().flatMap(List::stream).filter(Objects::nonNull);
    }

    @Override
    public RowChange withoutCalls() {
      return new Insert(
          table,
          columns,
          values.stream()
              .map(row -> row.stream().<@Nullable Fragment>map(RowChange::unlessCall).toList())
              .toList(),
          query,
          onConflict,
          conflictColumns,
          assignments,
          head,
          tail,
          returns);
    }

    /** Whether it may change rows that exist. */
    public boolean overwrites() {
      return onConflict == OnConflict.UPDATE || onConflict == OnConflict.REPLACE;
    }
  }
}
