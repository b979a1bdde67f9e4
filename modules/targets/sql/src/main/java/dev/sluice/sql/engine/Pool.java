package dev.sluice.sql.engine;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.FairShare;
import dev.sluice.sql.model.DbConnection;
import dev.sluice.sql.model.DbOptions;
import dev.sluice.sql.model.Trait;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The sessions of one saved connection. Pool libraries log in from a background thread and retry,
 * which hides the cause of a failure and can lock an account out; here the caller logs in, once.
 */
final class Pool {
  private static final int MAX_SESSIONS = 16;
  private static final long TRUSTED_NANOS = Duration.ofSeconds(5).toNanos();
  private static final int PING_SECONDS = 2;

  /** Not a record, since it is found by identity and a record's equals is slow to start. */
  private static final class Idle {
    final Session session;
    final long since = System.nanoTime();

    Idle(Session session) {
      this.session = session;
    }
  }

  private final DbConnection connection;
  private final Function<Database, DbDriver> newDriver;

  /** One for each database of the server, since a driver remembers what its catalog holds. */
  private final Map<String, DbDriver> drivers = new ConcurrentHashMap<>();

  private final Map<String, CatalogMemory> catalogs = new ConcurrentHashMap<>();
  private final Deque<Idle> readers = new ConcurrentLinkedDeque<>();
  private final Deque<Idle> writers = new ConcurrentLinkedDeque<>();
  private final int maxSessions;
  private final FairShare turns;
  private final Duration turnLimit;
  private volatile boolean closed;

  Pool(DbConnection connection, Function<Database, DbDriver> newDriver) {
    this.connection = connection;
    this.newDriver = newDriver;
    DbOptions options = DbOptions.of(connection.address());
    maxSessions =
        Math.min(MAX_SESSIONS, options.number(DbOptions.CONNECTION_LIMIT).orElse(MAX_SESSIONS));
    turns = new FairShare(maxSessions);
    turnLimit = options.limit(DbOptions.POOL_TIMEOUT).orElse(Duration.ZERO);
  }

  @SuppressWarnings("ReferenceEquality") // Until it is edited, every call brings the same object.
  boolean serves(DbConnection wanted) {
    // What is hidden is no matter for a session, and entities ask with nothing hidden.
    if (connection == wanted) {
      return true;
    }
    // A server's databases share one pool, and so one limit.
    DbConnection here =
        wanted.engine().has(Trait.OWN_SOCKETS)
            ? wanted.in(connection.address().database())
            : wanted;
    return connection.hiding(List.of()).equals(here.hiding(List.of()));
  }

  DbDriver driver(Database database) {
    return drivers.computeIfAbsent(
        database.connection().address().database(), _ -> newDriver.apply(database));
  }

  CatalogMemory catalog(Database database) {
    return catalogs.computeIfAbsent(
        database.connection().address().database(), _ -> new CatalogMemory());
  }

  void remember(Database database, CatalogMemory catalog) {
    catalogs.put(database.connection().address().database(), catalog);
  }

  /**
   * Lends a session. A read whose idle session turns out to be dead is tried once more, on a new
   * one.
   */
  <T> T lend(Database database, boolean readOnly, Function<Session, T> work) {
    awaitTurn(database);
    try {
      Session idle = takeIdle(database, readOnly);
      if (idle != null) {
        try {
          return use(idle, database, work);
        } catch (SluiceException e) {
          if (!readOnly || e.code() != ErrorCode.CONNECTION_FAILED || idle.hasDelivered()) {
            throw e;
          }
          closeIdle(0);
        }
      }
      makeRoom();
      return use(new Logins(database, driver(database)).open(readOnly), database, work);
    } finally {
      turns.release(database.holder());
    }
  }

  /** Idle sessions count towards the limit too, and those that read cannot serve a write. */
  private synchronized void makeRoom() {
    for (Deque<Idle> sessions : List.of(readers, writers)) {
      while (turns.taken() + readers.size() + writers.size() > maxSessions) {
        Idle oldest = sessions.pollLast();
        if (oldest == null) {
          break;
        }
        oldest.session.close();
      }
    }
  }

  void closeIdle(long forNanos) {
    long now = System.nanoTime();
    for (Deque<Idle> sessions : List.of(readers, writers)) {
      for (Idle idle : List.copyOf(sessions)) {
        if (now - idle.since >= forNanos && sessions.remove(idle)) {
          idle.session.close();
        }
      }
    }
  }

  void close() {
    closed = true;
    closeIdle(Long.MIN_VALUE);
  }

  private <T> T use(Session session, Database database, Function<Session, T> work) {
    session.lendTo(database);
    var finished = new CountDownLatch(1);
    boolean reusable = false;
    try (var _ = database.cancellation().onCancel(() -> stop(session, finished))) {
      try {
        return work.apply(session);
      } catch (OutOfMemoryError | StackOverflowError halfRead) {
        session.spoil();
        throw halfRead;
      } catch (RuntimeException failure) {
        if (!(failure instanceof SluiceException)) {
          session.spoil();
        }
        throw failure;
      } finally {
        reusable = session.recycle();
        finished.countDown();
      }
    } finally {
      if (reusable && !database.cancellation().isCancelled()) {
        (session.isReadOnly() ? readers : writers).push(new Idle(session));
      } else {
        session.close();
      }
      if (closed) {
        close();
      }
    }
  }

  /**
   * A request to stop may arrive before the statement does, so it is repeated. A server that stays
   * silent is cut off.
   */
  private void stop(Session session, CountDownLatch finished) {
    Thread asking =
        Thread.ofPlatform()
            .daemon()
            .name("sluice-sql-stop")
            .start(
                () -> {
                  do {
                    try {
                      session.driver().stop(session);
                    } catch (SQLException e) {
                      // The statement has ended, or its session has.
                    }
                  } while (!hasEnded(finished, 250));
                });
    if (!hasEnded(finished, 2000)) {
      session.wire().cut();
    }
    try {
      // The session is closed next, which must not happen under a request that is still on its way.
      var _ = asking.join(Duration.ofSeconds(2));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static boolean hasEnded(CountDownLatch finished, long withinMillis) {
    try {
      return finished.await(withinMillis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return true;
    }
  }

  private void awaitTurn(Database database) {
    long start = System.nanoTime();
    try {
      while (!turns.tryTake(database.holder(), 20)) {
        database.cancellation().check();
        if (turnLimit.isPositive() && System.nanoTime() - start > turnLimit.toNanos()) {
          throw new SluiceException(
              ErrorCode.TIMEOUT, "No session came free within the URL's pool_timeout.");
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SluiceException(ErrorCode.CANCELLED, "The call was interrupted.", e);
    }
  }

  /** A write is never retried, so its session is always asked first whether it still answers. */
  private @Nullable Session takeIdle(Database database, boolean readOnly) {
    Idle idle = (readOnly ? readers : writers).poll();
    if (idle == null) {
      return null;
    }
    if (!idle.session.driver().equals(driver(database))) {
      // It leads to another database, and makes way for the session that is opened next.
      idle.session.close();
      return null;
    }
    if (idle.session.driver().isCurrent(idle.session)
        && ((readOnly && System.nanoTime() - idle.since < TRUSTED_NANOS)
            || answers(idle.session))) {
      return idle.session;
    }
    idle.session.close();
    closeIdle(0);
    return null;
  }

  private static boolean answers(Session session) {
    try {
      return session.jdbc().isValid(PING_SECONDS);
    } catch (SQLException e) {
      return false;
    }
  }
}
