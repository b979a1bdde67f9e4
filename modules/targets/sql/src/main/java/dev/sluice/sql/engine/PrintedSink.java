package dev.sluice.sql.engine;

import dev.sluice.core.rows.PrintedCell;
import dev.sluice.core.rows.RowSink;

/** A sink that takes every row of a result, and can take them as the server printed them. */
public interface PrintedSink extends RowSink {
  /** The same cells come again with the next row's values. */
  void printedRow(PrintedCell[] cells);
}
