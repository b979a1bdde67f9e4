package dev.sluice.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Draws rows, and rows before and after a change as one table with the changed cells marked. */
final class RowTables {
  private RowTables() {}

  /** If the object holds rows, removes the fields that the table then shows. */
  static Optional<Block> takeFrom(ObjectNode json) {
    if (isGrid(json.path("columns"), json.path("rows"))) {
      return Optional.of(grid(json.remove("columns"), json.remove("rows")));
    }
    JsonNode before = json.path("before");
    JsonNode after = json.path("after");
    if (isObjects(before) && isObjects(after) && before.size() + after.size() > 0) {
      json.remove(List.of("before", "after"));
      return Optional.of(changed(before, after));
    }
    return Optional.empty();
  }

  private static boolean isGrid(JsonNode columns, JsonNode rows) {
    return columns.isArray()
        && columns.valueStream().allMatch(column -> column.has("name"))
        && rows.isArray()
        && rows.valueStream().allMatch(row -> row.isArray() && row.size() == columns.size());
  }

  private static boolean isObjects(JsonNode rows) {
    return rows.isMissingNode()
        || (rows.isArray() && rows.valueStream().allMatch(JsonNode::isObject));
  }

  private static Block grid(JsonNode columns, JsonNode rows) {
    List<String> names = columns.valueStream().map(column -> column.path("name").asText()).toList();
    return Block.Table.of(
        rows,
        "No rows.",
        row ->
            IntStream.range(0, names.size())
                .mapToObj(i -> Cell.data(names.get(i), row.get(i)))
                .toList());
  }

  /** Rows are paired by position. One with no partner is inserted or deleted. */
  private static Block changed(JsonNode before, JsonNode after) {
    List<String> columns =
        Stream.concat(before.valueStream(), after.valueStream())
            .flatMap(JsonNode::propertyStream)
            .map(Map.Entry::getKey)
            .distinct()
            .toList();
    var rows = new ArrayList<Block.Table.Row>();
    for (int i = 0; i < Math.max(before.size(), after.size()); i++) {
      JsonNode old = before.path(i);
      JsonNode now = after.path(i);
      rows.add(new Block.Table.Row(columns.stream().map(name -> cell(name, old, now)).toList()));
    }
    return new Block.Table(columns, rows, "");
  }

  private static Cell cell(String column, JsonNode oldRow, JsonNode newRow) {
    Cell old = Cell.data(column, oldRow.path(column));
    Cell now = Cell.data(column, newRow.path(column));
    if (!oldRow.has(column)) {
      return newRow.has(column) ? now.styled(now.style() + " inserted") : Cell.text(column, "");
    }
    if (!newRow.has(column)) {
      return newRow.isMissingNode() ? old.styled(old.style() + " deleted") : old;
    }
    return old.equals(now) ? now : now.replacing(old);
  }
}
