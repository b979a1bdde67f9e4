package dev.sluice.core.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Json;
import java.util.regex.Pattern;

/** Writes result values as CSV that a spreadsheet opens without running any of it. */
public final class Csv {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

  /** A bit for each character that makes a field need quotes. */
  private static final long QUOTED = ",\"\n\r;\t".chars().mapToLong(c -> 1L << c).sum();

  private Csv() {}

  /** One record without its line end. Null is an empty field and empty text is {@code ""}. */
  public static String record(Iterable<JsonNode> values) {
    var line = new StringBuilder();
    append(line, values);
    return line.toString();
  }

  /** Adds what {@link #record} gives to {@code line}. */
  public static void append(StringBuilder line, Iterable<JsonNode> values) {
    boolean first = true;
    for (JsonNode value : values) {
      if (!first) {
        line.append(',');
      }
      first = false;
      switch (value.getNodeType()) {
        case NULL, MISSING -> {}
        case NUMBER, BOOLEAN -> line.append(value.asText());
        case STRING -> line.append(field(value.textValue()));
        default -> line.append(field(Json.write(value)));
      }
    }
  }

  private static String field(String value) {
    String text = looksLikeFormula(value) ? "'" + value : value;
    return needsQuotes(text) ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }

  private static boolean looksLikeFormula(String text) {
    if (text.isEmpty() || Character.isLetterOrDigit(text.charAt(0))) {
      return false;
    }
    String start = text.stripLeading();
    return !start.isEmpty()
        && ("=+-@".indexOf(start.charAt(0)) >= 0 || "\t\r".indexOf(text.charAt(0)) >= 0)
        && !NUMBER.matcher(text).matches();
  }

  private static boolean needsQuotes(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c <= ';' && ((QUOTED >>> c) & 1) != 0) {
        return true;
      }
    }
    return text.isEmpty();
  }
}
