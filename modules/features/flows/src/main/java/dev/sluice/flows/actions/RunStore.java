package dev.sluice.flows.actions;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.ApprovalRequests;
import dev.sluice.core.area.AreaContext;
import dev.sluice.core.saved.Entries;
import dev.sluice.core.saved.Stored;
import dev.sluice.core.saved.Visibility;
import dev.sluice.core.text.Names;
import dev.sluice.flows.model.RunStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** One workspace's history of runs, inside one transaction. */
record RunStore(Entries entries, AreaContext context) {
  private static final Duration KEPT_FOR = Duration.ofDays(30);

  /** Steps and sources expire after their run, so a run that is found has all of them. */
  private static final Duration PARTS_KEPT_FOR = KEPT_FOR.plusDays(1);

  /** What a run needs in order to go on after its flow has changed. The inputs are encrypted. */
  @Stored(id = "flow_run_source", label = "run's source", visibility = Visibility.PART)
  record Source(ObjectNode definition, String inputs, JsonNode shownInputs) {}

  /**
   * The run's latest {@link RunConsent}. It is encrypted, since its digests cover secret inputs.
   */
  @Stored(id = "flow_run_grant", label = "run's grant", visibility = Visibility.PART)
  record SealedConsent(String grant) {}

  @Stored(id = "flow_run_result", label = "run's result", visibility = Visibility.PART)
  record Result(JsonNode value) {}

  static <T> T open(AreaContext context, String workspaceId, Function<RunStore, T> work) {
    return context.entries(workspaceId, entries -> work.apply(new RunStore(entries, context)));
  }

  Run get(String id) {
    return find(id)
        .orElseThrow(
            () ->
                SluiceException.notFound(
                    "There is no run '%s' in this workspace. Runs are kept for 30 days."
                        .formatted(Names.abbreviate(id))));
  }

  Optional<Run> find(String id) {
    return entries.find(Run.class, id).map(this::interruptedIfAbandoned);
  }

  List<Run> newest(int limit) {
    return entries.newest(Run.class, limit).stream().map(this::interruptedIfAbandoned).toList();
  }

  /** Refuses if another caller has resumed or cancelled the run since it was read. */
  void requireUnchanged(Run seen) {
    if (find(seen.id())
        .filter(
            now ->
                now.status() == seen.status() && now.state().lease().equals(seen.state().lease()))
        .isEmpty()) {
      throw SluiceException.conflict("The run has moved on meanwhile, so nothing was resumed.");
    }
  }

  Source sourceOf(Run run) {
    return entries.find(Source.class, run.id()).orElseThrow();
  }

  /** What was agreed for a run whose waiting step has been approved since. */
  Optional<SealedConsent> consentIfApproved(Run run) {
    return run.approval()
        .filter(approvals()::isApproved)
        .flatMap(_ -> entries.find(SealedConsent.class, run.id()));
  }

  Optional<JsonNode> resultOf(Run run) {
    return entries.find(Result.class, run.id()).map(Result::value);
  }

  List<StepRecord> stepsOf(Run run, int from) {
    return IntStream.range(from, run.state().steps())
        .mapToObj(
            position -> entries.find(StepRecord.class, run.id() + "/" + position).orElseThrow())
        .map(step -> asLeftBy(run, step))
        .toList();
  }

  Instant now() {
    return entries.now();
  }

  ApprovalRequests approvals() {
    return context.approvals(entries);
  }

  Run put(Run run) {
    entries.put(run.id(), run, Duration.between(now(), run.startedAt().plus(KEPT_FOR)));
    return run;
  }

  /** Stores its {@link Source}, {@link SealedConsent} or {@link Result}. */
  void put(Run run, Record part) {
    entries.put(run.id(), part, PARTS_KEPT_FOR);
  }

  void put(Run run, int position, StepRecord step) {
    entries.put(run.id() + "/" + position, step, PARTS_KEPT_FOR);
  }

  /** The run as it is now, unless the execution that {@code mine} names has lost it. */
  Optional<Run> stillHeld(Run mine) {
    return find(mine.id())
        .filter(
            now ->
                now.status() == RunStatus.RUNNING
                    && now.state().lease().equals(mine.state().lease()));
  }

  private Run interruptedIfAbandoned(Run run) {
    return run.status() == RunStatus.RUNNING && Lease.hasLapsed(context.home(), run.state(), now())
        ? put(run.stopped(RunStatus.INTERRUPTED, null, now()))
        : run;
  }

  /** A step may still be stored as running or waiting after its run has stopped. */
  private static StepRecord asLeftBy(Run run, StepRecord step) {
    if (step.status() == StepRecord.Status.RUNNING && run.status() != RunStatus.RUNNING) {
      return step.marked(StepRecord.Status.INTERRUPTED);
    }
    return step.status() == StepRecord.Status.WAITING && run.status() == RunStatus.CANCELLED
        ? step.marked(StepRecord.Status.CANCELLED)
        : step;
  }
}
