package dev.sluice.launcher;

import java.util.Timer;
import java.util.TimerTask;

/**
 * Gives memory back after a large job. Left to itself, the collector grows the heap rather than
 * collect old objects, and never shrinks it while the process is idle.
 */
final class HeapTrimmer extends TimerTask {
  private static final long FIRST_MILLIS = 1_000;

  /** The store's compaction can leave 50 MB of old objects in this time. */
  private static final long PERIOD_MILLIS = 50;

  private static final long SMALL_HEAP = 48L << 20;

  /** A heap that a collection left this large was in use by a job, which may have ended since. */
  private static final long LARGE_HEAP = 128L << 20;

  /** A large heap that has not grown is left for this many times as long as a collection took. */
  private static final int REST_FACTOR = 25;

  private final Runtime runtime = Runtime.getRuntime();
  private long sizeAfterLast;
  private long freeAfterLast;
  private long notBefore = System.nanoTime();

  private HeapTrimmer() {}

  static void start() {
    new Timer("sluice-heap", true).schedule(new HeapTrimmer(), FIRST_MILLIS, PERIOD_MILLIS);
  }

  @Override
  public void run() {
    long start = System.nanoTime();
    long size = runtime.totalMemory();
    boolean grown = size > Math.max(SMALL_HEAP, sizeAfterLast);
    boolean mayShrink = size > LARGE_HEAP && runtime.freeMemory() != freeAfterLast;
    if (grown || (mayShrink && start - notBefore >= 0)) {
      System.gc();
      sizeAfterLast = runtime.totalMemory();
      freeAfterLast = runtime.freeMemory();
      notBefore = start + (System.nanoTime() - start) * REST_FACTOR;
    }
  }
}
