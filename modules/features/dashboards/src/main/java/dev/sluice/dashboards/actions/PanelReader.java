package dev.sluice.dashboards.actions;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.charts.model.Canvas;
import dev.sluice.charts.model.Plot;
import dev.sluice.charts.paint.Cells;
import dev.sluice.charts.paint.ChartData;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.JsonSize;
import dev.sluice.core.SluiceException;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.rows.Rows;
import dev.sluice.core.text.Names;
import dev.sluice.dashboards.definition.Panel;
import dev.sluice.dashboards.definition.Query;
import dev.sluice.dashboards.model.Content;
import dev.sluice.dashboards.model.DashboardOperation;
import dev.sluice.dashboards.model.DashboardView;
import dev.sluice.flows.template.References;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the rows of a panel's queries into its content. */
record PanelReader(Viewer viewer) {
  private static final int MAX_TABLE_ROWS = 1000;
  private static final int ROWS_IN_SUMMARY = 5;
  private static final int BYTES_IN_SUMMARY = 1500;

  Reading<Shown> read(Panel panel) {
    if (panel.body() instanceof Panel.NoteBody(var text)) {
      return Reading.of(
          new Shown(new Content.Note(viewer.call().masker().mask(text)), Json.object()),
          viewer.began());
    }
    Scope scope = viewer.call().scope();
    List<Panel.Layer> layers = panel.layers(scope);
    return viewer.show(
        Arrays.asList(panel.type(), panel.body(), panel.click(), layers),
        panel.queries(scope),
        panel.refresh(),
        source ->
            switch (panel.body()) {
              case Panel.TableBody(var query) ->
                  table(source.first(MAX_TABLE_ROWS, query), panel.click());
              case Panel.NumberBody number -> number(source.first(1, number.query()), number);
              case Panel.HeatMapBody map ->
                  HeatMaps.of(source.first(HeatMaps.MAX_ROWS, map.query()), map, panel.click());
              default -> chart(layers, source, panel.click());
            });
  }

  /** The rows of a filter's query. Its first column holds the choices. */
  Reading<Shown> choices(Query query) {
    return viewer.show(
        "choices",
        List.of(query),
        viewer.dashboard().refresh(),
        source -> table(source.first(MAX_TABLE_ROWS, query), null));
  }

  /** The rows behind a panel. */
  Rows rows(DashboardOperation.ReadRows wanted) {
    Panel panel = viewer.dashboard().panel(wanted.panel());
    List<Query> queries = panel.queries(viewer.call().scope());
    if (wanted.query() > queries.size()) {
      throw SluiceException.badParams(
          "The panel '" + panel.id() + "' has no query " + wanted.query() + ".");
    }
    Consumer<RowSink> reader =
        sink -> viewer.read(queries.get(wanted.query() - 1), panel.refresh(), sink);
    return FirstRows.of(wanted.limit(), reader);
  }

  private static Shown table(Rows rows, DashboardView.@Nullable Click click) {
    if (click != null) {
      var _ = FirstRows.column(rows, click.column(), 0);
    }
    List<String> names = rows.columns().stream().map(Rows.Column::name).toList();
    List<Boolean> numeric =
        IntStream.range(0, names.size()).mapToObj(i -> isNumeric(rows, i)).toList();
    ObjectNode summary = Json.object().put("rowCount", rows.rows().size());
    summary.set("columns", Json.strings(names));
    summary.set(
        "firstRows",
        JsonSize.fit(
            Json.array().addAll(rows.rows().stream().limit(ROWS_IN_SUMMARY).toList()),
            BYTES_IN_SUMMARY));
    return new Shown(
        new Content.Table(names, numeric, rows.rows(), rows.truncated()),
        rows.truncated() ? summary.put("note", "The query has more rows than these.") : summary);
  }

  private static boolean isNumeric(Rows rows, int column) {
    return rows.rows().stream()
        .map(row -> row.get(column))
        .allMatch(cell -> cell.isNull() || Cells.isNumeric(cell, rows.columns().get(column)));
  }

  private static Shown number(Rows rows, Panel.NumberBody body) {
    if (rows.truncated()) {
      throw SluiceException.badParams(
              "A number's query must give one row, and this one gives more.")
          .hint("Aggregate, or add ORDER BY and LIMIT 1.");
    }
    int column = FirstRows.column(rows, body.value(), 0);
    JsonNode value = rows.rows().isEmpty() ? NullNode.instance : rows.rows().getFirst().get(column);
    String text =
        value.isNull()
            ? "–"
            : References.asNumber(value)
                .filter(number -> Cells.isNumeric(value, rows.columns().get(column)))
                .map(Content::readable)
                .orElseGet(() -> Names.abbreviate(Cells.label(value)));
    return new Shown(
        new Content.Figure(text, value.isNull() ? "" : body.unit()),
        Json.object().set("value", value));
  }

  private static Shown chart(
      List<Panel.Layer> layers, Viewer.RowSource source, DashboardView.@Nullable Click click) {
    var data = new ChartData("");
    layers.forEach(layer -> data.addLayer(layer.drawn(), sink -> source.read(layer.query(), sink)));
    Plot plot = data.plot(Canvas.DEFAULT);
    String series = layers.getFirst().drawn().series();
    requireClickable(
        click, series == null ? List.of(plot.xLabel()) : List.of(plot.xLabel(), series));
    return new Shown(
        new Content.Drawing(series != null && layers.size() == 1 ? byName(plot) : plot, series),
        data.summary());
  }

  /** Rows come in any order, and a series should keep its colour from one refresh to the next. */
  private static Plot byName(Plot plot) {
    return new Plot(
        plot.title(),
        plot.scale(),
        plot.xLabel(),
        plot.categories(),
        plot.series().stream().sorted(Comparator.comparing(Plot.Series::name)).toList());
  }

  static void requireClickable(DashboardView.@Nullable Click click, List<String> columns) {
    if (click != null && columns.stream().noneMatch(click.column()::equalsIgnoreCase)) {
      throw SluiceException.unknown(
              ErrorCode.BAD_PARAMS, "column to click", click.column(), columns)
          .hint(
              "Write click: {filter: " + click.filter() + ", column: " + columns.getFirst() + "}.");
    }
  }
}
