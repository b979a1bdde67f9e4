package dev.sluice.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/**
 * Writes result values as CSV that a spreadsheet opens without running any of it. Null is an empty
 * field and empty text is {@code ""}.
 */
public final class Csv {
  private static final boolean[] NEEDS_QUOTES = oneOf(",\"\n\r;\t");
  private static final String FORMULA_SIGNS = "=+-@";
  private static final boolean[] STARTS_FORMULA = oneOf(FORMULA_SIGNS);

  /** Each field is followed by a comma, and the end of its record replaces the last one. */
  private byte[] buffer = new byte[256];

  private int size;
  private int recordStart;

  /** One record without its line end. */
  public static String record(Iterable<JsonNode> values) {
    var csv = new Csv();
    values.forEach(csv::add);
    csv.endRecord();
    return new String(csv.buffer, 0, csv.size - 1, UTF_8);
  }

  public void add(JsonNode value) {
    switch (value.getNodeType()) {
      case NULL, MISSING -> addIfPlain(new Utf8());
      case NUMBER, BOOLEAN -> addIfPlain(Utf8.of(value.asText()));
      case STRING -> add(Utf8.of(value.textValue()));
      default -> add(Utf8.of(Json.write(value)));
    }
  }

  public void add(Utf8 text) {
    if (text.length() > 0 && looksLikeFormula(text)) {
      add(Utf8.of("'" + text));
    } else if (text.length() == 0 || !addIfPlain(text)) {
      addQuoted(text);
    }
  }

  public void endRecord() {
    reserve(1);
    size = Math.max(recordStart, size - 1);
    buffer[size++] = '\n';
    recordStart = size;
  }

  /** How many bytes wait to be written. */
  public int size() {
    return size;
  }

  /** Writes the records so far, and forgets them. */
  public void moveTo(OutputStream out) throws IOException {
    out.write(buffer, 0, size);
    size = 0;
    recordStart = 0;
  }

  /** Adds the text, unless it needs quotes. */
  private boolean addIfPlain(Utf8 text) {
    int length = text.length();
    reserve(length + 1);
    byte[] from = text.bytes();
    int start = text.start();
    byte[] to = buffer;
    int at = size;
    for (int i = 0; i < length; i++) {
      byte b = from[start + i];
      if (NEEDS_QUOTES[b & 0xff]) {
        return false;
      }
      to[at + i] = b;
    }
    to[at + length] = ',';
    size = at + length + 1;
    return true;
  }

  private void addQuoted(Utf8 text) {
    reserve(2 * text.length() + 3);
    byte[] from = text.bytes();
    byte[] to = buffer;
    int at = size;
    to[at++] = '"';
    for (int i = text.start(); i < text.end(); i++) {
      to[at++] = from[i];
      if (from[i] == '"') {
        to[at++] = '"';
      }
    }
    to[at++] = '"';
    to[at++] = ',';
    size = at;
  }

  private void reserve(int more) {
    if (buffer.length - size < more) {
      buffer = Arrays.copyOf(buffer, size + Math.max(size / 2, more));
    }
  }

  private static boolean looksLikeFormula(Utf8 text) {
    byte first = text.bytes()[text.start()];
    if (first > ' ') {
      return STARTS_FORMULA[first] && !isNegativeNumber(text);
    }
    // Control characters and those beyond ASCII may be white space, which a spreadsheet skips.
    String rest = text.toString().stripLeading();
    return !rest.isEmpty()
        && (first == '\t' || first == '\r' || FORMULA_SIGNS.indexOf(rest.charAt(0)) >= 0);
  }

  /** A minus, digits, and perhaps a point between them. */
  private static boolean isNegativeNumber(Utf8 text) {
    byte[] bytes = text.bytes();
    int points = 0;
    for (int i = text.start() + 1; i < text.end(); i++) {
      boolean innerPoint = bytes[i] == '.' && i > text.start() + 1 && i < text.end() - 1;
      if (innerPoint ? ++points > 1 : bytes[i] < '0' || bytes[i] > '9') {
        return false;
      }
    }
    return bytes[text.start()] == '-' && text.length() > 1;
  }

  private static boolean[] oneOf(String characters) {
    var table = new boolean[256];
    for (int i = 0; i < characters.length(); i++) {
      table[characters.charAt(i)] = true;
    }
    return table;
  }
}
