package dev.sluice.flows.actions;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.AreaContext;
import dev.sluice.core.area.Notices;
import dev.sluice.core.call.Cancellation;
import dev.sluice.flows.model.RunStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;

/** The runs that this process executes, each on a thread of its own. */
final class RunThreads {
  private static final int MAX_AT_ONCE = 32;
  private static final Duration WATCH_APPROVAL_FOR = Duration.ofHours(1);
  private static final Duration FIRST_POLL = Duration.ofMillis(250);
  private static final Duration GRACE = Duration.ofSeconds(3);

  private record Running(RunExecution execution, CountDownLatch stopped) {}

  private final AreaContext context;
  private final Map<String, Running> active = new ConcurrentHashMap<>();
  private final Cancellation closing = new Cancellation();

  RunThreads(AreaContext context) {
    this.context = context;
    Runtime.getRuntime().addShutdownHook(new Thread(this::interruptAll));
  }

  AreaContext context() {
    return context;
  }

  /**
   * Stores the run as this process's and sets it going. {@code prepare} may refuse, in the same
   * transaction.
   */
  synchronized void launch(PendingRun pending, RunConsent consent, Consumer<RunStore> prepare) {
    if (active.size() >= MAX_AT_ONCE) {
      throw new SluiceException(
          ErrorCode.RATE_LIMITED, MAX_AT_ONCE + " flows are already running in this process.");
    }
    Lease lease = Lease.take(context.home());
    Run run;
    try {
      run =
          inStore(
              pending.run(),
              store -> {
                prepare.accept(store);
                Run taken = pending.run().takenUp(lease.id(), pending.failure(), store.now());
                return store.put(
                    taken.advanced(pending.done().size(), pending.failure(), store.now()));
              });
    } catch (RuntimeException refused) {
      lease.close();
      throw refused;
    }
    var mine =
        new Running(
            new RunExecution(context, pending.continuing(run, pending.done()), consent),
            new CountDownLatch(1));
    active.put(run.id(), mine);
    Thread.ofPlatform()
        .daemon()
        .name("sluice-flow")
        .start(() -> execute(run, mine, lease, consent));
  }

  /** Sleeps for the period, or until the run stops if this process executes it. */
  void pause(String run, Duration period, Cancellation cancellation) {
    Running mine = active.get(run);
    if (mine == null) {
      cancellation.sleep(period.dividedBy(2));
    } else {
      awaitStop(mine, period);
      cancellation.check();
    }
  }

  /** Lets every running flow finish. One that waits stays waiting, for any process to resume. */
  void close() {
    while (true) {
      List<Running> left;
      synchronized (this) {
        left = List.copyOf(active.values());
        if (left.isEmpty()) {
          closing.cancel();
          return;
        }
      }
      left.forEach(run -> awaitStop(run, WATCH_APPROVAL_FOR));
    }
  }

  private void execute(Run run, Running mine, Lease lease, RunConsent consent) {
    var over = new Cancellation();
    Thread.ofVirtual().start(() -> watch(run, mine.execution(), over));
    PendingRun left;
    try (lease) {
      left = mine.execution().execute();
    } catch (SluiceException storeFailed) {
      // With its lease gone and no heartbeat, the run will be found interrupted.
      return;
    } finally {
      over.cancel();
      active.remove(run.id(), mine);
      mine.stopped().countDown();
    }
    left.run().approval().ifPresent(approval -> continueOnceAnswered(left, approval, consent));
  }

  /** Stops the run when any process asks to cancel it, and renews its heartbeat meanwhile. */
  private void watch(Run run, RunExecution execution, Cancellation over) {

    // Most runs end within this delay, and then the store need not be read.
    LockSupport.parkNanos(FIRST_POLL.toNanos());
    while (!over.isCancelled()) {
      try {
        if (!notices(run).await(() -> goesOn(run), going -> !going, Lease.HEARTBEAT, over)) {
          execution.stop(RunStatus.CANCELLED);
          return;
        }
      } catch (SluiceException endedOrUnavailable) {
        LockSupport.parkNanos(GRACE.toNanos());
      }
    }
  }

  private boolean goesOn(Run run) {
    return inStore(
        run,
        store ->
            store
                .stillHeld(run)
                .filter(now -> !now.state().cancelAsked())
                .map(now -> renewHeartbeat(store, now))
                .isPresent());
  }

  private static Run renewHeartbeat(RunStore store, Run run) {
    return run.state().updatedAt().plus(Lease.HEARTBEAT).isAfter(store.now())
        ? run
        : store.put(run.advanced(run.state().steps(), run.state().failure(), store.now()));
  }

  /** Repeats the waiting step after the answer. The gateway then runs it or denies it. */
  private void continueOnceAnswered(PendingRun pending, String approval, RunConsent consent) {
    Run waiting = pending.run();
    try {
      var _ =
          notices(waiting)
              .await(
                  () -> inStore(waiting, store -> store.approvals().isPending(approval)),
                  unanswered -> !unanswered,
                  WATCH_APPROVAL_FOR,
                  closing);
      synchronized (this) {
        closing.check();
        launch(
            pending,
            consent,
            store -> {
              store.requireUnchanged(waiting);
              if (!store.approvals().isAnswered(approval)) {
                throw SluiceException.conflict("Nobody answered.");
              }
            });
      }
    } catch (SluiceException leftAsItIs) {
      // It was cancelled or resumed meanwhile, or it goes on waiting until it is resumed.
    }
  }

  /** Whether the JVM is shutting down. Only then does it refuse to remove a shutdown hook. */
  static boolean isProcessEnding() {
    try {
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
      return false;
    } catch (IllegalStateException ending) {
      return true;
    }
  }

  private void interruptAll() {
    List<Running> running = List.copyOf(active.values());
    running.forEach(run -> run.execution().stop(RunStatus.INTERRUPTED));
    running.forEach(run -> awaitStop(run, GRACE));
  }

  private static void awaitStop(Running run, Duration limit) {
    try {
      var _ = run.stopped().await(limit.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SluiceException(ErrorCode.CANCELLED, "The wait for a run was interrupted.", e);
    }
  }

  private <T> T inStore(Run run, Function<RunStore, T> work) {
    return RunStore.open(context, run.workspaceId(), work);
  }

  private Notices notices(Run run) {
    return context.notices(run.workspaceId());
  }
}
