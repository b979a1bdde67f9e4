package dev.sluice.shell.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.call.Outcome;
import dev.sluice.dashboards.model.Content;
import dev.sluice.dashboards.model.DashboardView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Draws a dashboard in text, one panel below the other. */
public final class TextDashboard {
  private static final int MAX_ROWS = 10;
  private static final int HEAT_COLUMNS = 60;
  private static final String SHADES = "·░▒▓█";

  private final OutputStyle style;
  private final List<String> lines = new ArrayList<>();

  private TextDashboard(OutputStyle style) {
    this.style = style;
  }

  /** The lines for the dashboard that came with a result, if one did. */
  public static Optional<List<String>> of(Outcome.Done result, OutputStyle style) {
    return DashboardView.beside(result)
        .map(view -> new TextDashboard(style).draw(view, result.json()));
  }

  private List<String> draw(DashboardView view, ObjectNode result) {
    lines.add(paint(OutputStyle.Colour.STRONG, view.title()));
    if (!view.filterLine().isEmpty()) {
      lines.add(paint(OutputStyle.Colour.FAINT, view.filterLine()));
    }
    boolean afterFigure = false;
    for (DashboardView.PanelView panel : view.rows().stream().flatMap(List::stream).toList()) {
      boolean figure = panel.content() instanceof Content.Figure;
      if (!figure || !afterFigure) {
        lines.add("");
      }
      afterFigure = figure;
      draw(panel);
    }
    List<String> rest = TextView.of(result.deepCopy().retain("choices", "link", "path"), style);
    if (!rest.isEmpty()) {
      lines.add("");
      lines.addAll(rest);
    }
    return lines;
  }

  private void draw(DashboardView.PanelView panel) {
    String title = paint(OutputStyle.Colour.NAME, panel.title());
    String age = "  " + paint(OutputStyle.Colour.FAINT, "(" + panel.age() + ")");
    lines.add(
        switch (panel.content()) {
          case Content.Figure(var text, var unit) ->
              title + ": " + paint(OutputStyle.Colour.STRONG, (text + " " + unit).strip()) + age;
          case Content.Note _ -> title;
          case null, default -> title + age;
        });
    switch (panel.content()) {
      case null -> lines.add("  " + paint(OutputStyle.Colour.BAD, String.valueOf(panel.error())));
      case Content.Figure _ -> {}
      case Content.Note(var text) -> indent(TerminalText.block(text).lines().toList());
      case Content.Table table -> table(table);
      case Content.HeatMap map -> heatMap(map);
      case Content.Drawing(var plot, var _) ->
          lines.addAll(
              plot.series().isEmpty() ? List.of("  (no rows)") : new TextPlot(plot, style).lines());
    }
  }

  private void table(Content.Table table) {
    List<List<JsonNode>> rows =
        table.rows().stream().limit(MAX_ROWS).map(row -> row.valueStream().toList()).toList();
    indent(TextTable.lines(new Grid(table.columns(), rows), style, 2));
    if (rows.size() < table.rows().size()) {
      String count = (table.truncated() ? "over " : "") + table.rows().size();
      lines.add(
          "  " + paint(OutputStyle.Colour.FAINT, "(" + rows.size() + " of " + count + " rows)"));
    }
  }

  /** Where there are more cells than columns, a column shows the greatest of its cells. */
  private void heatMap(Content.HeatMap map) {
    if (map.xs().isEmpty()) {
      lines.add("  (no rows)");
      return;
    }
    int merged = Math.ceilDiv(map.xs().size(), HEAT_COLUMNS);
    int columns = Math.ceilDiv(map.xs().size(), merged);
    int each = Math.min(6, HEAT_COLUMNS / columns);
    List<String> labels = map.ys().stream().map(TextPlot::label).toList();
    int margin = labels.stream().mapToInt(OutputStyle::columns).max().orElse(0);
    for (int y = 0; y < labels.size(); y++) {
      var line = new StringBuilder("  " + labels.get(y));
      line.repeat(" ", margin - OutputStyle.columns(labels.get(y))).append(" │");
      for (int x = 0; x < map.xs().size(); x += merged) {
        int shade =
            Arrays.stream(map.cells()[y], x, Math.min(x + merged, map.xs().size()))
                .filter(Double::isFinite)
                .mapToInt(
                    value ->
                        SHADES.charAt((int) Math.round(map.share(value) * (SHADES.length() - 1))))
                .reduce((one, other) -> SHADES.indexOf(one) > SHADES.indexOf(other) ? one : other)
                .orElse(' ');
        line.repeat(shade, each);
      }
      lines.add(line.toString().stripTrailing());
    }
    String first = TextPlot.label(map.xs().getFirst());
    String last = TextPlot.label(map.xs().getLast());
    lines.add(
        " ".repeat(margin + 4)
            + first
            + " ".repeat(Math.max(1, columns * each - first.length() - last.length()))
            + last);
    lines.add(
        "  %s: %s %s %s"
            .formatted(
                TextPlot.label(map.measure()),
                Content.readable(map.min()),
                SHADES,
                Content.readable(map.max())));
  }

  private void indent(List<String> more) {
    more.forEach(line -> lines.add("  " + line));
  }

  private String paint(OutputStyle.Colour colour, String text) {
    return style.paint(colour, TerminalText.line(text));
  }
}
