package dev.sluice.flows.actions;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.JsonSize;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.AreaContext;
import dev.sluice.flows.model.RunStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Writes a run's history as it goes. A step's end is stored together with the next one's start,
 * which follows at once, so each step costs one transaction.
 */
final class HistoryWriter {
  private static final long MAX_BYTES = 32L << 20;

  private final AreaContext context;
  private final Run run;
  private final List<StepRecord> records;
  private final Map<String, Integer> positions = new HashMap<>();
  private final Set<Integer> unsaved = new HashSet<>();
  private @Nullable ObjectNode failure;
  private long bytes;

  HistoryWriter(AreaContext context, PendingRun pending) {
    this.context = context;
    run = pending.run();
    failure = pending.failure();
    records = new ArrayList<>(pending.done());
    records.forEach(record -> positions.put(record.key(), positions.size()));
  }

  Optional<StepRecord> find(String key) {
    return Optional.ofNullable(positions.get(key)).map(records::get);
  }

  List<StepRecord> records() {
    return List.copyOf(records);
  }

  /** A step that is tried again keeps its place. */
  void note(StepRecord record) {
    int position = positions.computeIfAbsent(record.key(), _ -> records.size());
    if (position == records.size()) {
      records.add(record);
    } else {
      records.set(position, record);
    }
    unsaved.add(position);
    bytes += record.output() == null ? 0 : JsonSize.of(record.output());
  }

  void failedWith(ObjectNode cause) {
    failure = cause;
  }

  void refuseIfFull() {
    if (bytes > MAX_BYTES) {
      throw SluiceException.tooLarge("The outputs of this run's steps have passed 32 MiB.");
    }
  }

  /** Stores what has been noted, and returns the run as it now stands. */
  Run save() {
    return save((_, current) -> current);
  }

  /** A run that was asked to cancel does not go on to wait. */
  Run end(RunStatus status, @Nullable ObjectNode waiting, @Nullable JsonNode result) {
    return save(
        (store, current) -> {
          if (result != null) {
            store.put(current, new RunStore.Result(result));
          }
          Run stopped = current.stopped(status, waiting, store.now());
          if (current.state().cancelAsked() && status == RunStatus.WAITING) {
            stopped.approval().ifPresent(store.approvals()::withdraw);
            return current.stopped(RunStatus.CANCELLED, null, store.now());
          }
          return stopped;
        });
  }

  private Run save(BiFunction<RunStore, Run, Run> change) {
    Run saved = RunStore.open(context, run.workspaceId(), store -> write(store, change));
    unsaved.clear();
    return saved;
  }

  private Run write(RunStore store, BiFunction<RunStore, Run, Run> change) {
    String lost = "The run " + run.id() + " is no longer this process's to drive.";
    Run current = store.stillHeld(run).orElseThrow(() -> SluiceException.conflict(lost));
    unsaved.forEach(position -> store.put(current, position, records.get(position)));
    return store.put(change.apply(store, current.advanced(records.size(), failure, store.now())));
  }
}
