package dev.sluice.gateway.db;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.db.SqlOperation;
import dev.sluice.core.db.Table;
import dev.sluice.gateway.Action;
import dev.sluice.gateway.Actions;
import dev.sluice.gateway.Call;
import dev.sluice.gateway.Services;
import dev.sluice.sql.SqlEngine;
import java.util.List;

/** Binds SQL operations to the classifier and the engine. */
public final class SqlActions {
  private final SqlEngine engine;

  public SqlActions(Services services, Actions actions) {
    engine = new SqlEngine(services.vault()::reveal);
  }

  public Action<?> bind(SqlOperation<?> operation, Call call) {
    return switch (operation) {
      case SqlOperation.Query query -> new QueryAction(query, engine, call);
      case SqlOperation.Execute execute -> new ExecuteAction(execute, engine, call);
      case SqlOperation.ReadCatalog read -> Action.reading(() -> catalog(read, call));
    };
  }

  public void close() {
    engine.close();
  }

  private List<Table> catalog(SqlOperation.ReadCatalog read, Call call) {
    List<Table> all = engine.catalog(read.connection().value(), call.cancellation());
    return read.tables().isEmpty()
        ? all
        : read.tables().stream()
            .map(
                name ->
                    all.stream()
                        .filter(table -> table.qualifiedName().equalsIgnoreCase(name))
                        .findFirst()
                        .orElseThrow(
                            () ->
                                SluiceException.unknown(
                                    ErrorCode.NOT_FOUND,
                                    "table",
                                    name,
                                    all.stream().map(Table::qualifiedName).toList())))
            .toList();
  }
}
