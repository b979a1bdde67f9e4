package dev.sluice.gateway.entity;

import dev.sluice.core.SluiceException;
import dev.sluice.core.db.DbConnection;
import dev.sluice.core.db.Rows;
import dev.sluice.core.db.Sql;
import dev.sluice.core.db.SqlOperation;
import dev.sluice.core.saved.Saved;
import dev.sluice.gateway.Action;
import dev.sluice.gateway.Actions;
import dev.sluice.gateway.Call;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;

/** Runs the SQL behind entities as the database tools would. */
final class SqlRunner {
  private final Actions actions;
  private final Saved<DbConnection> connection;
  private final Call call;
  private final Discretion discretion;

  SqlRunner(
      Actions actions, Saved<DbConnection> saved, Call outer, Collection<String> visibleFields) {
    this.actions = actions;
    // This SQL is the operator's own, or is made of the names that the caller may see.
    connection =
        new Saved<>(
            saved.name(),
            saved.revision(),
            saved.operatorMade(),
            saved.agentEdited(),
            saved.createdAt(),
            saved.updatedAt(),
            saved.value().hiding(List.of()));
    call = Discretion.unwatched(outer, outer.scope());
    discretion = new Discretion(outer, visibleFields);
  }

  Rows read(Sql sql, int limit) {
    return discreetly(
        () -> actions.bind(new SqlOperation.Query(connection, sql, 0, limit), call).run());
  }

  SqlOperation.Executed writeByKey(List<Sql> statements) {
    return discreetly(() -> actions.sql().writeByKey(connection, statements, call));
  }

  Action<SqlOperation.Executed> writing(Sql sql) {
    return actions.bind(new SqlOperation.Execute(connection, List.of(sql), null), call);
  }

  /** Refuses a write through a connection that the operator has marked read-only. */
  void requireWritable() {
    if (connection.value().readOnly()) {
      throw SluiceException.denied(
          "The operator has marked the connection '" + connection.name() + "' read-only.");
    }
  }

  <T> T discreetly(Supplier<T> work) {
    return discretion.guard(work);
  }
}
