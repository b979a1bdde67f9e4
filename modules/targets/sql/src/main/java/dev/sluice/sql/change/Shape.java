package dev.sluice.sql.change;

import dev.sluice.sql.model.TableName;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog says of a table that bears on changing it.
 *
 * @param order its columns as an INSERT that names none fills them
 * @param uniqueKeys the places of the columns of each
 * @param indexed the places of the columns that a foreign key could refer to
 * @param indirect why its rows are not stored as a statement gives them, as for a view; else null
 * @param maxRowWeight the most that the server takes in one statement
 */
public record Shape(
    Layout layout,
    List<String> order,
    List<List<Integer>> uniqueKeys,
    Set<Integer> indexed,
    List<Trigger> triggers,
    Set<Fact> facts,
    @Nullable String indirect,
    long maxRowWeight) {
  /** What the login may do with a table, and what it cannot see of it. */
  public enum Fact {
    SELECT,
    INSERT,
    UPDATE,
    DELETE,
    /** It may lock rows that it reads. */
    LOCK,
    /** Other tables may have foreign keys to it that the catalog leaves out. */
    UNSEEN_REFERENCES,
    /** The same, but only for tables of other databases. */
    UNSEEN_DATABASES,
    UNSEEN_TRIGGERS,
    /** Policies, which may call functions, decide which rows it sees. */
    ROW_SECURITY,

    /** The server is set not to count changed rows. */
    UNCOUNTED
  }

  /**
   * {@code writes} says whether its code may change other rows. It only warns; the run is watched
   * in any case.
   */
  public record Trigger(String name, String table, Set<Fact> events, boolean writes) {
    static final Pattern WRITING =
        Pattern.compile(
            "(?i)\\b(insert\\s+(\\w+\\s+){0,2}into|replace\\s+into|merge\\s+into|delete\\s+from"
                + "|update\\s+(?!on\\b|of\\b)(\\S+\\s+){1,4}set|truncate|execute|call)\\b");
  }

  /** What a foreign key does to its rows when the row that they refer to changes. */
  enum Rule {
    NOTHING,
    CASCADE,
    /** It sets them to null or to their default. */
    RESET
  }

  /** A foreign key of {@code child} to this table. */
  record Reference(
      TableName child,
      List<String> childColumns,
      List<String> columns,
      Rule onDelete,
      Rule onUpdate) {
    Rule on(boolean deleting) {
      return deleting ? onDelete : onUpdate;
    }
  }

  /** A table that the catalog does not describe. */
  static Shape unknown(TableName table) {
    return new Shape(
        new Layout(table, table.toString(), List.of(), 0),
        List.of(),
        List.of(),
        Set.of(),
        List.of(),
        Set.of(),
        "Sluice cannot see how " + table + " is made",
        0);
  }

  /** A column's name as the catalog has it. */
  public String spelling(String column) {
    return lacks(column) ? column : layout.columns().get(layout.place(column)).name();
  }

  public boolean lacks(String column) {
    return layout.place(column) < 0;
  }

  /** Whether no two rows have the same values in these columns. */
  boolean isKey(List<String> columns) {
    return uniqueKeys.stream().anyMatch(layout.places(columns)::containsAll);
  }

  public String label() {
    return layout.label();
  }

  boolean has(Fact fact) {
    return facts.contains(fact);
  }

  /** Why its rows cannot be kept and put back by a statement of this kind, or null. */
  @Nullable String obstacle(Fact restoring) {
    if (indirect != null) {
      return indirect;
    }
    if (!has(Fact.SELECT)) {
      return "this login may not read " + label();
    }
    if (layout.keyLength() == 0) {
      return label() + " has no primary key";
    }
    return has(restoring) && has(Fact.LOCK)
        ? null
        : "this login could not put the rows of " + label() + " back";
  }
}
