package dev.sluice.policy.mask;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Walks JSON and masks each value by the name of its field or column. What is clean is not copied.
 */
final class TreeMasker {
  private static final int MAX_REMEMBERED = 4096;
  private static final int MAX_REMEMBERED_LENGTH = 100;

  /** Masks a text or a number. Like the private methods here, it gives null for "unchanged". */
  interface ScalarMasker {
    @Nullable JsonNode mask(JsonNode scalar);
  }

  /** Makes the masker for a column, whose cells are empty unless the whole column is at hand. */
  interface ColumnMasker {
    ScalarMasker among(Supplier<List<JsonNode>> cells);
  }

  /** What is shown for a field's name, and how its values are masked. */
  record Field(String shownName, ScalarMasker values, ColumnMasker column) {
    Field(String shownName, ColumnMasker column) {
      this(shownName, column.among(List::of), column);
    }
  }

  private interface ElementMasker {
    @Nullable JsonNode mask(int index, JsonNode element);
  }

  private final Function<String, Field> rules;

  /** Field and column names repeat, so each is examined once. */
  private final Map<String, Field> fields = new ConcurrentHashMap<>();

  TreeMasker(Function<String, Field> rules) {
    this.rules = rules;
  }

  JsonNode mask(JsonNode value) {
    return requireNonNullElse(value(value, field("").values()), value);
  }

  UnaryOperator<ArrayNode> forRows(List<String> columns) {
    ElementMasker cells = cells(columns, Json.array());
    return row -> requireNonNullElse(elements(row, cells), row);
  }

  UnaryOperator<JsonNode> forColumn(String column) {
    ScalarMasker scalars = field(column).values();
    return cell -> requireNonNullElse(value(cell, scalars), cell);
  }

  private @Nullable JsonNode value(JsonNode value, ScalarMasker scalars) {
    return switch (value.getNodeType()) {
      case OBJECT -> object((ObjectNode) value, scalars);
      case ARRAY -> elements((ArrayNode) value, (_, element) -> value(element, scalars));
      case STRING, NUMBER -> value instanceof Json.Verbatim ? null : scalars.mask(value);
      default -> null;
    };
  }

  private @Nullable ObjectNode object(ObjectNode object, ScalarMasker outer) {
    ObjectNode copy = null;
    int index = 0;
    for (var field : object.properties()) {
      String name = field(field.getKey()).shownName();
      // Only the outer name says what the number in {"card": {"number": …}} is.
      JsonNode masked =
          field.getValue().isLong() && field.getKey().equals("number")
              ? outer.mask(field.getValue())
              : member(object, field.getKey(), field.getValue());
      if (copy == null && (masked != null || !name.equals(field.getKey()))) {
        ObjectNode earlier = Json.object();
        object
            .propertyStream()
            .limit(index)
            .forEach(kept -> earlier.set(kept.getKey(), kept.getValue()));
        copy = earlier;
      }
      if (copy != null) {
        copy.set(name, requireNonNullElse(masked, field.getValue()));
      }
      index++;
    }
    return copy;
  }

  private @Nullable JsonNode member(ObjectNode parent, String name, JsonNode value) {
    if (name.equals("rows")
        && value instanceof ArrayNode rows
        && parent.get("columns") instanceof ArrayNode columns) {
      var labels = new ArrayList<String>(columns.size());
      columns.forEach(
          column -> labels.add((column.isObject() ? column.path("name") : column).asText()));
      ElementMasker cells = cells(labels, rows);
      return elements(
          rows,
          (_, row) ->
              row instanceof ArrayNode array
                  ? elements(array, cells)
                  : value(row, field("").values()));
    }
    // Kubernetes and Postman write fields as {"name": "DB_PASSWORD", "value": …}.
    String key =
        name.equals("value") ? parent.path(parent.has("key") ? "key" : "name").asText() : name;
    return value(value, field(key).values());
  }

  private ElementMasker cells(List<String> columns, ArrayNode rows) {
    var named = new ScalarMasker[columns.size()];
    for (int i = 0; i < named.length; i++) {
      int place = i;
      named[i] =
          field(columns.get(i))
              .column()
              .among(() -> rows.valueStream().map(row -> row.path(place)).toList());
    }
    ScalarMasker unnamed = field("").values();
    return (i, cell) -> value(cell, i < named.length ? named[i] : unnamed);
  }

  private Field field(String name) {
    Field field = fields.get(name);
    if (field == null) {
      field = rules.apply(name);
      if (name.length() <= MAX_REMEMBERED_LENGTH && fields.size() < MAX_REMEMBERED) {
        fields.put(name, field);
      }
    }
    return field;
  }

  private static @Nullable ArrayNode elements(ArrayNode array, ElementMasker masker) {
    ArrayNode copy = null;
    for (int i = 0; i < array.size(); i++) {
      JsonNode masked = masker.mask(i, array.get(i));
      if (masked != null) {
        copy = copy == null ? Json.array().addAll(array) : copy;
        copy.set(i, masked);
      }
    }
    return copy;
  }
}
