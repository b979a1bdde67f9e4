package dev.sluice.shell.render;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jline.utils.WCWidth;

/** Draws a grid in aligned columns, with numbers to the right. */
final class TextTable {
  /** A longer value overflows its column, uncut, so that it does not pad every other row. */
  private static final int MAX_PADDED_WIDTH = 80;

  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?|NULL|");

  private TextTable() {}

  static List<String> lines(Grid grid) {
    List<String> header = grid.names().stream().map(Visible::line).toList();
    List<List<String>> rows =
        grid.rows().stream().map(row -> row.stream().map(TextTable::cell).toList()).toList();
    int[] widths = header.stream().mapToInt(TextTable::width).toArray();
    var textual = new BitSet();
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], width(row.get(i)));
        textual.set(i, textual.get(i) || !NUMBER.matcher(row.get(i)).matches());
      }
    }
    var lines = new ArrayList<String>();
    lines.add(line(header, widths, textual));
    lines.add(line(IntStream.of(widths).mapToObj("─"::repeat).toList(), widths, textual));
    rows.forEach(row -> lines.add(line(row, widths, textual)));
    return lines;
  }

  static String cell(JsonNode value) {
    return value.isNull()
        ? "NULL"
        : value.isContainerNode() ? Visible.json(value) : Visible.line(value.asText());
  }

  private static String line(List<String> cells, int[] widths, BitSet textual) {
    var line = new StringJoiner("  ");
    for (int i = 0; i < widths.length; i++) {
      String padding = " ".repeat(widths[i] - width(cells.get(i)));
      line.add(textual.get(i) ? cells.get(i) + padding : padding + cells.get(i));
    }
    return line.toString().stripTrailing();
  }

  private static int width(String text) {
    return Math.min(
        MAX_PADDED_WIDTH,
        text.codePoints()
            .limit(4 * MAX_PADDED_WIDTH)
            .map(c -> Math.max(0, WCWidth.wcwidth(c)))
            .sum());
  }
}
