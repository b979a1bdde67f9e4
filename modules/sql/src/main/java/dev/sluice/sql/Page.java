package dev.sluice.sql;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.core.db.RowSink;
import dev.sluice.core.db.Rows;
import java.util.ArrayList;
import java.util.List;

/** Collects one page of rows, and takes one row past it to learn whether there are more. */
public final class Page implements RowSink {
  private final long offset;
  private final int limit;
  private final List<ArrayNode> rows = new ArrayList<>();
  private List<Rows.Column> columns = List.of();
  private long seen;

  public Page(long offset, int limit) {
    this.offset = offset;
    this.limit = limit;
  }

  @Override
  public void columns(List<Rows.Column> names) {
    columns = names;
  }

  @Override
  public boolean row(ArrayNode values) {
    seen++;
    if (seen > offset && rows.size() < limit) {
      rows.add(values);
    }
    return seen - offset <= limit;
  }

  public Rows rows() {
    return new Rows(columns, rows, offset, seen - offset > limit);
  }
}
