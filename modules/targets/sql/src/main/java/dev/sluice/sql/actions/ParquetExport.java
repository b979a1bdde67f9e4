package dev.sluice.sql.actions;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.area.Call;
import dev.sluice.core.rows.MaskedColumns;
import dev.sluice.core.rows.MaskingBuffer;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.rows.Rows;
import dev.sluice.sql.dialect.duckdb.ParquetFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Masks rows and writes them as Parquet, with the types that a capture would give them. */
final class ParquetExport implements RowSink {
  private final Call call;
  private final MaskedColumns masked = new MaskedColumns();
  private RowSink file = RowSink.NONE;
  private @Nullable MaskingBuffer buffer;

  ParquetExport(Call call) {
    this.call = call;
  }

  ObjectNode write(Path path, boolean keepsText, Consumer<RowSink> source) throws IOException {
    ParquetFile.Written written =
        new ParquetFile(path, call.cancellation())
            .write(
                keepsText,
                (rows, bytes) -> {
                  ExportWriter.requireRoom(bytes);
                  call.progress().report(rows, 0, rows + " rows");
                },
                sink -> {
                  file = masked.watching(sink);
                  source.accept(this);
                  if (buffer != null) {
                    buffer.finish();
                  }
                });
    ObjectNode result = Json.object().put("rowCount", written.rows());
    if (!written.keptAsText().isEmpty()) {
      result.set("keptAsText", Json.strings(written.keptAsText()));
    }
    return result.setAll(masked.describe());
  }

  @Override
  public void columns(List<Rows.Column> columns) {
    List<Rows.Column> shown =
        columns.stream()
            .map(column -> new Rows.Column(call.masker().mask(column.name()), column.type()))
            .toList();
    buffer =
        new MaskingBuffer(
            call.masker(),
            shown.stream().map(Rows.Column::name).toList(),
            (_, row) -> file.row(row));
    file.columns(shown);
  }

  @Override
  public boolean row(ArrayNode values) {
    return requireNonNull(buffer, "Rows came before their columns").add(values);
  }
}
