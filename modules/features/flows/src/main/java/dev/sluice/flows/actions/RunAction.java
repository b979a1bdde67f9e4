package dev.sluice.flows.actions;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.Lazy;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.Call;
import dev.sluice.core.area.Preview;
import dev.sluice.core.call.Consent;
import dev.sluice.flows.model.RunStatus;
import java.time.Duration;

/**
 * Starts or resumes a run. The preview lists every step that is left, and consent holds for what it
 * listed.
 */
abstract sealed class RunAction implements Action<ObjectNode> permits StartAction, ResumeAction {
  private static final int MAX_DEPTH = 3;
  private static final Duration WAIT = Duration.ofSeconds(3);

  final CallerRuns runs;
  final Call call;
  private final Lazy<PendingRun> pending = new Lazy<>(this::load);
  private final Lazy<RunPreview> preview;

  RunAction(CallerRuns runs) {
    this.runs = runs;
    call = runs.call();
    preview =
        new Lazy<>(
            () -> {
              pending.get().values().secrets().forEach(call.trace()::hideInput);
              return new RunPreview(call, pending.get());
            });
  }

  abstract PendingRun load();

  /** Stores what the run needs, in the transaction that sets it going. */
  abstract void prepare(RunStore store, PendingRun launched);

  /** What the run's steps may do without asking again. */
  RunConsent consent() {
    return preview.get().consent();
  }

  final int depth() {
    return call.request().consent() instanceof Consent.Step step ? step.depth() : 0;
  }

  @Override
  public final Classification classify() {
    if (depth() > MAX_DEPTH) {
      throw SluiceException.tooLarge("Flows run flows at most " + MAX_DEPTH + " deep.");
    }
    return isVouched() ? Classification.READ : Classification.risky("it runs a flow");
  }

  /** Whether the operator has vouched that the run only reads. */
  boolean isVouched() {
    return false;
  }

  @Override
  public Preview preview() {
    return preview.get().preview();
  }

  @Override
  public final ObjectNode run() {
    PendingRun launched = pending.get();
    String id = launched.run().id();
    call.trace().note(depth() == 0 ? "run" : "innerRun", id);
    RunConsent consent = consent();
    runs.threads()
        .launch(
            launched,
            consent,
            store -> {
              prepare(store, launched);
              store.put(launched.run(), new RunStore.SealedConsent(call.seal(consent)));
            });
    if (launched.run().approval().isPresent()) {
      runs.notices().publish();
    }
    int reported = (int) launched.done().stream().takeWhile(StepRecord::isFinished).count();
    try {
      runs.await(
          id,
          CallerRuns.Reported.before(reported),
          depth() == 0 ? call.atMostUntilTimeout(WAIT) : Duration.ofDays(1),
          depth() > 0);
    } catch (SluiceException stopped) {
      // A cancelled call returns no run id, so its caller could not stop the run later.
      if (stopped.code() == ErrorCode.CANCELLED || depth() > 0) {
        runs.askToCancel(id);
        throw stopped.attach(Json.object().put("run", id));
      }
    }
    ObjectNode view = runs.brief(id);
    if (depth() > 0 && !view.path("status").asText().equals(RunStatus.SUCCEEDED.label())) {
      throw new SluiceException(
          ErrorCode.OUTCOME_UNKNOWN,
          "The inner run "
              + id
              + " did not succeed, and may have done part of its work. "
              + view.at("/failure/message").asText());
    }
    return view;
  }

  final PendingRun pendingRun() {
    return pending.get();
  }
}
