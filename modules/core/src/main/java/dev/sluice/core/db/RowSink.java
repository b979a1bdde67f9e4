package dev.sluice.core.db;

import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.List;

/** Takes rows one at a time, so that a result of any size needs little memory. */
public interface RowSink {
  void columns(List<Rows.Column> columns);

  /** Returns false when it wants no more. */
  boolean row(ArrayNode values);
}
