package dev.sluice.sql.dialect.postgres;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.sluice.core.rows.PrintedCell;
import dev.sluice.core.text.Utf8;
import dev.sluice.sql.engine.DbDriver;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Splits a line of {@code COPY}'s text format into cells. A tab ends each cell and a line feed the
 * last, a backslash escapes those and other characters, and {@code \N} is null.
 */
final class CopiedRow {
  private final Cell[] cells;

  CopiedRow(List<DbDriver.Column> columns) {
    cells =
        columns.stream()
            .map(column -> new Cell((PostgresTypes.Known) column.reader()))
            .toArray(Cell[]::new);
  }

  /** Escapes are undone in the line itself. */
  PrintedCell[] split(byte[] line) {
    int at = 0;
    for (Cell cell : cells) {
      at = cell.read(line, at) + 1;
    }
    if (at != line.length) {
      throw new IllegalStateException("A row has more cells than the query has columns.");
    }
    return cells;
  }

  private static final class Cell implements PrintedCell {
    private final PostgresTypes.Known type;
    private final Utf8 printed = new Utf8();
    private final Utf8 respelt = new Utf8();
    private boolean isNull;
    private @Nullable Utf8 text;

    Cell(PostgresTypes.Known type) {
      this.type = type;
    }

    /** Returns where the cell ends. */
    int read(byte[] line, int start) {
      int at = start;
      while (line[at] != '\t' && line[at] != '\n' && line[at] != '\\') {
        at++;
      }
      isNull = false;
      if (line[at] == '\\') {
        at = unescape(line, start, at);
      } else {
        printed.view(line, start, at);
      }
      text = isNull ? null : type.spelling().text(printed, respelt);
      return at;
    }

    private int unescape(byte[] line, int start, int firstEscape) {
      isNull = line[firstEscape + 1] == 'N';
      int at = firstEscape;
      int end = firstEscape;
      for (; line[at] != '\t' && line[at] != '\n'; at++) {
        line[end++] = line[at] == '\\' ? escaped(line[++at]) : line[at];
      }
      printed.view(line, start, end);
      return at;
    }

    private static byte escaped(byte letter) {
      return switch (letter) {
        case 'b' -> '\b';
        case 'f' -> '\f';
        case 'n' -> '\n';
        case 'r' -> '\r';
        case 't' -> '\t';
        case 'v' -> 0x0B;
        default -> letter;
      };
    }

    @Override
    public JsonNode value() {
      return isNull ? NullNode.instance : type.convert().apply(printed.toString());
    }

    @Override
    public @Nullable Utf8 text() {
      return text;
    }

    @Override
    public boolean isString() {
      return type.spelling() != Spelling.INTEGER && type.spelling() != Spelling.BOOLEAN;
    }
  }
}
