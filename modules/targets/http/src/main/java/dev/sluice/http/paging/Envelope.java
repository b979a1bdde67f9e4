package dev.sluice.http.paging;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the list of rows, or the errors, in the object that an API wraps around them. */
final class Envelope {
  private static final Set<String> ROWS =
      Set.of(
          "items", "data", "results", "records", "rows", "value", "values", "entries", "content",
          "nodes", "edges", "hits");
  private static final Set<String> NOT_ROWS = Set.of("errors", "warnings", "links", "included");
  private static final Set<String> WRAPPERS =
      Set.of("data", "result", "response", "_embedded", "hits", "d");

  private Envelope() {}

  /** The field by which a response says that it failed, whatever its status. */
  static Optional<String> failure(JsonNode body) {
    return body.propertyStream()
        .filter(
            field -> {
              JsonNode value = field.getValue();
              return switch (field.getKey()) {
                case "error", "errors" ->
                    !value.isEmpty()
                        || value.booleanValue()
                        || (value.isTextual() && !value.textValue().isBlank());
                case "ok", "success" -> value.isBoolean() && !value.booleanValue();
                case "status" -> value.asText().equalsIgnoreCase("error");
                case "timed_out" -> value.booleanValue();
                case "_shards" -> value.path("failed").asInt() > 0;
                default -> false;
              };
            })
        .map(Map.Entry::getKey)
        // In the order of the alphabet, the fields that give a reason come first.
        .min(Comparator.naturalOrder());
  }

  /** Empty if the value is a single record. */
  static Optional<JsonNode> list(JsonNode value) {
    if (!value.isObject()) {
      return Optional.of(value).filter(JsonNode::isArray);
    }
    List<String> filled =
        fields(value).filter(name -> value.path(name).path(0).isObject()).toList();
    if (filled.size() > 1) {
      throw SluiceException.badParams(
              "The response has several lists: " + String.join(", ", filled) + ".")
          .hint("Name one with 'select', such as $." + filled.getFirst() + ".");
    }
    // A record's own lists, such as its tags, may be empty or hold plain values.
    boolean record = value.has("id");
    return fields(value)
        .filter(name -> !record && ROWS.contains(name) && value.path(name).isArray())
        .filter(name -> filled.isEmpty() || value.path(name).isEmpty())
        .findFirst()
        .or(() -> filled.stream().findFirst())
        .map(value::path)
        .or(() -> record ? Optional.empty() : wrapped(value).or(() -> emptyList(value)));
  }

  private static Optional<JsonNode> wrapped(JsonNode value) {
    return fields(value)
        .filter(name -> WRAPPERS.contains(name) || value.size() == 1)
        .map(value::path)
        .filter(inner -> inner.isObject() && !inner.isEmpty())
        .findFirst()
        .flatMap(Envelope::list);
  }

  private static Optional<JsonNode> emptyList(JsonNode value) {
    boolean empty =
        value.isEmpty()
            || fields(value)
                .anyMatch(
                    name ->
                        value.path(name).isArray()
                            ? value.path(name).isEmpty()
                            : value.path(name).isNull()
                                && ROWS.contains(name)
                                && !name.equals("value"));
    return empty ? Optional.of(Json.array()) : Optional.empty();
  }

  private static Stream<String> fields(JsonNode value) {
    return value.propertyStream().map(Map.Entry::getKey).filter(name -> !NOT_ROWS.contains(name));
  }
}
