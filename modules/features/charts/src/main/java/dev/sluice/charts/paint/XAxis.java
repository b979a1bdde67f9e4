package dev.sluice.charts.paint;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.charts.model.Plot;
import dev.sluice.core.SluiceException;
import dev.sluice.core.rows.Rows;
import dev.sluice.core.text.Names;
import dev.sluice.core.text.Times;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** Turns the x values of every layer into numbers on one scale, which the first value decides. */
final class XAxis {
  private static final int MAX_CATEGORIES = 2000;

  private final SequencedMap<String, Integer> categories = new LinkedHashMap<>();
  private Plot.@Nullable Scale scale;

  Plot.Scale scale() {
    return requireNonNullElse(scale, Plot.Scale.NUMBER);
  }

  List<String> categories() {
    return List.copyOf(categories.keySet());
  }

  /** NaN for a null, which has no place on an axis of times or numbers. */
  double place(JsonNode value, Rows.Column column) {
    if (scale == null && !value.isNull()) {
      scale =
          Cells.isNumeric(value, column)
              ? Plot.Scale.NUMBER
              : Times.parse(value.asText()) != null ? Plot.Scale.TIME : Plot.Scale.CATEGORY;
    }
    if (value.isNull() && scale != Plot.Scale.CATEGORY) {
      return Double.NaN;
    }
    return switch (scale()) {
      // Adding zero makes -0.0 sort as 0.0 does.
      case NUMBER -> Cells.number(value, column) + 0.0;
      case TIME -> time(value, column);
      case CATEGORY -> category(Cells.label(value));
    };
  }

  /** An x as the summary shows it. */
  JsonNode describe(double x) {
    return switch (scale()) {
      case NUMBER -> Cells.json(x);
      case TIME -> TextNode.valueOf(Instant.ofEpochMilli((long) x).toString());
      case CATEGORY ->
          TextNode.valueOf(categories().get(Math.clamp(Math.round(x), 0, categories.size() - 1)));
    };
  }

  private static double time(JsonNode value, Rows.Column column) {
    Instant time = Times.parse(value.asText());
    if (time == null) {
      throw SluiceException.badParams(
          "The x axis is of times, but the column '%s' holds '%s'."
              .formatted(column.name(), Names.abbreviate(Cells.label(value))));
    }
    return (double) time.toEpochMilli();
  }

  private double category(String label) {
    if (categories.size() == MAX_CATEGORIES && !categories.containsKey(label)) {
      throw SluiceException.tooLarge(
              "The x axis would have more than " + MAX_CATEGORIES + " labels.")
          .hint("Group the rows, or keep the largest with ORDER BY and LIMIT.");
    }
    return categories.computeIfAbsent(label, _ -> categories.size());
  }
}
