package dev.sluice.shell.render;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Json;
import dev.sluice.core.text.Csv;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Named columns and rows of values, found in a result. */
public record Grid(List<String> names, List<List<JsonNode>> rows) {
  /** The rows of a query. */
  public static Optional<Grid> ofRows(JsonNode result) {
    if (!result.path("columns").isArray() || !result.path("rows").isArray()) {
      return Optional.empty();
    }
    return Optional.of(
        new Grid(
            result
                .path("columns")
                .valueStream()
                .map(column -> column.isObject() ? column.path("name").asText() : column.asText())
                .toList(),
            result.path("rows").valueStream().map(row -> row.valueStream().toList()).toList()));
  }

  /** A list of objects, with a column for each field that any of them has. */
  public static Optional<Grid> ofObjects(JsonNode list) {
    if (!list.isArray() || list.isEmpty() || !list.valueStream().allMatch(JsonNode::isObject)) {
      return Optional.empty();
    }
    var names = new LinkedHashSet<String>();
    list.forEach(object -> object.fieldNames().forEachRemaining(names::add));
    return Optional.of(
        new Grid(
            List.copyOf(names),
            list.valueStream().map(object -> names.stream().map(object::path).toList()).toList()));
  }

  /** A result's main table or, where it has none, the result as one row. */
  public static Grid of(JsonNode result) {
    return ofRows(result)
        .or(() -> result.valueStream().flatMap(field -> ofObjects(field).stream()).findFirst())
        .orElseGet(() -> ofObjects(Json.array().add(result)).orElseThrow());
  }

  public Stream<String> csvLines() {
    return Stream.concat(
        Stream.of(Csv.record(Json.strings(names))), rows.stream().map(Csv::record));
  }
}
