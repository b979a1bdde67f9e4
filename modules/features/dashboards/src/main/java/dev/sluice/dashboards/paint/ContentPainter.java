package dev.sluice.dashboards.paint;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.charts.model.Canvas;
import dev.sluice.charts.paint.Cells;
import dev.sluice.charts.paint.Painter;
import dev.sluice.charts.paint.Style;
import dev.sluice.dashboards.model.Content;
import dev.sluice.dashboards.model.DashboardView;
import java.awt.Color;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Paints one panel's content, or its error, into the room that it has. */
record ContentPainter(Pen pen, Style style, Path fonts, int width, int height) {
  private static final int LINE = 23;
  private static final int MOST_LINES = 10;
  private static final int LETTER_WIDTH = 7;
  private static final int LONGEST_CELL = 400;
  private static final Color BAD = new Color(0xa51d2d);

  static int heightOf(DashboardView.PanelView panel, int width) {
    return switch (panel.content()) {
      case null -> LINE * lines(String.valueOf(panel.error()), width).size();
      case Content.Note(var text) -> LINE * lines(text, width).size();
      case Content.Figure _ -> 50;
      case Content.Table table -> LINE * (Math.min(table.rows().size(), MOST_LINES) + 2);
      case Content.Drawing _ -> 290;
      case Content.HeatMap map -> Math.clamp(map.ys().size() * 18L, 120, 700) + 2 * LINE;
    };
  }

  void paint(DashboardView.PanelView panel) {
    switch (panel.content()) {
      case null -> paragraph(String.valueOf(panel.error()), BAD);
      case Content.Note(var text) -> paragraph(text, Style.INK);
      case Content.Figure figure -> figure(figure);
      case Content.Table table -> table(table);
      case Content.HeatMap map -> heatMap(map);
      case Content.Drawing drawing ->
          new Painter(drawing.plot(), new Canvas(Canvas.Format.PNG, width, height), fonts)
              .draw(pen.graphics(), height);
    }
  }

  private void paragraph(String text, Color colour) {
    List<String> lines = lines(text, width);
    pen.using(style.text(), colour);
    IntStream.range(0, lines.size()).forEach(i -> pen.left(lines.get(i), 0, 14 + i * LINE, width));
  }

  private static List<String> lines(String text, int width) {
    String line = "(.{1,%d})(?: +|$)".formatted(width / LETTER_WIDTH);
    return text.lines()
        .limit(MOST_LINES)
        .map(paragraph -> paragraph.substring(0, Math.min(paragraph.length(), 2000)))
        .flatMap(paragraph -> paragraph.replaceAll(line, "$1\n").lines())
        .limit(MOST_LINES)
        .toList();
  }

  private void figure(Content.Figure figure) {
    pen.using(style.heading().deriveFont(32f), Style.INK).left(figure.text(), 0, 34, width);
    int end = pen.widthOf(figure.text()) + 8;
    pen.using(style.text(), Style.FAINT).left(figure.unit(), end, 34, width - end);
  }

  private void table(Content.Table table) {
    List<ArrayNode> rows = table.rows().stream().limit(height / LINE - 2).toList();
    int[] widths = columnWidths(table, rows);
    for (int column = 0, x = 0; column < widths.length; x += widths[column++]) {
      for (int row = -1; row < rows.size(); row++) {
        pen.using(style.text(), row < 0 ? Style.FAINT : Style.INK);
        String text =
            row < 0 ? table.columns().get(column) : Cells.label(rows.get(row).get(column));
        int y = 14 + (row + 1) * LINE;
        if (table.numeric().get(column)) {
          pen.right(text, x + widths[column] - 14, y, widths[column] - 14);
        } else {
          pen.left(text, x, y, widths[column] - 14);
        }
      }
    }
    IntStream.rangeClosed(1, rows.size())
        .forEach(row -> pen.fill(Style.GRID, 0, row * LINE - 2, width, 1));
    String count = (table.truncated() ? "over " : "") + Content.readable(table.rows().size());
    pen.using(style.text(), Style.FAINT)
        .left(
            table.rows().isEmpty()
                ? "No rows"
                : rows.size() < table.rows().size() ? rows.size() + " of " + count + " rows" : "",
            0,
            14 + (rows.size() + 1) * LINE,
            width);
  }

  /** Spare room is shared out. Where there is too little, the widest columns give way. */
  private int[] columnWidths(Content.Table table, List<ArrayNode> rows) {
    pen.using(style.text(), Style.INK);
    int[] wanted = new int[table.columns().size()];
    for (int column = 0; column < wanted.length; column++) {
      var labels = new ArrayList<>(List.of(table.columns().get(column)));
      for (ArrayNode row : rows) {
        labels.add(Cells.label(row.get(column)));
      }
      wanted[column] = 16 + widest(labels);
    }
    int cap =
        IntStream.iterate(width, each -> each > 60, each -> each - 4)
            .filter(each -> IntStream.of(wanted).map(one -> Math.min(one, each)).sum() <= width)
            .findFirst()
            .orElse(60);
    int spare = Math.max(0, width - IntStream.of(wanted).map(one -> Math.min(one, cap)).sum());
    return IntStream.of(wanted).map(one -> Math.min(one, cap) + spare / wanted.length).toArray();
  }

  private void heatMap(Content.HeatMap map) {
    pen.using(style.text().deriveFont(12f), Style.FAINT);
    if (map.xs().isEmpty()) {
      pen.left("No rows", 0, 14, width);
      return;
    }
    int left = Math.min(width / 4, widest(map.ys()) + 10);
    int bottom = height - 2 * LINE;
    double across = (double) (width - left) / map.xs().size();
    double down = (double) bottom / map.ys().size();
    int everyX = (int) Math.ceil((Math.min(widest(map.xs()), 160) + 12) / across);
    for (int x = 0; x + everyX <= map.xs().size(); x += everyX) {
      pen.left(
          map.xs().get(x), left + (int) (x * across) + 2, bottom + 15, (int) (everyX * across) - 6);
    }
    for (int y = 0; y < map.ys().size(); y++) {
      pen.right(map.ys().get(y), left - 8, (int) ((y + 0.5) * down) + 4, left - 8);
    }
    pen.right(
        "%s by %s and %s, from %s (light) to %s (dark)"
            .formatted(
                map.measure(),
                map.xLabel(),
                map.yLabel(),
                Content.readable(map.min()),
                Content.readable(map.max())),
        width,
        height - 6,
        width);
    for (int y = 0; y < map.ys().size(); y++) {
      for (int x = 0; x < map.xs().size(); x++) {
        double value = map.cells()[y][x];
        if (!Double.isNaN(value)) {
          int fromX = (int) (x * across);
          int fromY = (int) (y * down);
          pen.fill(
              Style.colour(0, (int) (25 + 230 * map.share(value))),
              left + fromX,
              fromY,
              Math.max(1, (int) ((x + 1) * across) - fromX - 1),
              (int) ((y + 1) * down) - fromY - 1);
        }
      }
    }
  }

  private int widest(List<String> labels) {
    return labels.stream()
        .mapToInt(label -> pen.widthOf(Style.label(label, LONGEST_CELL)))
        .max()
        .orElse(0);
  }
}
