package dev.sluice.sql.engine;

import dev.sluice.core.SluiceException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Works on one batch of rows while its owner gathers the next. */
public final class SecondThread implements AutoCloseable {
  private final ExecutorService worker =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().name("sluice-rows").factory());
  private CompletableFuture<Void> previous = CompletableFuture.allOf();

  /** Waits for the work before it, so that batches never pile up in memory. */
  public void start(Runnable work) {
    await();
    previous = CompletableFuture.runAsync(work, worker);
  }

  /** Returns once the work is done, or throws its failure, which is then forgotten. */
  public void await() {
    try {
      previous.join();
    } catch (CompletionException e) {
      previous = CompletableFuture.allOf();
      throw e.getCause() instanceof SluiceException failure ? failure : e;
    }
  }

  /** Waits for the work, whatever its outcome. */
  @Override
  public void close() {
    worker.close();
  }
}
