package dev.sluice.sql.actions;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Call;
import dev.sluice.core.area.Masker;
import dev.sluice.core.rows.MaskedColumns;
import dev.sluice.core.rows.MaskingBuffer;
import dev.sluice.core.rows.PrintedCell;
import dev.sluice.core.rows.Rows;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.text.Pseudonym;
import dev.sluice.sql.engine.PrintedSink;
import dev.sluice.sql.model.DbEngine;
import dev.sluice.sql.model.ExportFormat;
import dev.sluice.sql.model.SqlOperation;
import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Masks rows and writes them as CSV, JSON Lines or INSERT statements. */
final class ExportWriter implements PrintedSink {
  private static final long MAX_BYTES = 16L << 30;
  static final int BUFFER_BYTES = 1 << 16;
  private static final int ROWS_PER_REPORT = 10_000;

  private final SqlOperation.Export export;
  private final OutputStream out;
  private final Call call;
  private final MaskedColumns masked = new MaskedColumns();
  private @Nullable MaskingBuffer buffer;
  private Masker.Cells[] cellMasks = {};
  private @Nullable ExportLines lines;
  private long rows;

  ExportWriter(SqlOperation.Export export, OutputStream file, Call call) {
    this.export = export;
    this.call = call;
    out = new BufferedOutputStream(new Limited(file), BUFFER_BYTES);
  }

  @Override
  public void columns(List<Rows.Column> columns) {
    Masker masker = call.masker();
    List<String> names = columns.stream().map(Rows.Column::name).map(masker::mask).toList();
    buffer = new MaskingBuffer(masker, names, this::write);
    cellMasks = names.stream().map(masker::forCells).toArray(Masker.Cells[]::new);
    List<String> keys = distinct(names);
    masked.named(keys);
    try {
      lines =
          switch (export.format()) {
            case CSV -> new ExportLines.CsvLines(names, out);
            case JSONL -> new ExportLines.JsonLines(keys, out);
            case SQL -> new ExportLines.Inserts(insertInto(keys), out);
            case PARQUET -> throw new IllegalStateException("Parquet is not text.");
          };
    } catch (IOException e) {
      throw unwritten(e);
    }
  }

  @Override
  public boolean row(ArrayNode values) {
    return buffer().add(values);
  }

  private boolean write(ArrayNode values, ArrayNode shown) {
    if (export.format() == ExportFormat.SQL) {
      mendLiterals(values, shown);
    }
    masked.note(shown);
    try {
      for (int i = 0; i < shown.size(); i++) {
        lines().add(i, shown.get(i));
      }
      endRow();
    } catch (IOException e) {
      throw unwritten(e);
    }
    return true;
  }

  @Override
  public void printedRow(PrintedCell[] cells) {
    if (buffer().holdsBack()) {
      var _ = row(Json.array(List.of(cells), PrintedCell::value));
      return;
    }
    try {
      for (int i = 0; i < cells.length; i++) {
        JsonNode shown = cellMasks[i].mask(cells[i]);
        if (shown == null) {
          lines().add(i, cells[i]);
        } else {
          masked.note(i, shown);
          lines().add(i, shown);
        }
      }
      endRow();
    } catch (IOException e) {
      throw unwritten(e);
    }
  }

  ObjectNode finish() throws IOException {
    if (lines != null) {
      buffer().finish();
      lines.finish();
    }
    out.flush();
    return Json.object().put("rowCount", rows).setAll(masked.describe());
  }

  private MaskingBuffer buffer() {
    return requireNonNull(buffer, "Rows came before their columns");
  }

  private ExportLines lines() {
    return requireNonNull(lines, "Rows came before their columns");
  }

  private void endRow() throws IOException {
    lines().endRow();
    if (++rows % ROWS_PER_REPORT == 0) {
      call.progress().report(rows, 0, rows + " rows");
    }
  }

  private String insertInto(List<String> columns) {
    DbEngine engine = export.connection().value().engine();
    return "INSERT INTO "
        + Stream.of(export.table().split("\\.", 2)).map(engine::quote).collect(joining("."))
        + columns.stream().map(engine::quote).collect(joining(", ", " (", ") VALUES ("));
  }

  /** What replaces part of a literal might have taken a quote with it, and then replaces it all. */
  private static void mendLiterals(ArrayNode literals, ArrayNode shown) {
    for (int i = 0; i < literals.size(); i++) {
      String literal = literals.get(i).textValue();
      String replaced = shown.get(i).textValue();
      if (!literal.equals(replaced) && !onlyPseudonymsDiffer(literal, replaced)) {
        shown.set(
            i,
            literal.equals("NULL")
                ? literal
                : "'" + (Pseudonym.parse(replaced).isPresent() ? replaced : Secret.MASK) + "'");
      }
    }
  }

  private static boolean onlyPseudonymsDiffer(String literal, String replaced) {
    return !replaced.contains(Secret.MASK)
        && literal.endsWith("'")
        && quotesIn(literal) == quotesIn(replaced);
  }

  private static long quotesIn(String text) {
    return text.chars().filter(c -> c == '\'').count();
  }

  private static SluiceException unwritten(IOException cause) {
    return SluiceException.io("write the export", cause);
  }

  static void requireRoom(long bytes) {
    if (bytes > MAX_BYTES) {
      throw new SluiceException(ErrorCode.TOO_LARGE, "An export holds at most 16 GiB.")
          .hint("Export it in parts.");
    }
  }

  /** A second column {@code id} becomes {@code id_2}. */
  private static List<String> distinct(List<String> names) {
    var keys = new LinkedHashSet<String>();
    for (String name : names) {
      String key = name;
      for (int n = 2; keys.contains(key) || (n > 2 && names.contains(key)); n++) {
        key = name + "_" + n;
      }
      keys.add(key);
    }
    return List.copyOf(keys);
  }

  /** Stands behind a buffer, which writes only arrays. */
  private static final class Limited extends FilterOutputStream {
    private long written;

    Limited(OutputStream file) {
      super(file);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      written += length;
      requireRoom(written);
      out.write(bytes, offset, length);
    }
  }
}
