package dev.sluice.sql.dialect.mysql.migration;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.sql.engine.Queries;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.migration.Words.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A table as the catalog has it.
 *
 * @param sql its name in SQL
 * @param flexible whether columns can come and go without a rebuild
 * @param columns by their names in lower case
 * @param indexes their names in lower case
 * @param indexed the columns that are in any index
 * @param inWideKeys those in the primary key, or in an index beside other columns
 */
record StoredTable(
    String schema,
    String name,
    String label,
    String sql,
    long rows,
    long bytes,
    boolean innodb,
    boolean flexible,
    Map<String, Column> columns,
    Set<String> indexes,
    Set<String> indexed,
    Set<String> inWideKeys) {

  /** {@code width} is the most bytes that one of its characters takes. */
  record Column(
      String name,
      String type,
      boolean nullable,
      int width,
      boolean numbered,
      boolean ownCollation) {}

  static Optional<StoredTable> find(Session session, Queries queries, Name name) {
    List<String> asked = List.of(requireNonNullElse(name.schema(), ""), name.name());
    return queries.ask(session, "table", asked).stream()
        .findFirst()
        .map(table -> read(session, queries, name, table));
  }

  private static StoredTable read(Session session, Queries queries, Name name, ArrayNode table) {
    List<String> id = List.of(table.get(0).asText(), table.get(1).asText());
    var columns = new HashMap<String, Column>();
    for (ArrayNode row : queries.ask(session, "columns", id)) {
      columns.put(
          fold(row.get(0).asText()),
          new Column(
              row.get(0).asText(),
              row.get(1).asText(),
              row.get(2).asBoolean(),
              row.get(3).asInt(1),
              row.get(4).asBoolean(),
              row.hasNonNull(5) && !row.get(5).equals(table.get(6))));
    }
    var indexes = new HashMap<String, List<String>>();
    boolean fullText = false;
    for (ArrayNode row : queries.ask(session, "indexes", id)) {
      indexes
          .computeIfAbsent(fold(row.get(0).asText()), _ -> new ArrayList<>())
          .add(row.get(1).asText());
      fullText |= row.get(2).asBoolean();
    }
    return new StoredTable(
        id.getFirst(),
        id.getLast(),
        name.toString(),
        name.written(),
        table.get(2).asLong(),
        table.get(3).asLong(),
        table.get(4).asBoolean(),
        !fullText && !table.get(5).asBoolean(),
        columns,
        new HashSet<>(indexes.keySet()),
        indexes.values().stream().flatMap(List::stream).collect(toSet()),
        indexes.entrySet().stream()
            .filter(index -> index.getKey().equals("primary") || index.getValue().size() > 1)
            .flatMap(index -> index.getValue().stream())
            .collect(toSet()));
  }

  static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  String label(Object column) {
    return label + "." + column;
  }
}
