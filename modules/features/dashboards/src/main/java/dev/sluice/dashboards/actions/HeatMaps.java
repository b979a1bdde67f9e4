package dev.sluice.dashboards.actions;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.charts.paint.Cells;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.rows.Rows;
import dev.sluice.core.text.Times;
import dev.sluice.dashboards.definition.Panel;
import dev.sluice.dashboards.model.Content;
import dev.sluice.dashboards.model.DashboardView;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays rows of x, y and a value out as a heat map. Rows that meet in a cell are added up. */
final class HeatMaps {
  static final int MAX_ROWS = 50_000;
  private static final int MAX_ACROSS = 200;
  private static final int MAX_DOWN = 50;

  private HeatMaps() {}

  static Shown of(Rows rows, Panel.HeatMapBody body, DashboardView.@Nullable Click click) {
    int x = FirstRows.column(rows, body.x(), 0);
    int y = FirstRows.column(rows, body.y(), 1);
    int measure = FirstRows.column(rows, body.value(), 2);
    List<Rows.Column> columns = rows.columns();
    PanelReader.requireClickable(click, List.of(columns.get(x).name(), columns.get(y).name()));
    List<String> xs = labels(rows, x);
    List<String> ys = labels(rows, y);
    if (rows.truncated() || xs.size() > MAX_ACROSS || ys.size() > MAX_DOWN) {
      throw SluiceException.tooLarge(
              "A heat map has at most %d values of x, %d of y and %d rows."
                  .formatted(MAX_ACROSS, MAX_DOWN, MAX_ROWS))
          .hint("Group the rows more coarsely.");
    }
    double[][] cells = new double[ys.size()][xs.size()];
    Stream.of(cells).forEach(row -> Arrays.fill(row, Double.NaN));
    for (ArrayNode row : rows.rows()) {
      double[] line = cells[ys.indexOf(Cells.label(row.get(y)))];
      int at = xs.indexOf(Cells.label(row.get(x)));
      double value = Cells.number(row.get(measure), columns.get(measure));
      if (!Double.isNaN(value)) {
        line[at] = Double.isNaN(line[at]) ? value : line[at] + value;
      }
    }
    DoubleSummaryStatistics range =
        Stream.of(cells)
            .flatMapToDouble(Arrays::stream)
            .filter(Double::isFinite)
            .summaryStatistics();
    boolean any = range.getCount() > 0;
    var map =
        new Content.HeatMap(
            columns.get(x).name(),
            columns.get(y).name(),
            columns.get(measure).name(),
            xs,
            ys,
            cells,
            any ? range.getMin() : 0,
            any ? range.getMax() : 0);
    return new Shown(map, summary(map).put("cells", range.getCount()));
  }

  private static ObjectNode summary(Content.HeatMap map) {
    ObjectNode summary = Json.object();
    for (int y = 0; y < map.ys().size(); y++) {
      for (int x = 0; x < map.xs().size(); x++) {
        if (summary.isEmpty() && map.cells()[y][x] == map.max()) {
          summary.set("min", Cells.json(map.min()));
          summary.set("max", Cells.json(map.max()));
          summary.set("maxAt", Json.strings(List.of(map.xs().get(x), map.ys().get(y))));
        }
      }
    }
    return summary;
  }

  /** Numbers and times stand in their order, and other labels in the query's. */
  private static List<String> labels(Rows rows, int index) {
    Rows.Column column = rows.columns().get(index);
    List<JsonNode> values = rows.rows().stream().map(row -> row.get(index)).distinct().toList();
    Comparator<JsonNode> order = (_, _) -> 0;
    if (values.stream().allMatch(value -> Cells.isNumeric(value, column))) {
      order = Comparator.comparingDouble(value -> Cells.number(value, column));
    } else if (values.stream().allMatch(value -> Times.parse(value.asText()) != null)) {
      order = Comparator.comparing(value -> requireNonNull(Times.parse(value.asText())));
    }
    return values.stream().sorted(order).map(Cells::label).distinct().toList();
  }
}
