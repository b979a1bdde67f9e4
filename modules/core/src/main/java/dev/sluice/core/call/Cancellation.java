package dev.sluice.core.call;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Stops a call from another thread. Engines register how to stop their own work, because an
 * interrupt would close file channels that other calls share and leave a server's query running.
 */
public final class Cancellation {
  private final List<Runnable> stoppers = new ArrayList<>(2);
  private volatile @Nullable SluiceException reason;

  private final @Nullable Cancellation group;

  public Cancellation() {
    group = null;
  }

  /**
   * Its checks fail as soon as the group is cancelled, but only its own cancel runs its stoppers.
   */
  public Cancellation(Cancellation group) {
    this.group = group;
  }

  /** Ends a stopper's registration. */
  public interface Registration extends AutoCloseable {
    @Override
    void close();
  }

  public void cancel() {
    cancel(new SluiceException(ErrorCode.CANCELLED, "The call was cancelled."));
  }

  /** Returns at once; stoppers run on a thread of their own. The first reason stands. */
  public synchronized void cancel(SluiceException why) {
    if (reason == null) {
      reason = why;
      if (!stoppers.isEmpty()) {
        Thread.ofPlatform().daemon().name("sluice-cancel").start(this::runStoppers);
      }
    }
  }

  // Under the lock, so that a stopper never hits whatever its resource is used for next.
  private synchronized void runStoppers() {
    stoppers.forEach(Runnable::run);
  }

  /** Runs {@code stopper} if the call is cancelled before the registration is closed. */
  public synchronized Registration onCancel(Runnable stopper) {
    check();
    stoppers.add(stopper);
    return () -> {
      synchronized (this) {
        stoppers.remove(stopper);
      }
    };
  }

  public boolean isCancelled() {
    return reason != null || (group != null && group.isCancelled());
  }

  /** Throws {@code CANCELLED} or {@code TIMEOUT} once the call has been stopped. */
  public void check() {
    SluiceException why = reason;
    if (why != null) {
      throw why;
    }
    if (group != null) {
      group.check();
    }
  }

  /** Waits, unless the call is stopped first. */
  public void sleep(Duration duration) {
    var stopped = new Semaphore(0);
    try (var _ = onCancel(stopped::release)) {
      if (stopped.tryAcquire(duration.toNanos(), TimeUnit.NANOSECONDS)) {
        check();
      }
    } catch (InterruptedException e) {
      throw SluiceException.interrupted(e);
    }
  }
}
