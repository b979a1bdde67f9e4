package dev.sluice.sql.dialect.mysql.migration;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Lazy;
import dev.sluice.core.SluiceException;
import dev.sluice.sql.classify.SqlStatement;
import dev.sluice.sql.engine.Queries;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.migration.Blocker;
import dev.sluice.sql.migration.Impact;
import dev.sluice.sql.migration.MigrationSupport;
import dev.sluice.sql.migration.MigrationSupport.Activity;
import dev.sluice.sql.migration.MigrationSupport.Subject;
import dev.sluice.sql.migration.Words;
import dev.sluice.sql.model.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** Schema changes on MySQL and MariaDB. */
public record MysqlMigrations(boolean mariadb) implements MigrationSupport {
  private static final Lazy<Queries> QUERIES =
      new Lazy<>(() -> Queries.load(MysqlMigrations.class));
  private static final int LOCK_WAIT_TIMEOUT = 1205;
  private static final int QUERY_INTERRUPTED = 1317;

  @Override
  public Impact foresee(Session session, List<SqlStatement> statements) {
    if (!mariadb) {
      // Otherwise a table's size may be a day old.
      session.expectState();
      var _ = session.list(Sql.of("set information_schema_stats_expiry = 0", null));
    }
    return new Statements(session, QUERIES.get(), mariadb, table -> holders(session, table))
        .foresee(statements);
  }

  /**
   * A procedure or a compound statement may commit on its way, so it is left to the limit for rows.
   */
  @Override
  public boolean locksTables(SqlStatement statement) {
    return new Words(statement)
        .at("alter", "create", "drop", "rename", "truncate", "lock", "optimize");
  }

  /** These may have dropped or rebuilt something by the time that they wait. */
  @Override
  public boolean commitsInParts(Session session, SqlStatement statement) {
    return new Words(statement)
        .at("create or replace table", "drop database", "drop schema", "optimize");
  }

  /** The server counts in whole seconds. A shorter wait ends by {@link #interrupt}. */
  @Override
  public Subject limitLockWaits(Session session, Duration limit, List<SqlStatement> statements)
      throws SQLException {
    long seconds = Math.ceilDiv(limit.toMillis(), 1000);
    session.command(
        "set lock_wait_timeout = " + seconds + ", innodb_lock_wait_timeout = " + seconds);
    return new Subject(
        session.jdbc().unwrap(org.mariadb.jdbc.Connection.class).getThreadId(), statements);
  }

  @Override
  public boolean isLockTimeout(SluiceException failure) {
    return failure.detail("errorNumber").asInt() == LOCK_WAIT_TIMEOUT;
  }

  @Override
  public void interrupt(Session running, Subject subject, Session observer) throws SQLException {
    observer.command("kill query " + subject.id());
  }

  @Override
  public boolean isInterruption(SluiceException failure) {
    return failure.detail("errorNumber").asInt() == QUERY_INTERRUPTED;
  }

  @Override
  public Activity activity(Session observer, Subject subject) {
    return QUERIES
        .get()
        .ask(
            observer,
            mariadb ? "activity on MariaDB" : "activity",
            List.of(String.valueOf(subject.id())))
        .stream()
        .findFirst()
        .map(row -> new Activity(row.get(0).asBoolean(), row.get(1).textValue()))
        .orElse(Activity.UNKNOWN);
  }

  @Override
  public List<Blocker> blockers(Session observer, Subject subject) {
    String id = String.valueOf(subject.id());
    if (!activity(observer, subject).waiting()) {
      return ask(observer, mariadb ? "row blockers on MariaDB" : "row blockers", List.of(id));
    }
    List<Blocker> certain = ask(observer, "table blockers", List.of(id));
    return certain.isEmpty() ? ask(observer, "open transactions", List.of(id)) : certain;
  }

  /**
   * Without the performance schema, which MariaDB leaves off, any old transaction may be a holder.
   */
  private static List<Blocker> holders(Session session, StoredTable table) {
    return rows(session, "instrumented", List.of()).isEmpty()
        ? ask(session, "old transactions", List.of())
        : ask(session, "holders", List.of(table.schema(), table.name()));
  }

  private static List<Blocker> ask(Session session, String query, List<String> values) {
    return rows(session, query, values).stream().map(Blocker::of).toList();
  }

  /** Each of these queries takes a right that a login may lack. */
  private static List<ArrayNode> rows(Session session, String query, List<String> values) {
    try {
      return QUERIES.get().ask(session, query, values);
    } catch (SluiceException failure) {
      failure.rethrowUnless(ErrorCode.QUERY_ERROR);
      return List.of();
    }
  }
}
