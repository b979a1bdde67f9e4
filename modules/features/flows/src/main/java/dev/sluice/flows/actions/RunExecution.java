package dev.sluice.flows.actions;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Effect;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.JsonSize;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.AreaContext;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.call.Outcome;
import dev.sluice.core.call.Request;
import dev.sluice.flows.model.RunStatus;
import dev.sluice.flows.template.Arguments;
import dev.sluice.flows.template.References;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes a run from where it stands until it ends or has to wait. */
final class RunExecution {
  private static final int STORED_INPUT_BYTES = 64_000;

  /** Thrown by a step that did not succeed, to end the execution. */
  private static final class Stop extends Exception {
    final RunStatus status;
    final transient ObjectNode cause;

    Stop(RunStatus status, ObjectNode cause) {
      super(null, null, false, false);
      this.status = status;
      this.cause = cause;
    }
  }

  private final AreaContext context;
  private final PendingRun pending;
  private final RunConsent consent;
  private final RunValues values;
  private final HistoryWriter history;
  private final Cancellation cancellation = new Cancellation();
  private volatile RunStatus stoppedAs = RunStatus.CANCELLED;
  private boolean cleaningUp;

  RunExecution(AreaContext context, PendingRun pending, RunConsent consent) {
    this.context = context;
    this.pending = pending;
    this.consent = consent;
    values = pending.values();
    history = new HistoryWriter(context, pending);
  }

  /** Stops the step in flight, from any thread. Nothing is undone, so no clean-up runs. */
  synchronized void stop(RunStatus as) {
    if (!cancellation.isCancelled()) {
      stoppedAs = as;
      cancellation.cancel(
          new SluiceException(ErrorCode.CANCELLED, "The run was " + as.label() + "."));
    }
  }

  /** Returns what is left to do, with the run as it was stored last. */
  PendingRun execute() {
    Run ended;
    try {
      ended = pending.failure() == null ? runSteps() : cleanUp();
    } catch (Stop stop) {
      ended = history.end(stop.status, stop.status == RunStatus.WAITING ? stop.cause : null, null);
    }
    return pending.continuing(ended, history.records());
  }

  private Run runSteps() throws Stop {
    try {
      for (Step step : pending.definition().steps()) {
        perform(step);
      }
      return history.end(RunStatus.SUCCEEDED, null, result());
    } catch (Stop stop) {
      if (stop.status != RunStatus.FAILED) {
        throw stop;
      }
      history.failedWith(stop.cause);
      values.failedWith(stop.cause);
      return cleanUp();
    }
  }

  /** Each clean-up step is tried, whatever became of the one before. */
  private Run cleanUp() throws Stop {
    cleaningUp = true;
    for (Step step : pending.definition().cleanup()) {
      try {
        perform(step);
      } catch (Stop stop) {
        if (stop.status != RunStatus.FAILED) {
          throw stop;
        }
      }
    }
    return history.end(RunStatus.FAILED, null, null);
  }

  private void perform(Step step) throws Stop {
    if (step.forEach() == null || isOver(step.id())) {
      pass(step, null);
      return;
    }
    StepRecord whole = StepRecord.begun(step, null, cleaningUp, now());
    List<JsonNode> items;
    try {
      if (!step.filtersItems() && !isWanted(step)) {
        finish(whole.marked(StepRecord.Status.SKIPPED));
        return;
      }
      items = values.itemsOf(step);
    } catch (SluiceException failure) {
      throw failed(whole, 0, null, failure.toJson());
    }
    try {
      for (int index = 0; index < items.size(); index++) {
        values.enterItem(index, items.get(index));
        pass(step, index);
      }
    } finally {
      values.leaveItem();
    }
    finish(whole.closing(items.size(), now()));
  }

  private boolean isOver(String key) {
    return history
        .find(key)
        .filter(
            record ->
                record.isFinished() || (cleaningUp && record.status() == StepRecord.Status.FAILED))
        .isPresent();
  }

  private boolean isWanted(Step step) {
    return step.when() == null || step.when().holds(values);
  }

  private void pass(Step step, @Nullable Integer index) throws Stop {
    if (isOver(step.key(index))) {
      return;
    }
    StepRecord record = StepRecord.begun(step, index, cleaningUp, now());
    var call = new StepCall(context.gateway(), pending, step, values, cancellation);
    Outcome outcome;
    try {
      if (!isWanted(step)) {
        finish(record.marked(StepRecord.Status.SKIPPED));
        return;
      }
      if (step.waitMs() > 0) {
        begin(record);
        cancellation.sleep(Duration.ofMillis(step.waitMs()));
      }
      if (step.tool() == null) {
        outcome = call.asserted(new Outcome.Done(Json.object()));
      } else {
        Request request =
            pending.request(
                step,
                index,
                arguments(step, values::toUse),
                consent.agreedFor(step, index),
                values);
        consent.refuseIfTightened(context.gateway().scope(pending.run().caller()).workspace());
        history.refuseIfFull();
        record = begin(record.calling(mostItCanDo(step, index), shownArguments(step)));
        record = step.waitMs() > 0 ? record : record.startingAt(now());
        outcome = call.make(request, record.effect());
      }
    } catch (SluiceException failure) {
      outcome = Outcome.of(failure);
    }
    switch (outcome) {
      case Outcome.Done done ->
          finish(
              record.ended(StepRecord.Status.SUCCEEDED, call.attempts(), done.json(), null, now()));
      case Outcome.NeedsApproval _, Outcome.NeedsConfirmation _ ->
          throw waiting(record, outcome.json());
      case Outcome.Denied _, Outcome.Failed _ ->
          throw failed(record, call.attempts(), call.output(), outcome.json());
    }
  }

  /** The effect that was agreed or, if the step has waited, the graver one that it asked for. */
  private Effect mostItCanDo(Step step, @Nullable Integer index) {
    Effect asked =
        pending.done().stream()
            .filter(earlier -> earlier.status() == StepRecord.Status.WAITING)
            .filter(earlier -> earlier.key().equals(step.key(index)))
            .map(StepRecord::effect)
            .findFirst()
            .orElse(Effect.READ);
    return step.repeats() ? Effect.READ : consent.agreedFor(step, index).effect().orGraver(asked);
  }

  /** The record is on disk before the call is made, so a write is never repeated unknowingly. */
  private StepRecord begin(StepRecord record) {
    cancellation.check();
    history.note(record);
    if (history.save().state().cancelAsked()) {
      stop(RunStatus.CANCELLED);
    }
    cancellation.check();
    return record;
  }

  private void finish(StepRecord record) {
    history.note(record);
    values.add(record);
  }

  private Stop waiting(StepRecord record, ObjectNode asked) {
    Effect effect = Json.MAPPER.convertValue(asked.at("/preview/effect"), Effect.class);
    history.note(
        record
            .calling(requireNonNullElse(effect, Effect.RISKY), record.input())
            .marked(StepRecord.Status.WAITING));
    ObjectNode waiting =
        Json.object().put("step", record.key()).put("message", asked.at("/error/message").asText());
    waiting.setAll(asked.deepCopy().retain("approval", "preview"));
    return cancellation.isCancelled() && !waiting.has("approval")
        ? new Stop(stoppedAs, waiting)
        : new Stop(RunStatus.WAITING, waiting);
  }

  private Stop failed(
      StepRecord record, int attempts, @Nullable ObjectNode output, ObjectNode reply) {
    var error = (ObjectNode) mask(reply.path("error"));
    boolean stopped = cancellation.isCancelled();
    StepRecord.Status status =
        !stopped
            ? StepRecord.Status.FAILED
            : stoppedAs == RunStatus.CANCELLED
                ? StepRecord.Status.CANCELLED
                : StepRecord.Status.INTERRUPTED;
    history.note(record.ended(status, attempts, output, error, now()));
    return new Stop(
        stopped ? stoppedAs : RunStatus.FAILED,
        Json.object().put("step", record.key()).setAll(error));
  }

  private @Nullable JsonNode result() throws Stop {
    JsonNode template = pending.definition().result();
    if (template == null) {
      return history.records().reversed().stream()
          .filter(
              record -> record.tool() != null && record.output() != null && record.index() == null)
          .map(record -> values.toShow("/steps/" + record.id()))
          .findFirst()
          .orElse(null);
    }
    try {
      JsonNode result =
          mask(
              References.fill(
                  template,
                  pointer ->
                      values.toShow(pointer).isMissingNode()
                          ? NullNode.instance
                          : values.toShow(pointer)));
      if (References.in(template).noneMatch(values::isCut)) {
        return result;
      }
      ObjectNode marked =
          result instanceof ObjectNode fields
              ? fields.deepCopy()
              : Json.object().set("value", result);
      return marked.put("truncated", true);
    } catch (SluiceException failure) {
      // Every step has succeeded, so this must not set off the clean-up.
      return Json.object().put("unavailable", failure.getMessage());
    }
  }

  private ObjectNode arguments(Step step, Function<String, JsonNode> lookUp) {
    return new Arguments(
            context.gateway().tools(), pending.run().caller(), lookUp.andThen(Optional::of))
        .fill(requireNonNull(step.tool()), step.arguments());
  }

  private JsonNode shownArguments(Step step) {
    JsonNode filled =
        values.secrets().isEmpty()
            ? arguments(step, values::toUse)
            : References.fill(step.arguments(), values::toShow);
    return JsonSize.fit(mask(filled), STORED_INPUT_BYTES);
  }

  private JsonNode mask(JsonNode value) {
    return context.masker().withInputs(values.secrets()).mask(value);
  }

  private Instant now() {
    return Instant.ofEpochMilli(context.clock().millis());
  }
}
