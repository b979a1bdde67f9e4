package dev.sluice.flows.actions;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Effect;
import dev.sluice.core.Json;
import dev.sluice.core.Labelled;
import dev.sluice.core.saved.Stored;
import dev.sluice.core.saved.Visibility;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The history of one step, or of one item's pass through it. Everything in it is masked.
 *
 * @param items how many items the step had, in the record that closes them
 * @param effect the most that its call could do
 */
@Stored(id = "flow_step", label = "step", visibility = Visibility.PART)
record StepRecord(
    String id,
    @Nullable Integer index,
    @Nullable Integer items,
    @Nullable String tool,
    boolean cleanup,
    Effect effect,
    @Nullable JsonNode input,
    Instant startedAt,
    Status status,
    long ms,
    int attempts,
    @Nullable ObjectNode output,
    @Nullable ObjectNode error) {

  /** The failures after which a write is known not to have happened. */
  private static final Set<String> CLEAN_FAILURES =
      Set.of(
          "BAD_PARAMS",
          "NOT_FOUND",
          "CONFLICT",
          "POLICY_DENIED",
          "AUTH_DENIED",
          "CAP_DENIED",
          "RATE_LIMITED",
          "QUERY_ERROR",
          "CONNECTION_FAILED",
          "HOST_KEY_UNTRUSTED");

  enum Status implements Labelled {
    RUNNING,
    WAITING,
    SUCCEEDED,
    SKIPPED,
    FAILED,
    CANCELLED,
    INTERRUPTED
  }

  static StepRecord begun(Step step, @Nullable Integer index, boolean cleanup, Instant now) {
    return new StepRecord(
        step.id(),
        index,
        null,
        step.tool(),
        cleanup,
        Effect.READ,
        null,
        now,
        Status.RUNNING,
        0,
        0,
        null,
        null);
  }

  StepRecord calling(Effect atMost, @Nullable JsonNode arguments) {
    return new StepRecord(
        id, index, items, tool, cleanup, atMost, arguments, startedAt, status, ms, attempts, output,
        error);
  }

  /** Restarts the step's timer, so that storing this record is not counted. */
  StepRecord startingAt(Instant now) {
    return new StepRecord(
        id, index, items, tool, cleanup, effect, input, now, status, ms, attempts, output, error);
  }

  StepRecord closing(int count, Instant now) {
    return new StepRecord(
            id, index, count, tool, cleanup, effect, input, startedAt, status, ms, attempts, output,
            error)
        .ended(Status.SUCCEEDED, 0, Json.object().put("count", count), null, now);
  }

  StepRecord ended(
      Status how,
      int calls,
      @Nullable ObjectNode result,
      @Nullable ObjectNode failure,
      Instant now) {
    long took = Duration.between(startedAt, now).toMillis();
    return new StepRecord(
        id, index, items, tool, cleanup, effect, input, startedAt, how, took, calls, result,
        failure);
  }

  StepRecord marked(Status how) {
    return new StepRecord(
        id, index, items, tool, cleanup, effect, input, startedAt, how, ms, attempts, output,
        error);
  }

  String key() {
    return index == null ? id : id + "[" + index + "]";
  }

  boolean isFinished() {
    return status == Status.SUCCEEDED || status == Status.SKIPPED;
  }

  /** Whether it is a write that did not finish, yet may have changed its target. */
  boolean mayHaveWritten() {
    boolean clean =
        status == Status.WAITING
            || (output == null
                && error != null
                && CLEAN_FAILURES.contains(error.path("code").asText()));
    return effect != Effect.READ && !isFinished() && !clean;
  }

  String progressLine() {
    return key() + ": " + status.label() + (status == Status.SUCCEEDED ? " in " + ms + " ms" : "");
  }

  ObjectNode summary() {
    return Json.sparse(
        Json.object()
            .put("id", key())
            .put("tool", tool)
            .put("status", status.label())
            .put("ms", ms)
            .put("cleanup", cleanup)
            .put("attempts", attempts > 1 ? attempts : null));
  }
}
