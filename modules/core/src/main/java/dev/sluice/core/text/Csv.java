package dev.sluice.core.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Json;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Writes result values as CSV that a spreadsheet opens without running any of it. */
public final class Csv {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

  private Csv() {}

  /** One record without its line end. Null is an empty field and empty text is {@code ""}. */
  public static String record(Iterable<JsonNode> values) {
    var line = new StringJoiner(",");
    for (JsonNode value : values) {
      line.add(value.isNull() || value.isMissingNode() ? "" : field(value));
    }
    return line.toString();
  }

  private static String field(JsonNode value) {
    if (value.isNumber() || value.isBoolean()) {
      return value.asText();
    }
    String text = value.isTextual() ? value.textValue() : Json.write(value);
    if (looksLikeFormula(text)) {
      text = "'" + text;
    }
    return needsQuotes(text) ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }

  private static boolean looksLikeFormula(String text) {
    String start = text.stripLeading();
    return !start.isEmpty()
        && ("=+-@".indexOf(start.charAt(0)) >= 0 || "\t\r".indexOf(text.charAt(0)) >= 0)
        && !NUMBER.matcher(text).matches();
  }

  private static boolean needsQuotes(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == ',' || c == '"' || c == '\n' || c == '\r' || c == ';' || c == '\t') {
        return true;
      }
    }
    return text.isEmpty();
  }
}
