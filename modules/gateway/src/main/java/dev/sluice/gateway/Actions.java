package dev.sluice.gateway;

import dev.sluice.core.Lazy;
import dev.sluice.core.db.SqlOperation;
import dev.sluice.core.plan.Operation;
import dev.sluice.core.plan.StoreChange;
import dev.sluice.core.plan.SystemOperation;
import dev.sluice.gateway.db.SqlActions;

/** Binds each family of operations to its engine, which is loaded when it is first needed. */
final class Actions {
  private final Lazy<SqlActions> sql;

  Actions(Services services) {
    sql = new Lazy<>(() -> new SqlActions(services));
  }

  // Each family pairs an Operation<R> with an Action<R>; a switch cannot carry R through.
  @SuppressWarnings("unchecked")
  <R> Action<R> bind(Operation<R> operation, Call call) {
    return (Action<R>)
        switch (operation) {
          case StoreChange change -> new StoreAction(change, call);
          case SystemOperation<R> system -> SystemActions.bind(system, call);
          case SqlOperation<R> statement -> sql.get().bind(statement, call);
        };
  }

  void close() {
    sql.ifMade(SqlActions::close);
  }
}
