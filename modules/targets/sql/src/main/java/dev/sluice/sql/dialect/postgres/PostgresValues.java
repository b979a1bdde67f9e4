package dev.sluice.sql.dialect.postgres;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.Json;
import dev.sluice.sql.engine.JdbcValues;
import dev.sluice.sql.engine.Timestamps;
import dev.sluice.sql.engine.Values;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.function.Function;

/** Turns PostgreSQL's text form of a value into JSON, so that no zone or locale is involved. */
final class PostgresValues {
  private PostgresValues() {}

  static Function<String, JsonNode> array(char delimiter, Function<String, JsonNode> element) {
    return text ->
        text.startsWith("{") || text.startsWith("[")
            ? new ArrayText(text, delimiter, element).read()
            : TextNode.valueOf(text);
  }

  record Form(Spelling spelling, Function<String, JsonNode> convert) {}

  static Form forType(String type) {
    return switch (type) {
      case "bool" -> new Form(Spelling.BOOLEAN, text -> BooleanNode.valueOf(text.equals("t")));
      case "int2", "int4", "int8", "oid" ->
          new Form(Spelling.INTEGER, text -> Values.integer(Long.parseLong(text)));
      case "float4", "float8" ->
          new Form(Spelling.CONVERTED, text -> Values.floating(Double.parseDouble(text)));
      case "json", "jsonb" -> new Form(Spelling.CONVERTED, Values::json);
      case "bytea" ->
          new Form(Spelling.CONVERTED, text -> TextNode.valueOf("0x" + text.substring(2)));
      case "timestamp" ->
          new Form(
              Spelling.TIMESTAMP,
              text -> TextNode.valueOf(text.endsWith("BC") ? text : text.replace(' ', 'T')));
      case "timestamptz" -> new Form(Spelling.INSTANT, PostgresValues::instant);
      case "timetz" -> new Form(Spelling.CONVERTED, PostgresValues::zonedTime);
      default -> new Form(Spelling.TEXT, TextNode::valueOf);
    };
  }

  /** Infinity, and a year before 1 or after 9999, stay as the server prints them. */
  private static JsonNode instant(String text) {
    if (text.charAt(4) != '-' || text.endsWith("BC")) {
      return TextNode.valueOf(text);
    }
    int sign = Math.max(text.lastIndexOf('+'), text.lastIndexOf('-'));
    return Timestamps.inUtc(
        text.substring(0, sign), ZoneOffset.of(text.substring(sign)).getTotalSeconds());
  }

  private static JsonNode zonedTime(String text) {
    int sign = Math.max(text.indexOf('+'), text.indexOf('-'));
    return text.startsWith("24")
        ? TextNode.valueOf(text)
        : JdbcValues.json(
            LocalTime.parse(text.substring(0, sign)).atOffset(ZoneOffset.of(text.substring(sign))));
  }

  private static final class ArrayText {
    private final String text;
    private final char delimiter;
    private final Function<String, JsonNode> element;
    private int at;

    ArrayText(String text, char delimiter, Function<String, JsonNode> element) {
      this.text = text;
      this.delimiter = delimiter;
      this.element = element;
      at = text.indexOf('{');
    }

    ArrayNode read() {
      ArrayNode array = Json.array();
      at++;
      while (text.charAt(at) != '}') {
        array.add(
            switch (text.charAt(at)) {
              case '{' -> read();
              case '"' -> quoted();
              default -> bare();
            });
        if (text.charAt(at) == delimiter) {
          at++;
        }
      }
      at++;
      return array;
    }

    private JsonNode quoted() {
      var value = new StringBuilder();
      for (at++; text.charAt(at) != '"'; at++) {
        value.append(text.charAt(text.charAt(at) == '\\' ? ++at : at));
      }
      at++;
      return element.apply(value.toString());
    }

    private JsonNode bare() {
      int start = at;
      while (text.charAt(at) != delimiter && text.charAt(at) != '}') {
        at++;
      }
      String value = text.substring(start, at);
      return value.equals("NULL") ? NullNode.instance : element.apply(value);
    }
  }
}
