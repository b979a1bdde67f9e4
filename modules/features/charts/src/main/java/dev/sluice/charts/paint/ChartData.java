package dev.sluice.charts.paint;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.charts.model.Canvas;
import dev.sluice.charts.model.Chart;
import dev.sluice.charts.model.Plot;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.rows.RowSink;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Gathers a chart's rows, and gives them back as a plot and a summary. */
public final class ChartData {
  private static final int MAX_POINTS = 5_000_000;

  private final String title;
  private final XAxis axis = new XAxis();
  private final List<Shaped> series = new ArrayList<>();
  private final SequencedSet<String> notes = new LinkedHashSet<>();
  private final DoubleSummaryStatistics xRange = new DoubleSummaryStatistics();
  private String xLabel = "";
  private long points;

  /** A series with all its points, and what the summary says of it. */
  private record Shaped(
      String name,
      String measure,
      Chart.Layer layer,
      double step,
      Points points,
      ObjectNode summary) {
    Plot.Series thinnedFor(Canvas canvas) {
      Points kept =
          layer.kind() == Chart.Mark.SCATTER
              ? Thinning.scatter(points, canvas)
              : Thinning.line(points, canvas.width());
      return new Plot.Series(name, measure, layer.kind(), layer.axis(), step, kept.xs(), kept.ys());
    }
  }

  public ChartData(String title) {
    this.title = title;
  }

  /** {@code reader} gives the layer's rows to the sink that it is handed. */
  public void addLayer(Chart.Layer layer, Consumer<RowSink> reader) {
    var rows = new LayerRows(layer, axis, this::count);
    reader.accept(rows);
    xLabel = xLabel.isEmpty() ? rows.xLabel() : xLabel;
    if (rows.withoutX() > 0) {
      notes.add(rows.withoutX() + " rows have no " + rows.xLabel() + " and are left out.");
    }
    if (rows.series().isEmpty()) {
      notes.add("A query gave no rows to draw.");
      return;
    }
    rows.series().values().forEach(raw -> xRange.combine(raw.xRange()));
    if (layer.kind() == Chart.Mark.HISTOGRAM) {
      addHistogram(rows);
    } else {
      addSeries(rows);
    }
  }

  public Plot plot(Canvas canvas) {
    List<Plot.Series> thinned = series.stream().map(each -> each.thinnedFor(canvas)).toList();
    return new Plot(title, axis.scale(), xLabel, axis.categories(), thinned);
  }

  /** Figures from all the points, not only those that are drawn. */
  public ObjectNode summary() {
    ObjectNode summary = Json.object();
    if (xRange.getCount() > 0 && axis.scale() != Plot.Scale.CATEGORY) {
      summary.set("from", axis.describe(xRange.getMin()));
      summary.set("to", axis.describe(xRange.getMax()));
    }
    summary.set("series", Json.array(series, Shaped::summary));
    return notes.isEmpty() ? summary : summary.put("note", String.join(" ", notes));
  }

  private void count(int added) {
    points += added;
    if (points > MAX_POINTS) {
      throw SluiceException.tooLarge("A chart has at most " + MAX_POINTS + " points.")
          .hint("Aggregate in the query.");
    }
  }

  private void addSeries(LayerRows rows) {
    Chart.Mark mark = rows.layer().kind();
    var sorted = new LinkedHashMap<LayerRows.Key, Points>();
    rows.series().forEach((key, raw) -> sorted.put(key, raw.sorted()));
    double step = mark == Chart.Mark.BAR ? barStep(sorted.values()) : 0;
    sorted.forEach(
        (key, all) -> {
          Points values = mark == Chart.Mark.BAR ? all.summed() : all;
          boolean summed = values.size() < all.size();
          if (summed) {
            notes.add("Rows with the same " + rows.xLabel() + " are added up in one bar.");
          }
          ObjectNode summary = describe(rows.nameOf(key), values);
          Points drawn =
              axis.scale() == Plot.Scale.TIME
                      && (mark == Chart.Mark.LINE || mark == Chart.Mark.AREA)
                  ? Thinning.withGaps(values)
                  : values;
          long gaps =
              IntStream.range(1, drawn.size())
                  .filter(i -> Double.isNaN(drawn.y(i)) && !Double.isNaN(drawn.y(i - 1)))
                  .count();
          if (gaps > 0) {
            summary.put("gaps", gaps);
          }
          String measure = summed ? "sum of " + key.measure() : key.measure();
          series.add(new Shaped(rows.nameOf(key), measure, rows.layer(), step, drawn, summary));
        });
  }

  private double barStep(Collection<Points> sorted) {
    if (axis.scale() == Plot.Scale.CATEGORY) {
      return 1;
    }
    var all = new Points();
    sorted.forEach(each -> Arrays.stream(each.xs()).forEach(x -> all.add(x, 0)));
    return Arrays.stream(all.sorted().steps())
        .findFirst()
        .orElse(axis.scale() == Plot.Scale.TIME ? 3_600_000 : 1);
  }

  private void addHistogram(LayerRows rows) {
    boolean labels = axis.scale() == Plot.Scale.CATEGORY;
    Bins bins =
        labels ? new Bins(-0.5, 1) : Bins.over(List.copyOf(rows.series().values()), axis.scale());
    for (var each : rows.series().entrySet()) {
      var key = each.getKey();
      Points values = each.getValue();
      ObjectNode summary =
          Json.object()
              .put("name", key.group() == null ? rows.xLabel() : key.group())
              .put("points", values.size());
      if (!labels) {
        Points sorted = values.sorted();
        summary.set("min", axis.describe(sorted.x(0)));
        for (int percent : List.of(50, 95, 99)) {
          int rank = (int) Math.ceilDiv((long) sorted.size() * percent, 100);
          summary.set("p" + percent, axis.describe(sorted.x(rank - 1)));
        }
        summary.set("max", axis.describe(sorted.x(sorted.size() - 1)));
      }
      Points bars = bins.count(values);
      series.add(
          new Shaped(rows.nameOf(key), key.measure(), rows.layer(), bins.width(), bars, summary));
    }
  }

  private ObjectNode describe(String name, Points sorted) {
    DoubleSummaryStatistics y = sorted.yRange();
    ObjectNode summary = Json.object().put("name", name).put("points", y.getCount());
    if (y.getCount() == 0) {
      return summary;
    }
    summary.set("min", Cells.json(y.getMin()));
    summary.set(
        "mean", Cells.json(new BigDecimal(y.getAverage(), new MathContext(8)).doubleValue()));
    summary.set("max", Cells.json(y.getMax()));
    summary.set(
        "maxAt",
        axis.describe(
            sorted.x(
                IntStream.range(0, sorted.size())
                    .filter(i -> sorted.y(i) == y.getMax())
                    .findFirst()
                    .orElseThrow())));
    if (axis.scale() == Plot.Scale.TIME) {
      summary.set(
          "last",
          Cells.json(
              IntStream.iterate(sorted.size() - 1, i -> i - 1)
                  .mapToDouble(sorted::y)
                  .filter(Double::isFinite)
                  .findFirst()
                  .orElseThrow()));
    }
    return summary;
  }
}
