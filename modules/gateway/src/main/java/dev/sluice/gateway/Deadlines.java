package dev.sluice.gateway;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.Lazy;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * Cancels calls whose time is up. Its thread sleeps until the earliest deadline that it knows of,
 * so a quick call never wakes it, as scheduling a task for each call would.
 */
final class Deadlines {
  private static final long IDLE_NANOS = Duration.ofSeconds(10).toNanos();

  private record Deadline(Cancellation call, long due, int millis) {}

  private final Set<Deadline> watched = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Lazy<Thread> watcher =
      new Lazy<>(() -> Thread.ofPlatform().daemon().name("sluice-deadlines").start(this::watch));
  private long wakesAt = System.nanoTime() + IDLE_NANOS;

  Cancellation.Registration watch(Cancellation call, int millis) {
    var deadline = new Deadline(call, System.nanoTime() + millis * 1_000_000L, millis);
    Thread thread = watcher.get();
    synchronized (this) {
      watched.add(deadline);
      if (deadline.due() - wakesAt < 0) {
        LockSupport.unpark(thread);
      }
    }
    return () -> {
      synchronized (this) {
        watched.remove(deadline);
      }
    };
  }

  private void watch() {
    while (true) {
      var overdue = new ArrayList<Deadline>();
      long sleep = sortOut(overdue);
      for (Deadline deadline : overdue) {
        deadline
            .call()
            .cancel(
                new SluiceException(
                        ErrorCode.TIMEOUT,
                        "The call did not finish within " + deadline.millis() + " ms.")
                    .hint("Narrow it, or pass a larger timeoutMs."));
      }
      LockSupport.parkNanos(sleep);
    }
  }

  private synchronized long sortOut(List<Deadline> overdue) {
    long now = System.nanoTime();
    watched.stream().filter(deadline -> deadline.due() - now <= 0).forEach(overdue::add);
    overdue.forEach(watched::remove);
    long sleep =
        watched.stream().mapToLong(deadline -> deadline.due() - now).reduce(IDLE_NANOS, Math::min);
    wakesAt = now + sleep;
    return sleep;
  }
}
