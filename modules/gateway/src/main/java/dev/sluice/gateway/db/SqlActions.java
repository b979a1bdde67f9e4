package dev.sluice.gateway.db;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.db.DbAddress;
import dev.sluice.core.db.DbConnection;
import dev.sluice.core.db.DbEngine;
import dev.sluice.core.db.Sql;
import dev.sluice.core.db.SqlOperation;
import dev.sluice.core.saved.Saved;
import dev.sluice.gateway.Action;
import dev.sluice.gateway.Actions;
import dev.sluice.gateway.Call;
import dev.sluice.gateway.Services;
import dev.sluice.policy.sql.HiddenNames;
import dev.sluice.policy.sql.SqlClassifier;
import dev.sluice.policy.sql.SqlStatement;
import dev.sluice.sql.Database;
import dev.sluice.sql.Reports;
import dev.sluice.sql.SqlEngine;
import dev.sluice.store.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Binds SQL operations to the classifier and the engine. */
public final class SqlActions {
  private final SqlEngine engine;
  private final Actions actions;

  public SqlActions(Services services, Actions actions) {
    this.actions = actions;
    engine = new SqlEngine(services.vault()::reveal, services.home().path().resolve("drivers"));
  }

  public Action<?> bind(SqlOperation<?> operation, Call call) {
    var access = new Access(engine, database(operation.connection(), call), call);
    return switch (operation) {
      case SqlOperation.Query query -> new QueryAction(query, access);
      case SqlOperation.Execute execute -> new ExecuteAction(execute, access);
      case SqlOperation.Undo undo -> new UndoAction(undo, access);
      case SqlOperation.Export export -> new ExportAction(export, access);
      case SqlOperation.Explain explain -> new ExplainAction(explain, access);
      case SqlOperation.Verify verify -> new VerifyAction(verify.sql(), access);
      case SqlOperation.ReadCatalog read -> Action.reading(() -> access.catalog(read.tables()));
      case SqlOperation.Inspect inspect ->
          Action.reading(
              () ->
                  switch (inspect.topic()) {
                    case LOGIN -> access.read(Reports::login);
                    case CATALOGS -> access.read(Reports::catalogs);
                    case HEALTH -> health(access);
                  });
    };
  }

  /** Changes one row for an action that has been judged already. */
  public SqlOperation.Executed writeByKey(
      Saved<DbConnection> connection, List<Sql> statements, Call call) {
    return new KeyedWrite(statements, new Access(engine, database(connection, call), call)).run();
  }

  /** Loads the classifier and the most common driver. It connects to nothing. */
  public static void preload() {
    SqlStatement sample = SqlStatement.split("select 1 from t", DbEngine.POSTGRES).getFirst();
    var _ = SqlClassifier.classify(sample);
    SqlEngine.preload();
  }

  public void close() {
    engine.close();
  }

  private Database database(Saved<DbConnection> saved, Call call) {
    DbConnection connection = saved.value();
    if (connection.engine() == DbEngine.H2
        && isInside(connection.address(), call.services().home())) {
      throw SluiceException.denied("An H2 database inside Sluice's own home cannot be a target.");
    }
    String via = connection.via();
    return new Database(
        call.workspace().id() + "/" + saved.name(),
        connection,
        via == null
            ? null
            : () ->
                actions
                    .ssh()
                    .forward(
                        call,
                        via,
                        requireNonNull(connection.address().host()),
                        connection.address().port()),
        call.cancellation());
  }

  private static boolean isInside(DbAddress address, Home home) {
    Path folder = Path.of(address.database()).getParent();
    try {
      return address.host() == null
          && folder != null
          && Files.exists(folder)
          && folder.toRealPath().startsWith(home.path().toRealPath());
    } catch (IOException e) {
      throw SluiceException.io("look at " + folder, e);
    }
  }

  /** Other sessions' statements may quote hidden values. */
  private static ObjectNode health(Access access) {
    HiddenNames hidden = access.hidden();
    ObjectNode report = access.read(Reports::health);
    if (!hidden.isEmpty()) {
      report.findParents("query").forEach(holder -> ((ObjectNode) holder).remove("query"));
      // findParents does not look inside a match.
      report
          .findValues("blocks")
          .forEach(blocked -> blocked.forEach(waiter -> ((ObjectNode) waiter).remove("query")));
      if (report.get("unusedIndexes") instanceof ArrayNode indexes) {
        indexes.removeIf(index -> hidden.touches(index.path("table").asText()));
      }
      report.put(
          "note",
          "Statement texts are left out, because the operator hides part of this database.");
    }
    return report;
  }
}
