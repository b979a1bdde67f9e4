package dev.sluice.gateway;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.core.area.Masker;
import dev.sluice.core.rows.MaskingBuffer;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.rows.Rows;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Masks rows on their way to a sink, as they would be masked in a result. */
final class MaskedRows implements RowSink {
  /** Asked when the rows begin, since by then the call may have learnt of more secrets. */
  private final Supplier<Masker> maskers;

  private final RowSink sink;
  private @Nullable MaskingBuffer buffer;

  MaskedRows(Supplier<Masker> maskers, RowSink sink) {
    this.maskers = maskers;
    this.sink = sink;
  }

  @Override
  public void columns(List<Rows.Column> columns) {
    Masker masker = maskers.get();
    finish();
    buffer =
        new MaskingBuffer(
            masker,
            columns.stream().map(Rows.Column::name).toList(),
            (_, shown) -> sink.row(shown));
    sink.columns(
        columns.stream()
            .map(column -> new Rows.Column(masker.mask(column.name()), column.type()))
            .toList());
  }

  @Override
  public int maxPages() {
    return sink.maxPages();
  }

  @Override
  public boolean row(ArrayNode values) {
    return requireNonNull(buffer, "Rows came before their columns").add(values);
  }

  /** Must follow the last row. */
  void finish() {
    if (buffer != null) {
      buffer.finish();
    }
  }
}
