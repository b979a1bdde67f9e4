package dev.sluice.sql.dialect.postgres.migration;

import dev.sluice.sql.migration.Words.Name;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table, view or index as the catalog has it.
 *
 * @param oid 0 for one that an earlier statement of the call makes
 * @param sql its name in SQL
 * @param label its name for people
 * @param schema its schema in SQL with a dot, or nothing if the plain name finds it
 * @param kind as pg_class.relkind
 * @param parent in SQL, the table that it is an index, partition or child of
 * @param rows an estimate, without those of its partitions
 */
record Relation(
    long oid,
    String sql,
    String label,
    String schema,
    String name,
    char kind,
    @Nullable String parent,
    long rows,
    long bytes,
    boolean unlogged,
    boolean rowSecurity,
    boolean owned,
    boolean defaultPartition) {

  /** {@code stored} is false once a statement of the call has added, renamed or retyped it. */
  record Column(String name, int number, String type, boolean notNull, boolean stored) {
    Column withNotNull(boolean required) {
      return new Column(name, number, type, required, stored);
    }
  }

  /**
   * A constraint of a table.
   *
   * @param kind as pg_constraint.contype
   * @param other in SQL, the table at the other end of a foreign key
   * @param condition that of a check, if it could be read
   */
  record Constraint(
      String name,
      char kind,
      boolean valid,
      List<String> columns,
      @Nullable String other,
      List<String> otherColumns,
      @Nullable String condition) {
    /** One that involves no other table. */
    static Constraint own(
        String name, char kind, boolean valid, List<String> columns, @Nullable String condition) {
      return new Constraint(name, kind, valid, columns, null, List.of(), condition);
    }

    Constraint renamed(String to) {
      return new Constraint(to, kind, valid, columns, other, otherColumns, condition);
    }

    Constraint validated() {
      return new Constraint(name, kind, true, columns, other, otherColumns, condition);
    }
  }

  static Relation planned(Name name, char kind, @Nullable String parent) {
    return new Relation(
        0,
        name.written(),
        name.toString(),
        name.schema() == null ? "" : Relations.quote(name.schema()) + ".",
        name.name(),
        kind,
        parent,
        0,
        0,
        false,
        false,
        true,
        false);
  }

  boolean isNew() {
    return oid == 0;
  }

  boolean isPartitioned() {
    return kind == 'p' || kind == 'I';
  }

  boolean isIndex() {
    return kind == 'i' || kind == 'I';
  }

  String label(String column) {
    return label + "." + column;
  }
}
