package dev.sluice.sql.engine;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.rows.PrintedCell;
import dev.sluice.core.rows.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Feeds a sink that takes every row from a second thread, so that it works while the next rows are
 * fetched.
 */
public final class Handoff implements PrintedSink, AutoCloseable {
  private static final long BATCH_WEIGHT = 1 << 17;

  private final PrintedSink sink;
  private final ExecutorService worker =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().name("sluice-rows").factory());
  private CompletableFuture<Void> previous = CompletableFuture.allOf();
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
    await();
  }

  @Override
  public void close() {
    worker.close();
  }

  private void pass() {
    await();
    List<ArrayNode> full = batch;
    batch = new ArrayList<>(full.size());
    weight = 0;
    previous = CompletableFuture.runAsync(() -> full.forEach(sink::row), worker);
  }

  private void await() {
    try {
      previous.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof SluiceException failure ? failure : e;
    }
  }
}
