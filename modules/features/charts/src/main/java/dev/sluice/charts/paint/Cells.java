package dev.sluice.charts.paint;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.rows.Rows;
import dev.sluice.core.text.Names;
import java.util.regex.Pattern;

/** A query's values as a chart needs them. */
public final class Cells {
  private static final Pattern NUMERIC_TYPE =
      Pattern.compile(
          "(?!interval).*(int\\d?|integer|serial|numeric|decimal|number|float|double|real)(?![a-z]).*");
  private static final Pattern NUMBER =
      Pattern.compile("\\s*(-?(\\d+(\\.\\d*)?|\\.\\d+)([eE][-+]?\\d+)?|NaN|-?Infinity)\\s*");

  private Cells() {}

  /** Decimals and large integers come as text; digits in a column of text are labels. */
  public static boolean isNumeric(JsonNode value, Rows.Column column) {
    return value.isNumber()
        || (NUMERIC_TYPE.matcher(column.type()).matches()
            && (value.isNull() || NUMBER.matcher(value.asText()).matches()));
  }

  /** NaN for a value that cannot be drawn. */
  public static double number(JsonNode value, Rows.Column column) {
    if (value.isNull()) {
      return Double.NaN;
    }
    if (!value.isNumber() && !value.isBoolean() && !NUMBER.matcher(value.asText()).matches()) {
      throw SluiceException.badParams(
          "The column '%s' holds '%s', which is not a number."
              .formatted(column.name(), Names.abbreviate(label(value))));
    }
    double number = value.isTextual() ? Double.parseDouble(value.textValue()) : value.asDouble();
    return Math.abs(number) < 1e300 ? number : Double.NaN;
  }

  public static String label(JsonNode value) {
    return value.isContainerNode() ? value.toString() : value.asText();
  }

  public static JsonNode json(double number) {
    return number == Math.rint(number) && Math.abs(number) < 1e15
        ? LongNode.valueOf((long) number)
        : DoubleNode.valueOf(number);
  }
}
