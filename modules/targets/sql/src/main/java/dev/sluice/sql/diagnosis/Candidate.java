package dev.sluice.sql.diagnosis;

import dev.sluice.sql.engine.Session;
import dev.sluice.sql.model.SqlWriter;
import dev.sluice.sql.model.Table;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** An index that might help. Its {@code keys} are SQL: columns, or expressions in brackets. */
public record Candidate(Table table, List<String> keys) {
  private static final int MAX_NAME = 60;

  String sql(Session session) {
    String name =
        (table.name() + "_" + String.join("_", keys))
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", "_")
            .replaceAll("^[_0-9]+|_$", "");
    // Names that were cut, or that lost letters, must still differ.
    boolean whole =
        name.length() < MAX_NAME - 4 && (table.name() + keys).chars().allMatch(c -> c < 128);
    String unique =
        whole
            ? name + "_idx"
            : "idx_"
                + name.substring(0, Math.min(name.length(), MAX_NAME - 13))
                + "_"
                + Integer.toHexString((table.name() + keys).hashCode());
    return session
        .driver()
        .diagnostics()
        .createIndex(unique, quotedTable(session.engine().writer()), String.join(", ", keys));
  }

  public String quotedTable(SqlWriter writer) {
    return quoted(table, writer);
  }

  static String quoted(Table table, SqlWriter writer) {
    return (table.schema() == null ? "" : writer.quote(table.schema()) + ".")
        + writer.quote(table.name());
  }

  boolean beginsLike(Candidate other) {
    return table.equals(other.table) && keys.getFirst().equals(other.keys.getFirst());
  }

  /** Whether one of the table's indexes begins with these keys. */
  boolean exists() {
    String wanted = bare(String.join(",", keys)) + ",";
    Stream<String> usable =
        table.indexes().stream()
            .filter(index -> index.flaw() == null)
            .map(Table.Index::on)
            .filter(on -> on.startsWith("(") && !on.contains(" WHERE "));
    return Stream.concat(Stream.of(String.join(",", table.primaryKey())), usable)
        .anyMatch(index -> (bare(index) + ",").startsWith(wanted));
  }

  private static String bare(String keys) {
    return keys.toLowerCase(Locale.ROOT).replaceAll(" (asc|desc)\\b|[\\s\"`()]", "");
  }
}
