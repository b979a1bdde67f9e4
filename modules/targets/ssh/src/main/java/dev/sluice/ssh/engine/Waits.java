package dev.sluice.ssh.engine;

import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.future.CloseFuture;
import org.apache.sshd.common.future.SshFuture;
import org.apache.sshd.common.future.SshFutureListener;

/** Waits that end when their call is cancelled. */
final class Waits {
  private Waits() {}

  static <F extends SshFuture<F>> CompletableFuture<F> done(F future) {
    var done = new CompletableFuture<F>();
    future.addListener(done::complete);
    return done;
  }

  /** Also ends with the session, after which SSHD leaves some of its futures pending for ever. */
  static <T> T until(CompletableFuture<T> future, ClientSession session, Cancellation cancellation)
      throws IOException {
    var over = new CompletableFuture<Boolean>();
    SshFutureListener<CloseFuture> closed = _ -> over.complete(true);
    session.addCloseFutureListener(closed);
    try {
      until(CompletableFuture.anyOf(future, over), cancellation);
    } finally {
      session.removeCloseFutureListener(closed);
    }
    if (!future.isDone()) {
      throw new EOFException("the connection was closed");
    }
    return until(future, cancellation);
  }

  static <T> T until(CompletableFuture<T> future, Cancellation cancellation) {
    // A copy, since other calls may be waiting for the same future.
    CompletableFuture<T> own = future.copy();
    try (var _ = cancellation.onCancel(() -> own.cancel(false))) {
      return own.join();
    } catch (CancellationException | CompletionException e) {
      cancellation.check();
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Starts work that has no way to be cancelled itself. */
  static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
    return CompletableFuture.supplyAsync(
        work, task -> Thread.ofPlatform().daemon().name("sluice-ssh").start(task));
  }

  /** A cancellation that fires after {@code limit}, for work that no call waits for. */
  static Cancellation limitedTo(Duration limit) {
    var cancellation = new Cancellation();
    CompletableFuture.delayedExecutor(limit.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
        .execute(
            () ->
                cancellation.cancel(
                    SluiceException.connectionFailed(
                        "The SSH host did not answer within " + limit.toSeconds() + " s.")));
    return cancellation;
  }
}
