package dev.sluice.sql.actions;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Progress;
import dev.sluice.sql.classify.SqlStatement;
import dev.sluice.sql.classify.Transactions;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.migration.Blocker;
import dev.sluice.sql.migration.MigrationSupport;
import dev.sluice.sql.migration.MigrationSupport.Subject;
import dev.sluice.sql.model.Trait;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a write from holding up others while it waits for a lock. Whoever wants a table queues
 * behind a schema change that waits for it, so such a change soon gives up its place, and tries
 * again. A change of rows waits longer, and once.
 */
final class LockWaits {
  private static final Duration FOR_TABLES = Duration.ofMillis(250);
  private static final Duration FOR_ROWS = Duration.ofSeconds(3);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);

  /**
   * What a call asks for.
   *
   * @param limit the longest wait, if the caller sets one
   * @param repeatable false if a rollback may not take back all that the statements do
   * @param retryFor how long to try again, unless the call is stopped sooner
   */
  record Terms(
      List<SqlStatement> statements,
      @Nullable Duration limit,
      boolean repeatable,
      Duration retryFor,
      Progress progress) {
    static final Duration UNTIL_STOPPED = Duration.ofDays(1);
    static final Terms OF_ROWS = new Terms(List.of(), null, false, UNTIL_STOPPED, Progress.NONE);
  }

  private final Access access;
  private final Terms terms;
  private final long started = System.nanoTime();
  private final AtomicLong reportedSecond = new AtomicLong();
  private List<Blocker> blockers = List.of();
  private boolean retrying;

  LockWaits(Access access, Terms terms) {
    this.access = access;
    this.terms = terms;
  }

  static String named(List<Blocker> blockers) {
    return blockers.isEmpty()
        ? "a session that Sluice could not identify"
        : blockers.stream().map(Blocker::inWords).collect(joining(", "));
  }

  /**
   * Works in a session of {@code lender}. Where schema changes can be rolled back, the transaction
   * is tried again as a whole, so that it holds no lock while it pauses.
   */
  <T> T inSession(Function<Function<Session, T>, T> lender, Function<Session, T> work) {
    List<SqlStatement> statements =
        access.connection().engine().has(Trait.TRANSACTIONAL_DDL) ? terms.statements() : List.of();
    return retried(
        terms.repeatable(),
        () -> lender.apply(session -> watched(session, statements, () -> work.apply(session))));
  }

  /**
   * Runs a statement. One that commits by itself is tried again alone, since all before it has
   * committed.
   */
  <T> T inStatement(Session session, SqlStatement statement, Supplier<T> work) {
    MigrationSupport support = session.driver().migrations().orElse(null);
    if (support == null
        || !Transactions.commitsAtOnce(statement)
        || !support.locksTables(statement)) {
      return work.get();
    }
    T result = retried(true, () -> watched(session, List.of(statement), work));
    var _ = limit(support, session, requireNonNullElse(terms.limit(), FOR_ROWS), List.of());
    return result;
  }

  /** An attempt gave up its place, and nothing of it is left. */
  private static final class GaveWay extends RuntimeException {
    final SluiceException failure;

    GaveWay(SluiceException failure) {
      super(null, null, false, false);
      this.failure = failure;
    }
  }

  private <T> T retried(boolean repeatable, Supplier<T> attempt) {
    SluiceException last = null;
    for (int attempts = 0; ; attempts++) {
      try {
        if (last != null) {
          report("Waiting for " + named(blockers));
          retrying = true;
          access
              .cancellation()
              .sleep(Collections.min(List.of(FOR_TABLES.multipliedBy(attempts), LONGEST_PAUSE)));
        }
        return attempt.get();
      } catch (GaveWay gaveWay) {
        last = gaveWay.failure;
        if (!repeatable || System.nanoTime() - started > terms.retryFor().toNanos()) {
          throw blocked(last, attempts + 1);
        }
      } catch (SluiceException failure) {
        throw last != null && retrying && failure.code() == ErrorCode.TIMEOUT
            ? blocked(last, attempts)
            : failure;
      }
    }
  }

  private <T> T watched(Session session, List<SqlStatement> statements, Supplier<T> work) {
    MigrationSupport support = session.driver().migrations().orElse(null);
    if (support == null) {
      return work.get();
    }
    boolean harmless = statements.stream().anyMatch(support::waitsWithoutBlocking);
    boolean tables = statements.stream().anyMatch(support::locksTables);
    boolean inParts = statements.stream().anyMatch(each -> support.commitsInParts(session, each));
    Duration limit =
        requireNonNullElse(
            terms.limit(), harmless ? Duration.ZERO : tables ? FOR_TABLES : FOR_ROWS);
    // Where each schema change has a watcher of its own, that one reports.
    boolean reports = !statements.isEmpty();
    var watcher =
        new LockWatcher(
            access,
            support,
            session,
            limit(support, session, limit, statements),
            tables ? limit : Duration.ZERO,
            reports ? this::report : _ -> {});
    try (watcher) {
      return work.get();
    } catch (SluiceException failure) {
      blockers = watcher.blockers().isEmpty() ? blockers : watcher.blockers();
      // A NOWAIT fails at once, and is left as it is.
      boolean gaveUp =
          (support.isLockTimeout(failure)
                  && watcher.age().compareTo(limit) >= 0
                  && limit.isPositive())
              || (watcher.hasInterrupted() && support.isInterruption(failure));
      if (gaveUp && tables && !inParts) {
        throw new GaveWay(failure);
      }
      boolean outOfTime =
          failure.code() == ErrorCode.TIMEOUT && !failure.detail("blockers").isArray();
      boolean waiting = watcher.isWaiting() || (retrying && watcher.age().compareTo(limit) < 0);
      retrying = false;
      throw gaveUp || (outOfTime && waiting)
          ? blocked(failure, 0)
          : outOfTime && tables
              ? failure.hint(
                  "A long schema change can run with background: true, or with a larger timeoutMs.")
              : failure;
    }
  }

  private static Subject limit(
      MigrationSupport support, Session session, Duration limit, List<SqlStatement> statements) {
    try {
      return support.limitLockWaits(session, limit, statements);
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  private SluiceException blocked(SluiceException cause, int attempts) {
    boolean withQueries = access.hiding().showsStatements();
    var failure =
        new SluiceException(
                ErrorCode.TIMEOUT,
                "It could not get a lock"
                    + (attempts > 1 ? " in " + attempts + " attempts" : "")
                    + ". It was blocked by "
                    + named(blockers)
                    + ".")
            .hint(
                "Try again when that has ended. A larger lockTimeoutMs waits longer each time, and holds up others for as long.")
            .detail("blockers", Json.array(blockers, blocker -> blocker.toJson(withQueries)));
    for (String kept : List.of("sqlState", "statement", "warnings")) {
      failure.detail(kept, cause.detail(kept).isMissingNode() ? null : cause.detail(kept));
    }
    return failure;
  }

  /** At most once a second, and not in the first. */
  private void report(String state) {
    long second = Duration.ofNanos(System.nanoTime() - started).toSeconds();
    if (reportedSecond.getAndAccumulate(second, Math::max) < second) {
      terms.progress().report(second, 0, state + " (" + second + " s)");
    }
  }
}
