package dev.sluice.sql.dialect.postgres.migration;

import dev.sluice.core.Json;
import dev.sluice.core.Lazy;
import dev.sluice.core.SluiceException;
import dev.sluice.sql.classify.SqlClassifier;
import dev.sluice.sql.classify.SqlStatement;
import dev.sluice.sql.classify.Token;
import dev.sluice.sql.classify.Transactions;
import dev.sluice.sql.engine.Queries;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.migration.Blocker;
import dev.sluice.sql.migration.Impact;
import dev.sluice.sql.migration.MigrationSupport;
import dev.sluice.sql.migration.MigrationSupport.Activity;
import dev.sluice.sql.migration.MigrationSupport.InvalidIndex;
import dev.sluice.sql.migration.MigrationSupport.Subject;
import dev.sluice.sql.migration.Words;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.postgresql.PGConnection;

/**
 * Schema changes on PostgreSQL. {@code pooled} says whether other clients share the server's
 * sessions.
 */
public record PostgresMigrations(BooleanSupplier pooled) implements MigrationSupport {
  private static final Lazy<Queries> QUERIES =
      new Lazy<>(() -> Queries.load(PostgresMigrations.class));
  private static final Set<String> LOCK_NOT_AVAILABLE_OR_DEADLOCK = Set.of("55P03", "40P01");
  private static final String QUERY_CANCELED = "57014";

  @Override
  public Impact foresee(Session session, List<SqlStatement> statements) {
    return Statements.foresee(statements, new Relations(session, QUERIES.get()));
  }

  @Override
  public boolean locksTables(SqlStatement statement) {
    return !SqlClassifier.concernsRows(statement)
        && !Transactions.onlySetsSession(statement)
        && !new Words(statement).at("show", "explain", "notify", "call", "copy", "execute");
  }

  @Override
  public boolean commitsInParts(Session session, SqlStatement statement) {
    return Transactions.standsAlone(statement) && !rewritesOneTable(session, new Words(statement));
  }

  /** A VACUUM FULL commits after each table or partition, and before it analyses. */
  private static boolean rewritesOneTable(Session session, Words words) {
    if (!words.take("vacuum")
        || !words.mentions("full")
        || words.mentions("analyze")
        || words.mentions("analyse")) {
      return false;
    }
    if (words.at("(")) {
      var _ = words.brackets();
    }
    Stream.of("full", "freeze", "verbose").forEach(words::skip);
    try {
      String table = words.name().written();
      return words.isEmpty()
          && !QUERIES.get().ask(session, "single table", List.of(table)).isEmpty();
    } catch (Words.NotUnderstood noTable) {
      return false;
    }
  }

  @Override
  public boolean waitsWithoutBlocking(SqlStatement statement) {
    var words = new Words(statement);
    return words.at("vacuum")
        ? !words.mentions("full")
        : Transactions.standsAlone(statement) && words.mentions("concurrently");
  }

  @Override
  public Subject limitLockWaits(Session session, Duration limit, List<SqlStatement> statements)
      throws SQLException {
    boolean alone = session.jdbc().getAutoCommit();
    // Outside a transaction, a setting would stay in a session that the pooler lends to others.
    if (limit.isPositive() && !alone) {
      var _ = session.postpone("set local lock_timeout = " + limit.toMillis());
    } else if (limit.isPositive() && !pooled.getAsBoolean()) {
      session.command("set lock_timeout = " + limit.toMillis());
    }
    if (!pooled.getAsBoolean()) {
      return new Subject(session.jdbc().unwrap(PGConnection.class).getBackendPID(), statements);
    }
    // SET TRANSACTION must come before any query.
    boolean unknown =
        alone
            || statements.stream()
                .anyMatch(statement -> new Words(statement).at("set transaction"));
    return new Subject(
        unknown ? 0 : QUERIES.get().ask(session, "process", List.of()).getFirst().get(0).asLong(),
        statements);
  }

  @Override
  public boolean isLockTimeout(SluiceException failure) {
    return LOCK_NOT_AVAILABLE_OR_DEADLOCK.contains(failure.detail("sqlState").asText());
  }

  @Override
  public void interrupt(Session running, Subject subject, Session observer) throws SQLException {
    running.driver().stop(running);
  }

  @Override
  public boolean isInterruption(SluiceException failure) {
    return failure.detail("sqlState").asText().equals(QUERY_CANCELED);
  }

  @Override
  public Activity activity(Session observer, Subject subject) {
    return QUERIES.get().ask(observer, "activity", List.of(process(observer, subject))).stream()
        .findFirst()
        .map(row -> new Activity(row.get(0).asBoolean(), row.get(1).textValue()))
        .orElse(Activity.UNKNOWN);
  }

  @Override
  public List<Blocker> blockers(Session observer, Subject subject) {
    return QUERIES.get().ask(observer, "blockers", List.of(process(observer, subject))).stream()
        .map(Blocker::of)
        .toList();
  }

  @Override
  public List<InvalidIndex> invalidIndexes(Session session, SqlStatement statement) {
    var words = new Words(statement);
    if (!words.mentions("concurrently") || words.at("alter")) {
      return List.of();
    }
    List<String> names = statement.tokens().stream().map(Token::text).toList();
    // A REINDEX of a schema or a database names none of its tables.
    boolean anywhere = words.at("reindex") && !words.has("table", "index");
    return QUERIES
        .get()
        .ask(
            session,
            "invalid indexes",
            List.of(Json.strings(names).toString(), String.valueOf(anywhere)))
        .stream()
        .map(
            row ->
                new InvalidIndex(
                    row.get(0).asText(),
                    "drop index concurrently if exists " + row.get(0).asText(),
                    row.get(1).asBoolean()))
        .toList();
  }

  @Override
  public Optional<String> howToFinish(SqlStatement statement) {
    var words = new Words(statement);
    return words.has("detach partition")
        ? Optional.of(
            "If the partition is left pending, finish with the same statement and FINALIZE in place of CONCURRENTLY.")
        : words.at("vacuum")
            ? Optional.of("The tables and partitions that it has finished need no second run.")
            : words.at("do")
                ? Optional.of("What the block has committed stays.")
                : Optional.empty();
  }

  private static String process(Session observer, Subject subject) {
    return subject.id() != 0
        ? String.valueOf(subject.id())
        : QUERIES
            .get()
            .ask(observer, "process running", List.of(subject.statements().getLast().text()))
            .getFirst()
            .get(0)
            .asText("0");
  }
}
