package dev.sluice.flows.actions;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.area.Call;
import dev.sluice.core.area.Notices;
import dev.sluice.flows.model.FlowOperation;
import dev.sluice.flows.model.RunStatus;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.function.Function;

/** Shows one caller the runs that they may see, waits for them and cancels them. */
record CallerRuns(Call call, RunThreads threads) {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(200);
  private static final Duration CANCEL_WAIT = Duration.ofSeconds(5);
  private static final int SEARCHED_RUNS = 5_000;

  /** The step at which progress reports start, and the records that were reported already. */
  record Reported(int position, List<StepRecord> reported) {
    static Reported before(int position) {
      return new Reported(position, List.of());
    }

    static Reported upTo(RunStore store, Run run) {
      int last = Math.max(0, run.state().steps() - 1);
      return new Reported(last, store.stepsOf(run, last));
    }
  }

  private record Snapshot(Run run, List<StepRecord> steps, boolean answered) {}

  <T> T inStore(Function<RunStore, T> work) {
    return call.entries(entries -> work.apply(new RunStore(entries, threads.context())));
  }

  Run find(String id) {
    return inStore(store -> store.get(id));
  }

  ObjectNode get(FlowOperation.GetRun wanted) {
    if (wanted.waitMs() > 0) {
      await(
          wanted.run(),
          inStore(store -> Reported.upTo(store, store.get(wanted.run()))),
          call.atMostUntilTimeout(Duration.ofMillis(wanted.waitMs())),
          false);
    }
    return inStore(
        store ->
            new RunView(store, store.get(wanted.run()))
                .inFull(wanted.step(), call.trace().maxBytes()));
  }

  ObjectNode brief(String id) {
    return inStore(store -> new RunView(store, store.get(id)).brief());
  }

  ObjectNode list(FlowOperation.ListRuns query) {
    boolean unfiltered = query.flow() == null && query.status() == null;
    List<Run> runs =
        inStore(store -> store.newest(unfiltered ? query.limit() : SEARCHED_RUNS)).stream()
            .filter(
                run ->
                    (query.flow() == null || run.flow().equals(query.flow()))
                        && (query.status() == null || run.status() == query.status()))
            .limit(query.limit())
            .toList();
    return Json.listing("runs", runs, run -> run.summary(call.clock().instant()));
  }

  /**
   * Reports each change of a step, until the run stops or the time is up.
   *
   * @param throughWaits whether to go on while the run waits for an answer that has not come
   */
  void await(String id, Reported seen, Duration limit, boolean throughWaits) {
    long deadline = System.nanoTime() + limit.toNanos();
    var reported = new HashSet<>(seen.reported().stream().map(StepRecord::progressLine).toList());
    int next = seen.position();
    while (true) {
      threads.pause(
          id,
          Duration.ofNanos(Math.min(POLL_INTERVAL.toNanos(), deadline - System.nanoTime())),
          call.cancellation());
      Snapshot snapshot = snapshot(id, next);
      for (StepRecord step : snapshot.steps()) {
        String progressLine = step.progressLine();
        if (reported.add(progressLine)) {
          call.progress().report(reported.size(), 0, progressLine);
        }
      }
      next = Math.max(next, snapshot.run().state().steps() - 1);
      boolean going =
          snapshot.run().status() == RunStatus.RUNNING
              || (snapshot.run().status() == RunStatus.WAITING
                  && (throughWaits || snapshot.answered()));
      if (!going || System.nanoTime() - deadline >= 0) {
        return;
      }
    }
  }

  /** A running flow is stopped by the process that executes it, which may be another. */
  void askToCancel(String id) {
    if (RunThreads.isProcessEnding()) {
      // A signal cancels the calls in flight, but their runs are interrupted, and can be resumed.
      return;
    }
    var _ =
        inStore(
            store -> {
              Run run = store.get(id);
              run.approval().ifPresent(store.approvals()::withdraw);
              return switch (run.status()) {
                case RUNNING -> store.put(run.askedToCancel());
                case WAITING, INTERRUPTED ->
                    store.put(run.stopped(RunStatus.CANCELLED, null, store.now()));
                case SUCCEEDED, FAILED, CANCELLED -> run;
              };
            });
    notices().publish();
  }

  ObjectNode cancel(String id) {
    askToCancel(id);
    await(id, Reported.before(Integer.MAX_VALUE), call.atMostUntilTimeout(CANCEL_WAIT), false);
    return brief(id);
  }

  Notices notices() {
    return threads.context().notices(call.workspace().id());
  }

  private Snapshot snapshot(String id, int from) {
    return inStore(
        store -> {
          Run run = store.get(id);
          return new Snapshot(
              run,
              store.stepsOf(run, from),
              run.approval().filter(store.approvals()::isAnswered).isPresent());
        });
  }
}
