package dev.sluice.store;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Deadline;
import java.util.concurrent.TimeUnit;

/**
 * Waits for the store's locks and sessions, no longer than the thread's {@link Deadline} allows.
 */
final class Waits {
  private Waits() {}

  interface Attempt {
    boolean succeedsWithin(long time, TimeUnit unit) throws InterruptedException;
  }

  static void until(Attempt attempt) {
    try {
      if (!attempt.succeedsWithin(Deadline.millisToWait(), TimeUnit.MILLISECONDS)) {
        throw timeout();
      }
    } catch (InterruptedException e) {
      throw SluiceException.interrupted(e);
    }
  }

  static SluiceException timeout() {
    return new SluiceException(
            ErrorCode.TIMEOUT, "Sluice's own store did not answer within the time limit.")
        .hint("Another process holds it, or its server is stalled. Try again.");
  }
}
