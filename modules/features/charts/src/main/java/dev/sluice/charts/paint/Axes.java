package dev.sluice.charts.paint;

import static java.util.stream.Collectors.joining;

import dev.sluice.charts.model.Chart;
import dev.sluice.charts.model.Plot;
import java.awt.BasicStroke;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.SimpleDateFormat;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jfree.chart.axis.DateAxis;
import org.jfree.chart.axis.DateTickUnit;
import org.jfree.chart.axis.DateTickUnitType;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.NumberTickUnitSource;
import org.jfree.chart.axis.SymbolAxis;
import org.jfree.chart.axis.TickUnits;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.ui.RectangleInsets;

/** The axes of one plot. */
record Axes(Plot plot, Style style) {
  static final int LONGEST_CATEGORY = 40;
  private static final int LONGEST_NAME = 70;
  private static final double DAY = 86_400_000;

  ValueAxis x() {
    DoubleSummaryStatistics range = xs().summaryStatistics();
    String name = Style.label(plot.xLabel(), LONGEST_NAME);
    ValueAxis axis =
        switch (plot.scale()) {
          case TIME -> times(name, range);
          case CATEGORY -> categories(name);
          case NUMBER ->
              numbers(
                  name,
                  plot.series().stream()
                      .filter(series -> series.mark() != Chart.Mark.HISTOGRAM)
                      .map(Plot.Series::x)
                      .toList(),
                  false);
        };
    axis.setLowerMargin(0.015);
    axis.setUpperMargin(0.015);
    return styled(axis, true);
  }

  ValueAxis y(Chart.Axis side) {
    List<Plot.Series> own = plot.series().stream().filter(series -> series.axis() == side).toList();
    DoubleSummaryStatistics range =
        own.stream()
            .flatMapToDouble(series -> Arrays.stream(series.y()))
            .filter(Double::isFinite)
            .summaryStatistics();
    // Bars and areas are read by their size. Lines start at zero too, unless that would flatten
    // them.
    boolean fromZero =
        own.stream()
                .anyMatch(
                    series ->
                        series.mark() != Chart.Mark.LINE && series.mark() != Chart.Mark.SCATTER)
            || range.getMin() < range.getMax() * 0.6
            || range.getMin() == range.getMax();
    String name = own.stream().map(Plot.Series::measure).distinct().collect(joining(", "));
    NumberAxis axis =
        numbers(
            name.isEmpty() ? "" : Style.label(name, LONGEST_NAME),
            own.stream().map(Plot.Series::y).toList(),
            true);
    axis.setAutoRangeIncludesZero(fromZero);
    if (range.getMin() == 0 && range.getMax() == 0) {
      axis.setRange(0, 1);
    }
    return styled(axis, false);
  }

  private NumberAxis numbers(String name, List<double[]> values, boolean grouped) {
    var axis = new NumberAxis(name);
    axis.setAutoRangeIncludesZero(false);
    axis.setAutoRangeMinimumSize(1e-30);
    double[] finite =
        values.stream().flatMapToDouble(Arrays::stream).filter(Double::isFinite).toArray();
    boolean whole =
        !values.isEmpty() && Arrays.stream(finite).allMatch(value -> value == Math.rint(value));
    double largest = Arrays.stream(finite).map(Math::abs).max().orElse(0);
    String pattern =
        largest >= 1e15 || (largest > 0 && largest < 1e-6)
            ? "0.####E0"
            : grouped || largest >= 10_000 ? "#,##0.#########" : "0.#########";
    axis.setStandardTickUnits(
        new NumberTickUnitSource(
            whole, new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.ROOT))));
    if (!grouped && xs().distinct().limit(2).count() < 2) {
      axis.setAutoRangeMinimumSize(2);
    }
    return axis;
  }

  private DoubleStream xs() {
    return plot.series().stream().flatMapToDouble(series -> Arrays.stream(series.x()));
  }

  private ValueAxis categories(String name) {
    var axis =
        new SymbolAxis(
            name,
            plot.categories().stream()
                .map(label -> Style.label(label, LONGEST_CATEGORY))
                .toArray(String[]::new));
    axis.setGridBandsVisible(false);
    axis.setRange(-0.6, plot.categories().size() - 0.4);
    return axis;
  }

  /** Ticks show as little as tells them apart; the axis's name holds the rest of the date. */
  private ValueAxis times(String name, DoubleSummaryStatistics range) {
    LocalDate first = LocalDate.ofEpochDay((long) Math.floor(range.getMin() / DAY));
    LocalDate last = LocalDate.ofEpochDay((long) Math.floor(range.getMax() / DAY));
    String day = range.getMax() - range.getMin() < DAY ? "" : "MMM d ";
    var units = new TickUnits();
    if (plot.series().stream()
        .flatMapToDouble(
            series ->
                IntStream.range(0, series.x().length)
                    .filter(i -> !Double.isNaN(series.y()[i]))
                    .mapToDouble(i -> series.x()[i]))
        .anyMatch(x -> x % DAY != 0)) {
      add(units, DateTickUnitType.MILLISECOND, "HH:mm:ss.SSS", 1, 10, 100, 500);
      add(units, DateTickUnitType.SECOND, "HH:mm:ss", 1, 5, 10, 30);
      add(units, DateTickUnitType.MINUTE, day + "HH:mm", 1, 2, 5, 10, 15, 30);
      add(units, DateTickUnitType.HOUR, day + "HH:mm", 1, 2, 3, 6, 12);
    }
    add(units, DateTickUnitType.DAY, "MMM d", 1, 2, 7, 14);
    add(units, DateTickUnitType.MONTH, "MMM yyyy", 1, 3, 6);
    add(units, DateTickUnitType.YEAR, "yyyy", 1, 2, 5, 10, 50, 100, 1000);
    var axis =
        new DateAxis(
            name + " (UTC, " + (first.equals(last) ? first : first + " to " + last) + ")",
            TimeZone.getTimeZone("UTC"),
            Locale.US);
    axis.setStandardTickUnits(units);
    axis.setAutoRangeMinimumSize(
        range.getMin() < range.getMax() ? 2 : range.getMin() % DAY == 0 ? 2 * DAY : DAY / 12);
    return axis;
  }

  private static void add(
      TickUnits units, DateTickUnitType type, String pattern, int... multiples) {
    var format = new SimpleDateFormat(pattern, Locale.US);
    format.setTimeZone(TimeZone.getTimeZone("UTC"));
    for (int multiple : multiples) {
      units.add(new DateTickUnit(type, multiple, format));
    }
  }

  private ValueAxis styled(ValueAxis axis, boolean isX) {
    axis.setLabelFont(style.text());
    axis.setLabelPaint(Style.INK);
    axis.setTickLabelFont(style.text());
    axis.setTickLabelPaint(Style.FAINT);
    axis.setAxisLineVisible(isX);
    axis.setAxisLinePaint(Style.RULE);
    axis.setTickMarksVisible(isX);
    axis.setTickMarkPaint(Style.RULE);
    axis.setTickMarkStroke(new BasicStroke(1));
    axis.setTickMarkOutsideLength(4);
    // The insets also set how close two ticks may be.
    axis.setTickLabelInsets(
        axis instanceof SymbolAxis
            ? new RectangleInsets(5, 7, 1, 7)
            : isX ? new RectangleInsets(7, 18, 4, 18) : new RectangleInsets(7, 8, 20, 8));
    return axis;
  }
}
