package dev.sluice.sql.change;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.model.RowChange;
import dev.sluice.sql.model.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The tables that one call has asked the catalog about. A dialect's {@code shape} rows are, by
 * their first value:
 *
 * <ul>
 *   <li>{@code table}: schema unless the plain name finds it, name, label, why it is indirect,
 *       facts, the largest statement
 *   <li>{@code column}, in order: name, type, filling, whether it can be null, whether it is
 *       indexed, whether an INSERT must name it
 *   <li>{@code key}: name, column, whether it is the primary key
 *   <li>{@code index}: name and column of one that is not unique, where a foreign key can refer to
 *       that
 *   <li>{@code trigger}: name, events, code, or null if that cannot be read or calls a stored
 *       function that may write
 * </ul>
 *
 * Its {@code references} rows are: the key's name, the child's schema, table and column, the column
 * referred to, and the rules on delete and on update.
 */
public final class Shapes {
  private final Map<TableName, Shape> shapes = new HashMap<>();
  private final Map<TableName, List<Shape.Reference>> references = new HashMap<>();

  Shape of(Session session, TableName table) {
    return shapes.computeIfAbsent(
        table, _ -> assemble(table, session.driver().changes().shape(session, table).get()));
  }

  /** Asks about a table, where possible in one round trip with the session's next question. */
  public Supplier<Shape> expect(Session session, TableName table) {
    Supplier<List<ArrayNode>> rows = session.driver().changes().shape(session, table);
    return () -> shapes.computeIfAbsent(table, _ -> assemble(table, rows.get()));
  }

  /**
   * Whether reading for a change locks at most the one row that it names: it adds listed rows, or
   * picks its row by a key and cannot cascade.
   */
  public boolean isNarrow(Session session, Shape shape, RowChange change) {
    return switch (change) {
      case RowChange.Insert _ -> change.mayBeNarrow();
      case RowChange.Overwrite overwrite ->
          shape.isKey(overwrite.pinned())
              && (!(overwrite.deletes() || setsIndexed(shape, overwrite))
                  || references(session, shape.layout()).isEmpty());
    };
  }

  private static boolean setsIndexed(Shape shape, RowChange change) {
    return change.assignments().stream()
        .anyMatch(each -> shape.indexed().contains(shape.layout().place(each.column())));
  }

  /** The foreign keys to a table that change their own rows. */
  List<Shape.Reference> references(Session session, Layout layout) {
    return references.computeIfAbsent(
        layout.table(),
        table ->
            grouped(
                    session.driver().changes().references(session, table),
                    row -> List.of(row.get(0), row.get(1), row.get(2)))
                .stream()
                .map(
                    key ->
                        new Shape.Reference(
                            new TableName(
                                key.getFirst().get(1).textValue(), key.getFirst().get(2).asText()),
                            texts(key, 3),
                            texts(key, 4),
                            rule(key.getFirst().get(5)),
                            rule(key.getFirst().get(6))))
                .filter(
                    key ->
                        key.onDelete() != Shape.Rule.NOTHING
                            || key.onUpdate() != Shape.Rule.NOTHING)
                .toList());
  }

  /** After a statement that may have changed the schema. */
  public void forget() {
    shapes.clear();
    references.clear();
  }

  private static Shape assemble(TableName asked, List<ArrayNode> rows) {
    if (kind(rows, "table").isEmpty()) {
      return Shape.unknown(asked);
    }
    ArrayNode table = kind(rows, "table").getFirst();
    List<ArrayNode> columns = kind(rows, "column");
    List<String> nullable =
        texts(columns.stream().filter(column -> isSet(column.get(4))).toList(), 1);
    List<List<String>> keys =
        grouped(kind(rows, "key"), row -> row.get(1)).stream()
            .sorted(comparing(key -> !isSet(key.getFirst().get(3))))
            .map(key -> texts(key, 2))
            .filter(texts(columns, 1)::containsAll)
            .toList();
    List<String> key =
        keys.stream()
            .filter(names -> Collections.disjoint(names, nullable))
            .findFirst()
            .orElse(List.of());
    var layout =
        new Layout(
            new TableName(table.get(1).textValue(), table.get(2).asText()),
            table.get(3).asText(),
            columns.stream()
                .map(
                    row ->
                        new Layout.Column(
                            row.get(1).asText(),
                            row.get(2).asText(),
                            Layout.Filling.valueOf(upper(row.get(3)))))
                .sorted(
                    Comparator.comparingInt(
                        column ->
                            key.contains(column.name()) ? key.indexOf(column.name()) : key.size()))
                .toList(),
            key.size());
    var indexed =
        new ArrayList<>(texts(columns.stream().filter(column -> isSet(column.get(5))).toList(), 1));
    Stream.of("key", "index").forEach(kind -> indexed.addAll(texts(kind(rows, kind), 2)));
    return new Shape(
        layout,
        texts(columns.stream().filter(column -> !isSet(column.get(6))).toList(), 1),
        keys.stream().map(layout::places).toList(),
        indexed.stream().map(layout::place).filter(place -> place >= 0).collect(toSet()),
        kind(rows, "trigger").stream()
            .map(
                row ->
                    new Shape.Trigger(
                        row.get(1).asText(),
                        layout.label(),
                        facts(row.get(2)),
                        row.get(3).isNull()
                            || Shape.Trigger.WRITING.matcher(row.get(3).asText()).find()))
            .distinct()
            .toList(),
        facts(table.get(5)),
        table.get(4).isNull() ? null : layout.label() + " " + table.get(4).asText(),
        table.get(6).asLong(Long.MAX_VALUE));
  }

  private static Shape.Rule rule(JsonNode rule) {
    return upper(rule).equals("CASCADE")
        ? Shape.Rule.CASCADE
        : upper(rule).startsWith("SET") ? Shape.Rule.RESET : Shape.Rule.NOTHING;
  }

  private static Set<Shape.Fact> facts(JsonNode words) {
    List<String> given = List.of(upper(words).split("\\W+"));
    return Stream.of(Shape.Fact.values())
        .filter(fact -> given.contains(fact.name()))
        .collect(toSet());
  }

  private static boolean isSet(JsonNode flag) {
    return flag.asBoolean() || flag.asText().equals("1") || upper(flag).equals("TRUE");
  }

  private static String upper(JsonNode word) {
    return word.asText().toUpperCase(Locale.ROOT);
  }

  private static List<ArrayNode> kind(List<ArrayNode> rows, String kind) {
    return rows.stream().filter(row -> row.get(0).asText().equals(kind)).toList();
  }

  private static Collection<List<ArrayNode>> grouped(
      List<ArrayNode> rows, Function<ArrayNode, Object> by) {
    return rows.stream().collect(groupingBy(by, LinkedHashMap::new, toList())).values();
  }

  private static List<String> texts(List<ArrayNode> rows, int index) {
    return rows.stream().map(row -> row.get(index).asText()).toList();
  }
}
