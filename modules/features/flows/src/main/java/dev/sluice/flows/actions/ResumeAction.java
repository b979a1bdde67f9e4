package dev.sluice.flows.actions;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Effect;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Preview;
import dev.sluice.flows.model.FlowOperation;
import dev.sluice.flows.model.RunStatus;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The rest of a run that waits, failed or was interrupted, by the definition that it started with.
 */
final class ResumeAction extends RunAction {
  private record Stored(
      Run run,
      RunStore.Source source,
      List<StepRecord> steps,
      Optional<RunStore.SealedConsent> agreed) {}

  private final FlowOperation.Resume resume;
  private @Nullable String choice;

  /** The run's earlier consent still counts if the step that it waited for has been approved. */
  private @Nullable RunConsent standing;

  ResumeAction(FlowOperation.Resume resume, CallerRuns runs) {
    super(runs);
    this.resume = resume;
  }

  @Override
  PendingRun load() {
    Stored stored =
        runs.inStore(
            store -> {
              Run run = store.get(resume.run());
              return new Stored(
                  run, store.sourceOf(run), store.stepsOf(run, 0), store.consentIfApproved(run));
            });
    Run run = stored.run();
    List<StepRecord> done =
        switch (run.status()) {
          case WAITING, INTERRUPTED -> stored.steps();
          case FAILED -> withoutCleanUp(stored.steps());
          case RUNNING, SUCCEEDED, CANCELLED ->
              throw SluiceException.conflict(
                      "The run's status is " + run.status().label() + ", so it cannot be resumed.")
                  .attach(run.summary(call.clock().instant()).retain("run", "status"));
        };
    standing =
        stored
            .agreed()
            .map(agreed -> call.unseal(agreed.grant(), RunConsent.class))
            .filter(consent -> consent.policy() == call.workspace().effectivePolicy())
            .orElse(null);
    ObjectNode failure = run.status() == RunStatus.FAILED ? null : run.state().failure();
    Definition definition = Definition.of(stored.source().definition());
    ObjectNode inputs = call.unseal(stored.source().inputs(), ObjectNode.class);
    Predicate<StepRecord> inDoubt =
        step ->
            step.mayHaveWritten() && (failure == null || step.status() != StepRecord.Status.FAILED);
    List<StepRecord> steps =
        done.stream().map(step -> inDoubt.test(step) ? decided(step) : step).toList();
    return new PendingRun(run, definition, inputs, steps, failure, depth());
  }

  @Override
  public Optional<String> standingApproval() {
    return pendingRun().run().approval().filter(_ -> standing != null && choice == null);
  }

  @Override
  RunConsent consent() {
    return standingApproval().isPresent() ? requireNonNull(standing) : super.consent();
  }

  @Override
  public Preview preview() {
    Preview rest = super.preview();
    standingApproval().ifPresent(approval -> rest.shown().put("approved", approval));
    if (choice != null) {
      rest.shown().put("inDoubt", choice);
    }
    rest.shown()
        .set(
            "finished",
            Json.strings(
                pendingRun().done().stream()
                    .filter(StepRecord::isFinished)
                    .map(StepRecord::key)
                    .toList()));
    return new Preview(
        rest.shown(),
        Json.array().add(pendingRun().run().state().lease()).add(rest.findings()),
        rest.found(),
        rest.whole());
  }

  @Override
  void prepare(RunStore store, PendingRun launched) {
    store.requireUnchanged(launched.run());
    if (standingApproval().isEmpty()) {
      launched.run().approval().ifPresent(store.approvals()::withdraw);
    }
    for (int position = 0; position < launched.done().size(); position++) {
      if (launched.done().get(position).status() != StepRecord.Status.SUCCEEDED) {
        store.put(launched.run(), position, launched.done().get(position));
      }
    }
  }

  private static List<StepRecord> withoutCleanUp(List<StepRecord> steps) {
    if (steps.stream()
        .anyMatch(
            step ->
                step.cleanup()
                    && (step.mayHaveWritten()
                        || (step.effect() != Effect.READ && step.isFinished())))) {
      throw SluiceException.conflict(
              "The run's clean-up has run, and may have undone its finished steps.")
          .hint("Start a new run.");
    }
    return steps.stream().filter(step -> !step.cleanup()).toList();
  }

  private StepRecord decided(StepRecord step) {
    if (resume.onUnknown() == null) {
      throw new SluiceException(
              ErrorCode.OUTCOME_UNKNOWN,
              "Step '" + step.key() + "' is a write that may have happened. Nothing was resumed.")
          .hint("Look at its target, then resume with onUnknown: skip or repeat.")
          .detail("step", step.key());
    }
    choice = resume.onUnknown().label() + " step " + step.key() + ", which may have happened";
    return resume.onUnknown() == FlowOperation.OnUnknown.SKIP
        ? step.marked(StepRecord.Status.SKIPPED)
        : step;
  }
}
