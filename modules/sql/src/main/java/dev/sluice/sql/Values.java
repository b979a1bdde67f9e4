package dev.sluice.sql;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.Json;
import java.util.HexFormat;

/** The JSON forms of values, shared by the dialects. */
final class Values {
  private static final long MAX_EXACT = (1L << 53) - 1;

  private Values() {}

  /** Past 2^53, JavaScript clients would round a number, so it becomes text. */
  static JsonNode integer(long value) {
    return value >= -MAX_EXACT && value <= MAX_EXACT
        ? LongNode.valueOf(value)
        : TextNode.valueOf(Long.toString(value));
  }

  static JsonNode floating(double value) {
    return Double.isFinite(value)
        ? DoubleNode.valueOf(value)
        : TextNode.valueOf(Double.toString(value));
  }

  static JsonNode binary(byte[] value) {
    return TextNode.valueOf("0x" + HexFormat.of().formatHex(value));
  }

  /** Nested as it is. JSON with repeated keys or past the nesting limit stays text, whole. */
  static JsonNode json(String text) {
    try {
      return Json.MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      return TextNode.valueOf(text);
    }
  }
}
