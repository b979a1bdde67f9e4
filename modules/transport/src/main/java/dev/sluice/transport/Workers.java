package dev.sluice.transport;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Serves requests side by side. Quick ones do best on a few threads, which also keeps them to a few
 * sessions of their target. Any that find those threads held up get threads of their own.
 */
final class Workers {
  // Platform threads: SQLite blocks in native code, which would pin a virtual thread's carrier.
  private static final int MAX_THREADS = 32;

  private record Waiting(Runnable request, long since) implements Runnable {
    @Override
    public void run() {
      request.run();
    }
  }

  private final BlockingQueue<Runnable> waiting = new LinkedBlockingQueue<>();
  private final Executor few;
  private final Executor more;

  Workers() {
    int threads = Math.min(2 * Runtime.getRuntime().availableProcessors(), MAX_THREADS / 2);
    few =
        new ThreadPoolExecutor(
            threads,
            threads,
            0,
            TimeUnit.SECONDS,
            waiting,
            Thread.ofPlatform().daemon().name("sluice-worker").factory());
    more =
        new ForkJoinPool(
            MAX_THREADS - threads, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, true);
  }

  void execute(Runnable request) {
    few.execute(new Waiting(request, System.nanoTime()));
  }

  /** Starts each request that has waited for {@code nanos}. */
  void startOverdue(long nanos) {
    while (waiting.peek() instanceof Waiting first && System.nanoTime() - first.since() >= nanos) {
      Runnable next = waiting.poll();
      if (next != null) {
        more.execute(next);
      }
    }
  }

  boolean hasWaiting() {
    return !waiting.isEmpty();
  }
}
