package dev.sluice.sql.engine;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.core.rows.PrintedCell;
import dev.sluice.core.rows.Rows;
import java.util.ArrayList;
import java.util.List;

/**
 * Feeds a sink that takes every row from a second thread, so that it works while the next rows are
 * fetched.
 */
public final class Handoff implements PrintedSink, AutoCloseable {
  private static final long BATCH_WEIGHT = 1 << 17;

  private final PrintedSink sink;
  private final SecondThread worker = new SecondThread();
  private List<ArrayNode> batch = new ArrayList<>();
  private long weight;

  public Handoff(PrintedSink sink) {
    this.sink = sink;
  }

  @Override
  public void columns(List<Rows.Column> columns) {
    sink.columns(columns);
  }

  @Override
  public boolean row(ArrayNode values) {
    batch.add(values);
    weight += Values.weight(values);
    if (weight >= BATCH_WEIGHT) {
      pass();
    }
    return true;
  }

  /** A server that prints its rows does not wait to be asked for the next. */
  @Override
  public void printedRow(PrintedCell[] cells) {
    sink.printedRow(cells);
  }

  /** Returns once the sink has had every row. */
  public void finish() {
    pass();
    worker.await();
  }

  @Override
  public void close() {
    worker.close();
  }

  private void pass() {
    List<ArrayNode> full = batch;
    batch = new ArrayList<>(full.size());
    weight = 0;
    worker.start(() -> full.forEach(sink::row));
  }
}
