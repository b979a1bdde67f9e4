package dev.sluice.charts.paint;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.charts.model.Chart;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.rows.Rows;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts one layer's rows into series. */
final class LayerRows implements RowSink {
  private static final int MAX_SERIES = 20;

  private final Chart.Layer layer;
  private final XAxis axis;
  private final IntConsumer counter;
  private final SequencedMap<Key, Points> series = new LinkedHashMap<>();
  private List<Rows.Column> columns = List.of();
  private List<Integer> ys = List.of();
  private int x;
  private int split;
  private boolean chosen;
  private long withoutX;

  /** The column that a series measures, and the value that sets its rows apart, if any does. */
  record Key(String measure, @Nullable String group) {}

  /** {@code counter} hears how many points each row adds. */
  LayerRows(Chart.Layer layer, XAxis axis, IntConsumer counter) {
    this.layer = layer;
    this.axis = axis;
    this.counter = counter;
  }

  Chart.Layer layer() {
    return layer;
  }

  SequencedMap<Key, Points> series() {
    return series;
  }

  String xLabel() {
    return columns.isEmpty() ? "" : columns.get(x).name();
  }

  long withoutX() {
    return withoutX;
  }

  String nameOf(Key key) {
    return key.group() == null
        ? key.measure()
        : ys.size() > 1 ? key.group() + " " + key.measure() : key.group();
  }

  @Override
  public void columns(List<Rows.Column> all) {
    columns = all;
    split = layer.series() == null ? -1 : indexOf(layer.series());
    String y = layer.y();
    if (y != null) {
      ys =
          all.stream().anyMatch(column -> column.name().equals(y))
              ? List.of(indexOf(y))
              : Stream.of(y.split(",")).map(name -> indexOf(name.strip())).toList();
    }
    x =
        layer.x() != null
            ? indexOf(layer.x())
            : isHistogram() && !ys.isEmpty() ? ys.getFirst() : split == 0 && all.size() > 1 ? 1 : 0;
  }

  @Override
  public boolean row(ArrayNode values) {
    if (!chosen) {
      choose(values);
    }
    double place = axis.place(values.get(x), columns.get(x));
    if (Double.isNaN(place)) {
      withoutX++;
      return true;
    }
    String group = split < 0 ? null : Cells.label(values.get(split));
    if (isHistogram()) {
      pointsOf(new Key("count", group)).add(place, 1);
    } else {
      for (int y : ys) {
        pointsOf(new Key(columns.get(y).name(), group))
            .add(place, Cells.number(values.get(y), columns.get(y)));
      }
    }
    counter.accept(Math.max(1, ys.size()));
    return true;
  }

  /** Settles what the caller left open, now that there are values to go by. */
  private void choose(ArrayNode first) {
    chosen = true;
    if (isHistogram()) {
      // A histogram has one variable. Given both, it is y, unless y only names the count.
      if (!ys.isEmpty() && !Cells.isNumeric(first.get(x), columns.get(x))) {
        x = ys.getFirst();
      }
      ys = List.of();
    } else if (ys.isEmpty()) {
      ys =
          IntStream.range(0, columns.size())
              .filter(i -> i != x && i != split && Cells.isNumeric(first.get(i), columns.get(i)))
              .boxed()
              .toList();
      if (ys.isEmpty()) {
        throw SluiceException.badParams(
                "The query has no column of numbers beside '" + xLabel() + "'.")
            .hint("Select one, or name it in 'y'.");
      }
    }
  }

  private boolean isHistogram() {
    return layer.kind() == Chart.Mark.HISTOGRAM;
  }

  private Points pointsOf(Key key) {
    if (series.size() == MAX_SERIES && !series.containsKey(key)) {
      throw SluiceException.tooLarge("A layer has at most " + MAX_SERIES + " series.")
          .hint("Filter or group the rows, or split by another column.");
    }
    return series.computeIfAbsent(key, _ -> new Points());
  }

  private int indexOf(String name) {
    List<String> names = columns.stream().map(Rows.Column::name).toList();
    return names.contains(name)
        ? names.indexOf(name)
        : IntStream.range(0, names.size())
            .filter(i -> names.get(i).equalsIgnoreCase(name))
            .findFirst()
            .orElseThrow(
                () -> SluiceException.unknown(ErrorCode.BAD_PARAMS, "column", name, names));
  }
}
