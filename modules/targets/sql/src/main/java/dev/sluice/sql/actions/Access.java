package dev.sluice.sql.actions;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Effect;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Call;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.net.ServerCertificate;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.rows.Rows;
import dev.sluice.sql.classify.HiddenNames;
import dev.sluice.sql.classify.PseudonymParameters;
import dev.sluice.sql.classify.SqlClassifier;
import dev.sluice.sql.classify.SqlParameters;
import dev.sluice.sql.classify.SqlStatement;
import dev.sluice.sql.classify.Verbs;
import dev.sluice.sql.diagnosis.Diagnostics;
import dev.sluice.sql.engine.Catalog;
import dev.sluice.sql.engine.Database;
import dev.sluice.sql.engine.Guard;
import dev.sluice.sql.engine.Page;
import dev.sluice.sql.engine.Reads;
import dev.sluice.sql.engine.ResumableStream;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.engine.SqlEngine;
import dev.sluice.sql.model.DbConnection;
import dev.sluice.sql.model.Sql;
import dev.sluice.sql.model.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** One call's way to run SQL on one database. */
final class Access {
  private final SqlEngine engine;
  private final Database database;
  private final Call call;
  private final Hiding hiding;
  private LockWaits.Terms terms = LockWaits.Terms.OF_ROWS;

  Access(SqlEngine engine, Database database, String name, Call call) {
    this(engine, database, call, new Hiding(engine, database, name, call));
  }

  private Access(SqlEngine engine, Database database, Call call, Hiding hiding) {
    this.engine = engine;
    this.database = database;
    this.call = call;
    this.hiding = hiding;
  }

  Hiding hiding() {
    return hiding;
  }

  Call call() {
    return call;
  }

  Cancellation cancellation() {
    return database.cancellation();
  }

  /** The same way, for work that stops apart from the call. */
  Access stoppedBy(Cancellation other) {
    return new Access(engine, database.stoppedBy(other), call, hiding.stoppedBy(other));
  }

  /** Works for at most this long, whether or not the call's own time is up. */
  <T> T within(Duration limit, Function<Access, T> work) {
    var stop = new Cancellation();
    var timer =
        new CompletableFuture<Boolean>()
            .completeOnTimeout(true, limit.toNanos(), TimeUnit.NANOSECONDS);
    var _ =
        timer.thenRun(
            () -> stop.cancel(new SluiceException(ErrorCode.TIMEOUT, "It took too long.")));
    try {
      return work.apply(stoppedBy(stop));
    } finally {
      timer.cancel(false);
    }
  }

  /** Sets how this call's writes wait for locks. */
  void waitOn(LockWaits.Terms given) {
    terms = given;
  }

  LockWaits lockWaits() {
    return new LockWaits(this, terms);
  }

  DbConnection connection() {
    return database.connection();
  }

  /** Splits a script, refusing what no caller may run. */
  List<SqlStatement> parse(String script) {
    List<SqlStatement> statements = SqlStatement.split(script, connection().engine());
    statements.forEach(Verbs::requireKnown);
    statements.forEach(SqlClassifier::confine);
    return statements;
  }

  void requireWritable(String name) {
    if (connection().readOnly()) {
      throw SluiceException.denied(
          "The operator has marked the connection '" + name + "' read-only.");
    }
  }

  <T> T read(Function<Session, T> work) {
    return diagnosed(() -> engine.read(database, work));
  }

  /** Gives every row of a query to the sink. With {@code literals}, each value is SQL text. */
  void stream(Sql sql, Guard guard, RowSink sink, boolean literals) {
    var rows = new ResumableStream(sink);
    while (!read(session -> rows.run(session, sql, guard, literals))) {
      call.cancellation().check();
    }
  }

  <T> T rehearse(Function<Session, T> work) {
    return diagnosed(() -> engine.rehearse(database, work));
  }

  <T> T write(Function<Session, T> work) {
    return diagnosed(() -> lockWaits().inSession(watched -> engine.write(database, watched), work));
  }

  <T> T writeAlone(Function<Session, T> work) {
    return diagnosed(
        () -> lockWaits().inSession(watched -> engine.writeAlone(database, watched), work));
  }

  Diagnostics diagnostics() {
    return engine.driver(database).diagnostics();
  }

  List<ServerCertificate> certificates() {
    return engine.certificates(database);
  }

  /**
   * The first rows of a query that Sluice made from a caller's SQL, under the same guard as the
   * caller's own.
   */
  Rows page(Sql sql, int limit) {
    List<SqlStatement> query = parse(sql.text());
    if (query.size() > 1 || SqlClassifier.classify(query.getFirst()).effect() != Effect.READ) {
      throw SluiceException.denied("The condition is more than a read.");
    }
    Guard guard = hiding.guard(query);
    return engine.read(database, session -> Reads.page(session, sql, guard, new Page(0, limit)));
  }

  Sql bind(SqlStatement statement, List<JsonNode> params) {
    if (!PseudonymParameters.areIn(params)) {
      return SqlParameters.bind(statement, params, hiding.tables()::among);
    }
    boolean local = (database.name() + "/").startsWith(DbConnection.DRAFT);
    Sql real = PseudonymParameters.resolve(statement, params, call.pseudonyms(), local);
    if (!local && call.scope().showsPseudonyms()) {
      hiding.requireMarkedColumns(statement, params);
    }
    return SqlParameters.bind(parse(real.text()).getFirst(), real.params(), hiding.tables()::among);
  }

  /** All the tables, as far as the caller may see them. */
  List<Table> catalog() {
    return hiding.names().filter(engine.read(database, Catalog::all));
  }

  /** The named tables, as far as the caller may see them. */
  List<Table> catalog(List<String> names) {
    HiddenNames unseen = hiding.names();
    var tables = new ArrayList<Table>();
    engine
        .read(database, session -> Catalog.named(session, names))
        .forEach(
            (name, meanings) ->
                tables.add(
                    unseen.filter(meanings).stream()
                        .findFirst()
                        .orElseThrow(
                            () ->
                                SluiceException.unknown(
                                    ErrorCode.NOT_FOUND,
                                    "table",
                                    name,
                                    catalog().stream().map(Table::qualifiedName).toList()))));
    return tables;
  }

  private <T> T diagnosed(Supplier<T> work) {
    try {
      return work.get();
    } catch (SluiceException failure) {
      throw failure.code() == ErrorCode.QUERY_ERROR ? Diagnosis.of(failure, this) : failure;
    }
  }
}
