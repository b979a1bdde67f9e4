package dev.sluice.core.entity;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.db.DbConnection;
import dev.sluice.core.plan.Operation;
import dev.sluice.core.saved.Saved;

/** Work on entities. What the caller may reach has been checked when one is planned. */
public sealed interface EntityOperation<R> extends Operation<R> {
  /** A request that Sluice answers from a saved database connection. */
  record Local(Saved<DbConnection> connection, Exposure exposure, EntityRequest request)
      implements EntityOperation<ObjectNode> {
    @Override
    public String target() {
      return connection.name();
    }
  }

  /** A request that is passed on to another server. */
  record Remote(Saved<RemoteEntities> remote, EntityRequest request)
      implements EntityOperation<ObjectNode> {
    @Override
    public String target() {
      return remote.name();
    }
  }

  /** Has the database check a method's SQL, and finds whether it needs a session that can write. */
  record InspectSql(Saved<DbConnection> connection, String sql, int arguments)
      implements EntityOperation<Boolean> {
    @Override
    public String target() {
      return connection.name();
    }
  }
}
