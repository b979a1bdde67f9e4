package dev.sluice.transport;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Lets the thread that reads requests serve one itself, which saves waking another. If the request
 * turns out slow, a new thread takes over the reading, so that later requests and cancellations
 * still arrive.
 */
final class Relief {
  private static final long TICK_NANOS = Duration.ofMillis(4).toNanos();
  private static final int TICKS_BEFORE_SLEEP = 50;
  private static final long NOTHING = 0;

  private final Runnable reading;
  private final Workers workers = new Workers();
  private final AtomicLong serving = new AtomicLong(NOTHING);
  private final Thread watcher =
      Thread.ofPlatform().daemon().name("sluice-relief").unstarted(this::watch);
  private final AtomicLong tickets = new AtomicLong();
  private volatile boolean asleep;

  /** {@code reading} goes on from wherever the last reader stopped. */
  Relief(Runnable reading) {
    this.reading = reading;
  }

  void start() {
    watcher.start();
    startReader();
  }

  /** Serves on the reader's thread, and says whether that thread is still the reader afterwards. */
  boolean serve(Runnable request) {
    long ticket = tickets.incrementAndGet();
    serving.set(ticket);
    wakeWatcher();
    request.run();
    return serving.compareAndSet(ticket, NOTHING);
  }

  /** Serves on another thread, for when more requests are at hand. */
  void serveAside(Runnable request) {
    tickets.incrementAndGet();
    workers.execute(request);
    wakeWatcher();
  }

  private void wakeWatcher() {
    if (asleep) {
      LockSupport.unpark(watcher);
    }
  }

  private void watch() {
    int quietTicks = 0;
    while (true) {
      long latest = tickets.get();
      LockSupport.parkNanos(TICK_NANOS);
      if (latest != NOTHING && serving.compareAndSet(latest, NOTHING)) {
        startReader();
      }
      workers.startOverdue(TICK_NANOS);
      quietTicks = tickets.get() == latest ? quietTicks + 1 : 0;
      if (quietTicks > TICKS_BEFORE_SLEEP) {
        asleep = true;
        if (serving.get() == NOTHING && !workers.hasWaiting()) {
          LockSupport.park();
        }
        asleep = false;
        quietTicks = 0;
      }
    }
  }

  private void startReader() {
    Thread.ofPlatform().daemon().name("sluice-reader").start(reading);
  }
}
