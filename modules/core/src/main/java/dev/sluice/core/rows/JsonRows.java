package dev.sluice.core.rows;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns JSON values into rows, with a column for each field that any of them has. */
public final class JsonRows {
  private static final int MAX_COLUMNS = 1_000;
  private static final int MAX_PLAIN_SCALE = 1_000;
  private static final long MAX_EXACT = (1L << 53) - 1;

  /** The type of a column whose values are passed on as they are, for the sink to judge. */
  private static final String UNTYPED = "";

  private final RowSink sink;
  private final Map<String, String> types = new LinkedHashMap<>();

  /** For values that arrive one by one. The columns are announced again whenever one is added. */
  public JsonRows(RowSink sink) {
    this.sink = sink;
  }

  /** Sends a whole list, with each column typed by its values. Returns how many the sink took. */
  public static long sendTyped(List<JsonNode> items, RowSink sink) {
    var rows = new JsonRows(sink);
    for (JsonNode item : items) {
      asObject(item)
          .forEachEntry((name, field) -> rows.types.merge(name, type(field), JsonRows::common));
    }
    if (rows.types.size() > MAX_COLUMNS) {
      throw SluiceException.tooLarge("The objects have more than 1,000 different fields.");
    }
    rows.types.replaceAll((_, type) -> type.equals(UNTYPED) ? "text" : type);
    rows.announceColumns();
    long taken = 0;
    for (JsonNode item : items) {
      if (!rows.add(item)) {
        break;
      }
      taken++;
    }
    return taken;
  }

  /** Returns whether the sink took the row. */
  public boolean add(JsonNode item) {
    JsonNode object = asObject(item);
    int known = types.size();
    object.fieldNames().forEachRemaining(name -> types.putIfAbsent(name, UNTYPED));
    if (types.size() > known) {
      announceColumns();
    }
    return sink.row(
        Json.array(
            types.entrySet(), column -> cell(object.get(column.getKey()), column.getValue())));
  }

  private void announceColumns() {
    sink.columns(
        types.entrySet().stream()
            .map(column -> new Rows.Column(column.getKey(), column.getValue()))
            .toList());
  }

  private static JsonNode asObject(JsonNode item) {
    return item.isObject() ? item : Json.object().set("value", item);
  }

  private static String type(JsonNode value) {
    return switch (value.getNodeType()) {
      case NULL -> UNTYPED;
      case BOOLEAN -> "boolean";
      case STRING -> "text";
      case ARRAY, OBJECT -> "json";
      default -> value.isIntegralNumber() && value.canConvertToLong() ? "integer" : "decimal";
    };
  }

  private static String common(String one, String other) {
    if (one.isEmpty() || other.isEmpty() || one.equals(other)) {
      return one.isEmpty() ? other : one;
    }
    return Set.of(one, other).equals(Set.of("integer", "decimal")) ? "decimal" : "json";
  }

  /** In the forms that a database's rows have. */
  private static JsonNode cell(@Nullable JsonNode value, String type) {
    if (value == null) {
      return NullNode.instance;
    }
    if (!value.isNumber()
        || type.equals(UNTYPED)
        || type.equals("json")
        || (type.equals("integer")
            && value.longValue() >= -MAX_EXACT
            && value.longValue() <= MAX_EXACT)) {
      return value;
    }
    BigDecimal number = value.decimalValue();
    return TextNode.valueOf(
        Math.abs((long) number.scale()) > MAX_PLAIN_SCALE
            ? number.toString()
            : number.toPlainString());
  }
}
