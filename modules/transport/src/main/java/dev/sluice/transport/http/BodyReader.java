package dev.sluice.transport.http;

import dev.sluice.core.ErrorCode;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.thread.Scheduler;
import org.jspecify.annotations.Nullable;

/**
 * Collects a request's body within a size and a time, holding no thread while the client is slow.
 */
final class BodyReader implements Runnable {
  private final Request request;
  private final int maxBytes;
  private final Duration clientTimeout;
  private final ByteArrayOutputStream body = new ByteArrayOutputStream();
  private final Consumer<byte[]> whole;
  private final Consumer<Refusal> refused;
  private Scheduler.@Nullable Task deadline;

  BodyReader(
      Request request,
      int maxBytes,
      Duration clientTimeout,
      Consumer<byte[]> whole,
      Consumer<Refusal> refused) {
    this.request = request;
    this.maxBytes = maxBytes;
    this.clientTimeout = clientTimeout;
    this.whole = whole;
    this.refused = refused;
  }

  @Override
  public void run() {
    while (Math.max(request.getLength(), body.size()) <= maxBytes) {
      Content.Chunk chunk = request.read();
      if (chunk == null) {
        if (deadline == null) {
          Scheduler scheduler = request.getComponents().getScheduler();
          deadline = scheduler.schedule(() -> request.fail(new TimeoutException()), clientTimeout);
        }
        request.demand(this);
        return;
      }
      if (Content.Chunk.isFailure(chunk)) {
        String late = "The body did not arrive within " + clientTimeout.toSeconds() + " s.";
        end(
            refused,
            chunk.getFailure() instanceof TimeoutException
                ? new Refusal(408, ErrorCode.BAD_PARAMS, late)
                : new Refusal(400, ErrorCode.BAD_PARAMS, "The body broke off."));
        return;
      }
      byte[] part = new byte[chunk.remaining()];
      chunk.getByteBuffer().get(part);
      chunk.release();
      body.writeBytes(part);
      if (chunk.isLast() && body.size() <= maxBytes) {
        end(whole, body.toByteArray());
        return;
      }
    }
    end(
        refused,
        new Refusal(413, ErrorCode.TOO_LARGE, "The body is larger than " + maxBytes + " bytes."));
  }

  private <T> void end(Consumer<T> next, T outcome) {
    if (deadline != null) {
      deadline.cancel();
    }
    next.accept(outcome);
  }
}
