package dev.sluice.sql.actions;

import static java.nio.charset.StandardCharsets.UTF_8;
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
import dev.sluice.core.rows.PrintedCell;
import dev.sluice.core.rows.Rows;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.text.Csv;
import dev.sluice.core.text.Pseudonym;
import dev.sluice.sql.engine.PrintedSink;
import dev.sluice.sql.model.DbEngine;
import dev.sluice.sql.model.ExportFormat;
import dev.sluice.sql.model.SqlOperation;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Masks rows and writes them as CSV, JSON Lines or INSERT statements. */
final class ExportWriter implements PrintedSink {
  private static final long MAX_BYTES = 16L << 30;
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int ROWS_PER_REPORT = 10_000;

  private final SqlOperation.Export export;
  private final OutputStream out;
  private final Call call;
  private final Csv csv = new Csv();
  private final MaskedColumns masked = new MaskedColumns();
  private UnaryOperator<ArrayNode> mask = row -> row;
  private Masker.Cells[] cellMasks = {};
  private List<String> keys = List.of();
  private String insert = "";

  private long rows;
  private long bytes;

  ExportWriter(SqlOperation.Export export, OutputStream out, Call call) {
    this.export = export;
    this.out = new BufferedOutputStream(out, BUFFER_BYTES);
    this.call = call;
  }

  @Override
  public void columns(List<Rows.Column> columns) {
    List<String> names = columns.stream().map(Rows.Column::name).map(call.masker()::mask).toList();
    mask = call.masker().forRows(names);
    cellMasks = names.stream().map(call.masker()::forCells).toArray(Masker.Cells[]::new);
    keys = distinct(names);
    masked.named(keys);
    DbEngine engine = export.connection().value().engine();
    insert =
        "INSERT INTO "
            + Stream.of(export.table().split("\\.", 2)).map(engine::quote).collect(joining("."))
            + keys.stream().map(engine::quote).collect(joining(", ", " (", ") VALUES ("));
    if (export.format() == ExportFormat.CSV) {
      Json.strings(names).forEach(csv::add);
      csv.endRecord();
    }
  }

  @Override
  public boolean row(ArrayNode values) {
    ArrayNode shown =
        export.format() == ExportFormat.SQL ? maskLiterals(values) : mask.apply(values);
    masked.note(shown);
    switch (export.format()) {
      case CSV -> {
        shown.forEach(csv::add);
        csv.endRecord();
      }
      case JSONL -> {
        ObjectNode object = Json.object();
        for (int i = 0; i < keys.size(); i++) {
          object.set(keys.get(i), shown.get(i));
        }
        writeLine(Json.write(object));
      }
      case SQL ->
          writeLine(
              shown.valueStream().map(JsonNode::textValue).collect(joining(", ", insert, ");")));
      case PARQUET -> throw new IllegalStateException("Parquet is not text.");
    }
    endRow();
    return true;
  }

  @Override
  public void printedRow(PrintedCell[] cells) {
    if (export.format() != ExportFormat.CSV) {
      var _ = row(Json.array(Arrays.asList(cells), PrintedCell::value));
      return;
    }
    for (int i = 0; i < cells.length; i++) {
      JsonNode shown = cellMasks[i].mask(cells[i]);
      if (shown == null) {
        csv.add(requireNonNull(cells[i].text()));
      } else {
        masked.note(i, shown);
        csv.add(shown);
      }
    }
    csv.endRecord();
    endRow();
  }

  ObjectNode finish() {
    flush();
    return Json.object().put("rowCount", rows).setAll(masked.describe());
  }

  private void endRow() {
    if (csv.size() >= BUFFER_BYTES) {
      flush();
    }
    if (++rows % ROWS_PER_REPORT == 0) {
      call.progress().report(rows, 0, rows + " rows");
    }
  }

  /** What replaces part of a literal might have taken a quote with it, and then replaces it all. */
  private ArrayNode maskLiterals(ArrayNode literals) {
    ArrayNode shown = mask.apply(literals);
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
    return shown;
  }

  private static boolean onlyPseudonymsDiffer(String literal, String replaced) {
    return !replaced.contains(Secret.MASK)
        && literal.endsWith("'")
        && quotesIn(literal) == quotesIn(replaced);
  }

  private static long quotesIn(String text) {
    return text.chars().filter(c -> c == '\'').count();
  }

  private void writeLine(String line) {
    byte[] encoded = line.getBytes(UTF_8);
    bytes += encoded.length + 1;
    requireRoom(bytes);
    try {
      out.write(encoded);
      out.write('\n');
    } catch (IOException e) {
      throw SluiceException.io("write the export", e);
    }
  }

  private void flush() {
    bytes += csv.size();
    requireRoom(bytes);
    try {
      csv.moveTo(out);
      out.flush();
    } catch (IOException e) {
      throw SluiceException.io("write the export", e);
    }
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
}
