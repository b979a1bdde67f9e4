package dev.sluice.shell.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.charts.model.Chart;
import dev.sluice.charts.model.Plot;
import dev.sluice.core.Json;
import dev.sluice.core.call.Outcome;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jline.utils.AttributedString;

/** Draws a plot in text: labelled bars as blocks, and anything else in Braille dots. */
public final class TextPlot {
  private static final int COLUMNS = 66;
  private static final int ROWS = 12;
  private static final int BAR_COLUMNS = 40;
  private static final int MAX_BARS = 60;
  private static final int LONGEST_LABEL = 24;
  private static final List<OutputStyle.Colour> SERIES_COLOURS =
      List.of(
          OutputStyle.Colour.NAME,
          OutputStyle.Colour.NOTICE,
          OutputStyle.Colour.GOOD,
          OutputStyle.Colour.BAD,
          OutputStyle.Colour.STRONG,
          OutputStyle.Colour.FAINT);
  private static final String EIGHTHS = " ▏▎▍▌▋▊▉";

  /** The bit of each dot in a Braille cell, by its row and column. */
  private static final int[][] DOTS = {{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};

  private final Plot plot;
  private final OutputStyle style;
  private final int[][] cells = new int[ROWS][COLUMNS];
  private final int[][] owners = new int[ROWS][COLUMNS];

  TextPlot(Plot plot, OutputStyle style) {
    this.plot = plot;
    this.style = style;
  }

  /** The lines for the plots that came with a result; none if it has none. */
  public static List<String> of(Outcome.Done result, OutputStyle style) {
    return result.images().stream()
        .filter(image -> image.mediaType().equals(Plot.MEDIA_TYPE))
        .flatMap(
            image ->
                new TextPlot(Json.read(new String(image.content(), UTF_8), Plot.class), style)
                    .lines().stream())
        .toList();
  }

  List<String> lines() {
    if (plot.series().isEmpty()) {
      return List.of();
    }
    var lines =
        new ArrayList<String>(
            plot.title().isEmpty() ? List.of() : List.of("", TerminalText.line(plot.title())));
    boolean listed =
        plot.scale() == Plot.Scale.CATEGORY
            && plot.categories().size() * plot.series().size() <= MAX_BARS
            && plot.series().stream().allMatch(TextPlot::isBars);
    lines.addAll(listed ? bars() : dots());
    var legend = new StringJoiner("   ", "  ", "");
    for (int i = 0; i < plot.series().size(); i++) {
      Plot.Series series = plot.series().get(i);
      String side = series.axis() == Chart.Axis.RIGHT ? " (right)" : "";
      legend.add(painted(i, "■") + " " + label(series.name()) + side);
    }
    lines.add(legend.toString());
    return lines;
  }

  private List<String> bars() {
    List<String> labels = plot.categories().stream().map(TextPlot::label).toList();
    int widest = labels.stream().mapToInt(OutputStyle::columns).max().orElse(0);
    var lines = new ArrayList<String>();
    for (int place = 0; place < labels.size(); place++) {
      String label = labels.get(place);
      for (int index = 0; index < plot.series().size(); index++) {
        Plot.Series series = plot.series().get(index);
        int at = Arrays.binarySearch(series.x(), place);
        if (at >= 0 && !Double.isNaN(series.y()[at])) {
          Range range = yRange(series.axis());
          int eighths =
              (int)
                  Math.round(
                      Math.abs(series.y()[at])
                          / Math.max(-range.low(), range.high())
                          * BAR_COLUMNS
                          * 8);
          String bar =
              series.y()[at] < 0
                  ? "░".repeat(eighths / 8)
                  : ("█".repeat(eighths / 8) + EIGHTHS.charAt(eighths % 8)).strip();
          lines.add(
              "  "
                  + label
                  + " ".repeat(widest - OutputStyle.columns(label))
                  + " │"
                  + painted(index, bar)
                  + " "
                  + number(series.y()[at])
                  + (plot.series().size() > 1 ? "  " + label(series.name()) : ""));
          label = "";
        }
      }
    }
    return lines;
  }

  private List<String> dots() {
    Range across =
        Range.of(
            plot.series().stream()
                .flatMapToDouble(
                    series ->
                        Arrays.stream(series.x())
                            .flatMap(
                                x ->
                                    DoubleStream.of(
                                        x - series.step() / 2, x + series.step() / 2))));
    for (int index = 0; index < plot.series().size(); index++) {
      draw(index, across);
    }
    Range left = yRange(Chart.Axis.LEFT);
    Range right = yRange(Chart.Axis.RIGHT);
    boolean twoAxes = plot.series().stream().anyMatch(series -> series.axis() == Chart.Axis.RIGHT);
    int margin =
        IntStream.range(0, ROWS).map(row -> tick(left, row).length()).max().orElseThrow() + 1;
    var lines = new ArrayList<String>();
    for (int row = 0; row < ROWS; row++) {
      String tick = tick(left, row);
      var line =
          new StringBuilder(
              " ".repeat(margin - tick.length()) + tick + (tick.isEmpty() ? " │" : " ┤"));
      for (int column = 0; column < COLUMNS; column++) {
        line.append(
            cells[row][column] == 0
                ? " "
                : painted(owners[row][column], Character.toString(0x2800 + cells[row][column])));
      }
      lines.add(
          (twoAxes ? line + (tick.isEmpty() ? "│" : "├ " + tick(right, row)) : line.toString())
              .stripTrailing());
    }
    DoubleSummaryStatistics placed =
        plot.series().stream()
            .flatMapToDouble(series -> Arrays.stream(series.x()))
            .summaryStatistics();
    boolean bins = plot.series().getFirst().mark() == Chart.Mark.HISTOGRAM;
    String first = place(bins ? across.low() : placed.getMin());
    String last = place(bins ? across.high() : placed.getMax());
    lines.add(" ".repeat(margin) + " └" + "─".repeat(COLUMNS));
    lines.add(
        " ".repeat(margin + 2)
            + first
            + " ".repeat(Math.max(1, COLUMNS - first.length() - last.length()))
            + last);
    return lines;
  }

  private void draw(int index, Range across) {
    Plot.Series series = plot.series().get(index);
    Range up = yRange(series.axis());
    boolean solid = plot.series().stream().allMatch(TextPlot::isBars);
    for (int i = 0; i < series.x().length; i++) {
      if (Double.isNaN(series.y()[i])) {
        continue;
      }
      int x = across.dot(series.x()[i], 2 * COLUMNS);
      int y = up.dot(series.y()[i], 4 * ROWS);
      if (isBars(series)) {
        double half = series.step() * 0.35;
        for (int column = across.dot(series.x()[i] - half, 2 * COLUMNS);
            column <= across.dot(series.x()[i] + half, 2 * COLUMNS);
            column++) {
          // Among lines a bar shows only its top, or it would hide them.
          connect(index, column, solid ? up.dot(0, 4 * ROWS) : y, column, y);
        }
      } else if (i > 0 && series.mark() != Chart.Mark.SCATTER && !Double.isNaN(series.y()[i - 1])) {
        connect(
            index,
            across.dot(series.x()[i - 1], 2 * COLUMNS),
            up.dot(series.y()[i - 1], 4 * ROWS),
            x,
            y);
      } else {
        connect(index, x, y, x, y);
      }
    }
  }

  private void connect(int index, int fromX, int fromY, int toX, int toY) {
    int steps = Math.max(1, Math.max(Math.abs(toX - fromX), Math.abs(toY - fromY)));
    for (int step = 0; step <= steps; step++) {
      int x = fromX + Math.round((float) (toX - fromX) * step / steps);
      int y = 4 * ROWS - 1 - fromY - Math.round((float) (toY - fromY) * step / steps);
      cells[y / 4][x / 2] |= DOTS[y % 4][x % 2];
      owners[y / 4][x / 2] = index;
    }
  }

  private Range yRange(Chart.Axis axis) {
    return Range.of(
        plot.series().stream()
            .filter(series -> series.axis() == axis)
            .flatMapToDouble(
                series ->
                    DoubleStream.concat(
                        Arrays.stream(series.y()),
                        isBars(series) || series.mark() == Chart.Mark.AREA
                            ? DoubleStream.of(0)
                            : DoubleStream.empty())));
  }

  private static String tick(Range range, int row) {
    return row == 0 ? number(range.high()) : row == ROWS - 1 ? number(range.low()) : "";
  }

  private String place(double x) {
    return switch (plot.scale()) {
      case TIME ->
          Instant.ofEpochMilli((long) x)
              .truncatedTo(ChronoUnit.SECONDS)
              .toString()
              .replace("T00:00:00Z", "");
      case NUMBER -> number(x);
      case CATEGORY ->
          label(plot.categories().get(Math.clamp(Math.round(x), 0, plot.categories().size() - 1)));
    };
  }

  private String painted(int series, String text) {
    return style.paint(SERIES_COLOURS.get(series % SERIES_COLOURS.size()), text);
  }

  private static boolean isBars(Plot.Series series) {
    return series.mark() == Chart.Mark.BAR || series.mark() == Chart.Mark.HISTOGRAM;
  }

  static String label(String text) {
    var visible = new AttributedString(TerminalText.line(text));
    return visible.columnLength() <= LONGEST_LABEL
        ? visible.toString()
        : visible.columnSubSequence(0, LONGEST_LABEL - 1) + "…";
  }

  private static String number(double value) {
    BigDecimal rounded =
        new BigDecimal(value, new MathContext(Math.abs(value) < 1e4 ? 6 : 12)).stripTrailingZeros();
    return Math.abs(rounded.scale()) > 12 ? rounded.toString() : rounded.toPlainString();
  }

  private record Range(double low, double high) {
    static Range of(DoubleStream values) {
      DoubleSummaryStatistics all = values.filter(Double::isFinite).summaryStatistics();
      return all.getCount() == 0
          ? new Range(0, 1)
          : new Range(all.getMin(), all.getMax() > all.getMin() ? all.getMax() : all.getMin() + 1);
    }

    int dot(double value, int dots) {
      return Math.clamp(Math.round((value - low) / (high - low) * (dots - 1)), 0, dots - 1);
    }
  }
}
