package dev.sluice.sql;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * The idle sessions of one connection. Pool libraries log in from a background thread and retry,
 * which hides the cause of a failure and can lock an account out; here the caller logs in, once.
 */
final class Pool {
  private static final int MAX_SESSIONS = 8;
  private static final long TRUSTED_NANOS = Duration.ofMillis(500).toNanos();

  private record Idle(Connection session, long since) {}

  private final Deque<Idle> idle = new ConcurrentLinkedDeque<>();
  private final Semaphore permits = new Semaphore(MAX_SESSIONS);

  /** An idle session that still answers, or a new one. Hand it back with {@link #release}. */
  Connection take(Supplier<Connection> connect, Cancellation cancellation) {
    try {
      while (!permits.tryAcquire(20, TimeUnit.MILLISECONDS)) {
        cancellation.check();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SluiceException(ErrorCode.CANCELLED, "The call was interrupted.", e);
    }
    try {
      for (Idle next = idle.poll(); next != null; next = idle.poll()) {
        if (System.nanoTime() - next.since() < TRUSTED_NANOS || answers(next.session())) {
          return next.session();
        }
        discard(next.session());
      }
      return connect.get();
    } catch (RuntimeException e) {
      permits.release();
      throw e;
    }
  }

  void release(Connection session, boolean reusable) {
    if (reusable) {
      idle.push(new Idle(session, System.nanoTime()));
    } else {
      discard(session);
    }
    permits.release();
  }

  void close() {
    for (Idle next = idle.poll(); next != null; next = idle.poll()) {
      discard(next.session());
    }
  }

  private static boolean answers(Connection session) {
    try {
      return session.isValid(2);
    } catch (SQLException e) {
      return false;
    }
  }

  private static void discard(Connection session) {
    try {
      session.close();
    } catch (SQLException e) {
      // A session that cannot be closed is already gone.
    }
  }
}
