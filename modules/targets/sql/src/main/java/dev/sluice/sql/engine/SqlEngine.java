package dev.sluice.sql.engine;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.Lazy;
import dev.sluice.core.SluiceException;
import dev.sluice.core.net.ServerCertificate;
import dev.sluice.sql.dialect.Dialect;
import dev.sluice.sql.isolation.IsolatedDriver;
import dev.sluice.sql.model.DbAddress;
import dev.sluice.sql.model.Trait;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Lends sessions for statements that the gateway has already judged. It connects only when it must.
 */
public final class SqlEngine implements AutoCloseable {
  private static final Duration IDLE = Duration.ofSeconds(60);

  private final Path drivers;
  private final Map<String, Pool> pools = new ConcurrentHashMap<>();
  private final Lazy<Timer> sweeper = new Lazy<>(this::startSweeper);

  /** {@code drivers} is the folder of the operator's own JDBC drivers. */
  public SqlEngine(Path drivers) {

    this.drivers = drivers;
  }

  /** Works in the engine's read-only mode. */
  public <T> T read(Database database, Function<Session, T> work) {
    return pool(database).lend(database, true, work);
  }

  /**
   * Works in a transaction that is rolled back, for what the read-only mode refuses even to plan.
   */
  public <T> T rehearse(Database database, Function<Session, T> work) {
    return pool(database)
        .lend(database, !database.connection().engine().has(Trait.PLANS_NEED_WRITER), work);
  }

  /** Works in one transaction, and commits it if the work returns. */
  public <T> T write(Database database, Function<Session, T> work) {
    return pool(database)
        .lend(
            database,
            false,
            session -> {
              T result = work.apply(session);
              database.cancellation().check();
              commit(session);
              return result;
            });
  }

  /** Works outside a transaction, for a statement that cannot run in one. */
  public <T> T writeAlone(Database database, Function<Session, T> work) {
    return pool(database)
        .lend(
            database,
            false,
            session -> {
              try {
                session.driver().leaveTransaction(session);
              } catch (SQLException e) {
                throw session.failure(e);
              }
              return work.apply(session);
            });
  }

  /** What is known of the catalog as it is now. */
  public CatalogMemory catalog(Database database) {
    if (!driver(database).queries().byName().containsKey(DbDriver.CATALOG_VERSION)) {
      return new CatalogMemory();
    }
    CatalogMemory last = pool(database).catalog(database);
    CatalogMemory current = read(database, last::renewed);
    pool(database).remember(database, current);
    return current;
  }

  /** The driver, for what it knows without a session. */
  public DbDriver driver(Database database) {
    return pool(database).driver(database);
  }

  public List<ServerCertificate> certificates(Database database) {
    return new Logins(database, newDriver(database)).certificates();
  }

  @Override
  public void close() {
    sweeper.ifMade(Timer::cancel);
    pools.values().forEach(Pool::close);
  }

  private DbDriver newDriver(Database database) {
    DbAddress address = database.connection().address();
    DbDriver driver = Dialect.of(address.engine()).drivers().create(address, drivers);
    return address.engine().has(Trait.EMBEDDED) && address.host() == null
        ? IsolatedDriver.around(driver, address)
        : driver;
  }

  private static void commit(Session session) {
    try {
      session.driver().commit(session);
    } catch (SQLException e) {
      if (session.driver().explain(e).code() != ErrorCode.CONNECTION_FAILED) {
        throw session.failure(e);
      }
      throw new SluiceException(
              ErrorCode.OUTCOME_UNKNOWN,
              "The connection was lost during the commit, so the write may have happened.",
              e)
          .hint("Read the data before you try again.");
    }
  }

  /** An edited connection gets a new pool, and its old sessions end. */
  private Pool pool(Database database) {
    Pool known = pools.get(database.id());
    if (known != null && known.serves(database.connection())) {
      return known;
    }
    var _ = sweeper.get();
    return pools.compute(
        database.id(),
        (_, old) -> {
          if (old != null && old.serves(database.connection())) {
            return old;
          }
          if (old != null) {
            old.close();
          }
          return new Pool(database.connection(), this::newDriver);
        });
  }

  private Timer startSweeper() {
    var timer = new Timer("sluice-sql-idle", true);
    timer.schedule(
        new TimerTask() {
          @Override
          public void run() {
            pools.values().forEach(pool -> pool.closeIdle(IDLE.toNanos()));
          }
        },
        IDLE.toMillis(),
        IDLE.toMillis() / 4);
    return timer;
  }
}
