package dev.sluice.sql.actions;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.Binder;
import dev.sluice.core.area.Call;
import dev.sluice.core.call.FairShare;
import dev.sluice.core.files.Home;
import dev.sluice.core.plan.OpenTunnel;
import dev.sluice.core.plan.Operation;
import dev.sluice.core.saved.Saved;
import dev.sluice.sql.classify.HiddenNames;
import dev.sluice.sql.diagnosis.Health;
import dev.sluice.sql.engine.Database;
import dev.sluice.sql.engine.Reports;
import dev.sluice.sql.engine.SqlEngine;
import dev.sluice.sql.model.DbAddress;
import dev.sluice.sql.model.DbConnection;
import dev.sluice.sql.model.RunOperation;
import dev.sluice.sql.model.SqlOperation;
import dev.sluice.sql.model.Trait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** Binds SQL operations to the classifier and the engine. */
public final class SqlActions implements Binder {
  private final SqlEngine engine;
  private final BackgroundRuns runs = new BackgroundRuns();

  public SqlActions(Home home) {
    engine = new SqlEngine(home.path().resolve("drivers"));
  }

  @Override
  public Action<?> bind(Operation<?> given, Call call) {
    return switch (given) {
      case RunOperation.Get get ->
          Action.reading(
              () -> BackgroundRuns.await(get.run(), Duration.ofMillis(get.waitMs()), call));
      case RunOperation.Cancel cancel -> BackgroundRuns.cancel(cancel.run(), call);
      default -> bindToDatabase((SqlOperation<?>) given, call);
    };
  }

  private Action<?> bindToDatabase(SqlOperation<?> operation, Call call) {
    var access =
        new Access(engine, database(operation.connection(), call), operation.target(), call);
    return switch (operation) {
      case SqlOperation.Query query -> new QueryAction(query, access);
      case SqlOperation.Execute execute -> new ExecuteAction(execute, false, access);
      case SqlOperation.Start start ->
          runs.start(new ExecuteAction(start.execute(), false, access), start.target(), call);
      case SqlOperation.WriteByKey write ->
          new ExecuteAction(
              new SqlOperation.Execute(write.connection(), write.statements()), true, access);
      case SqlOperation.InspectMethod method ->
          Action.reading(() -> MethodInspection.writes(method, call));
      case SqlOperation.Undo undo -> new UndoAction(undo, access);
      case SqlOperation.Export export -> new ExportAction(export, access);
      case SqlOperation.Explain explain -> new ExplainAction(explain, access);
      case SqlOperation.AdviseWorkload _ -> Action.reading(new WorkloadAdvice(access)::run);
      case SqlOperation.Diff diff ->
          Action.reading(new Comparison(diff, access, otherSide(diff, call))::run);
      case SqlOperation.Verify verify -> new VerifyAction(verify.sql(), access);
      case SqlOperation.ReadCatalog read ->
          Action.reading(
              () -> read.tables().isEmpty() ? access.catalog() : access.catalog(read.tables()));
      case SqlOperation.ReadDefinitions read ->
          Action.reading(() -> Definitions.read(read.table(), access));
      case SqlOperation.FindLineage find ->
          Action.reading(() -> access.hiding().lineage(find, access.parse(find.sql()).getFirst()));
      case SqlOperation.Identify identify ->
          Action.reading(() -> access.hiding().identify(identify));
      case SqlOperation.FindTriggers find ->
          Action.reading(() -> TriggerCopies.on(find.tables(), find.catalog(), access));
      case SqlOperation.FindPersonal _ -> Action.reading(() -> new PersonalColumns(access).find());
      case SqlOperation.ReadCertificates _ -> Action.reading(access::certificates);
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

  @Override
  public void close() {
    runs.close();
    engine.close();
  }

  private Database database(Saved<DbConnection> saved, Call call) {
    DbConnection connection = saved.value();
    if (connection.engine().has(Trait.READS_STORE_FILES)
        && isInside(connection.address(), call.home())) {
      throw SluiceException.denied("A database inside Sluice's own home cannot be a target.");
    }
    String via = connection.via();
    return new Database(
        call.workspace().id() + "/" + saved.name(),
        saved.name(),
        connection,
        via == null ? null : () -> call.nested(new OpenTunnel(via)).run(),
        call::credential,
        call.cancellation(),
        FairShare.holder(call.caller()));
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

  private static ObjectNode health(Access access) {
    HiddenNames hidden = access.hiding().names();
    boolean withStatements = access.hiding().showsStatements();
    return access.read(session -> new Health(session, hidden).report(withStatements));
  }

  private Access otherSide(SqlOperation.Diff diff, Call call) {
    Call there = call.detached(call.scope().in(diff.otherWorkspace()));
    return new Access(engine, database(diff.other(), there), diff.other().name(), there);
  }
}
