package dev.sluice.transport;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.call.Deadline;
import dev.sluice.core.tool.CallOptions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Orders a client's requests, with a queue for each target, so that a busy one holds up no other.
 * Time in a queue counts towards a call's time limit.
 */
final class RequestQueues {
  private static final int MAX_RUNNING_IN_QUEUE = 32;
  private static final int MAX_QUEUES = 32;

  /** For further targets while too many are busy. */
  private static final String GENERAL = "";

  private static final class Line {
    final Deque<Runnable> waiting = new ArrayDeque<>();
    int running;
  }

  private final Map<String, Line> lines = new HashMap<>();
  private final Executor threads;

  RequestQueues(Executor threads) {
    this.threads = threads;
  }

  /**
   * Returns what the caller must run now, or null if the request waits for its turn. One that is
   * cancelled or overdue leaves its queue at once, to be refused and logged.
   */
  @Nullable Runnable submit(Message request, Cancellation cancellation, Runnable work) {
    var started = new AtomicBoolean();
    var ended = new CompletableFuture<Boolean>();
    Runnable once =
        () -> {
          if (!started.getAndSet(true)) {
            try {
              work.run();
            } finally {
              ended.complete(true);
            }
          }
        };
    Runnable now = enter(queueOf(request), once);
    if (now == null) {
      try {
        var _ =
            cancellation.onCancel(
                () -> {
                  if (!started.get()) {
                    threads.execute(once);
                  }
                });
      } catch (SluiceException alreadyCancelled) {
        threads.execute(once);
      }
      int millis = CallOptions.timeoutIn(argumentsWith("timeoutMs", request));
      var _ =
          ended
              .completeOnTimeout(false, millis, TimeUnit.MILLISECONDS)
              .thenAccept(
                  inTime -> {
                    if (!inTime) {
                      cancellation.cancel(Deadline.timeout(millis));
                    }
                  });
    }
    return now;
  }

  private static String queueOf(Message request) {
    if (!Methods.CALL.equals(request.method())) {
      return String.valueOf(request.method());
    }
    String tool = request.params().path("name").asText();
    String area = tool.substring(0, tool.indexOf('_') + 1);
    return area + " " + argumentsWith("connection", request).path("connection").asText();
  }

  /**
   * The arguments of the call, or of the one inside a {@code tool_call} if those have this name.
   */
  private static JsonNode argumentsWith(String name, Message request) {
    JsonNode outer = request.params().path("arguments");
    return outer.path("arguments").has(name) ? outer.path("arguments") : outer;
  }

  private synchronized @Nullable Runnable enter(String wanted, Runnable work) {
    String name = lines.size() < MAX_QUEUES || lines.containsKey(wanted) ? wanted : GENERAL;
    Line line = lines.computeIfAbsent(name, _ -> new Line());
    if (line.running == MAX_RUNNING_IN_QUEUE) {
      line.waiting.add(work);
      return null;
    }
    line.running++;
    return () -> {
      for (Runnable next = work; next != null; next = takeNext(name, line)) {
        next.run();
      }
    };
  }

  private synchronized @Nullable Runnable takeNext(String name, Line line) {
    Runnable next = line.waiting.poll();
    if (next == null && --line.running == 0) {
      lines.remove(name);
    }
    return next;
  }
}
