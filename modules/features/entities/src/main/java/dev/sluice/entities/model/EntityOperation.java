package dev.sluice.entities.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.plan.OnConnection;
import dev.sluice.core.plan.Operation;
import dev.sluice.core.saved.Saved;
import dev.sluice.sql.model.DbConnection;
import java.util.List;

/** Work on entities. What the caller may reach has been checked when one is planned. */
public sealed interface EntityOperation<R> extends Operation<R> {
  /** A request that Sluice answers from a saved database connection. */
  record Local(Saved<DbConnection> connection, Exposure exposure, EntityRequest request)
      implements EntityOperation<ObjectNode>, OnConnection<DbConnection, ObjectNode> {}

  /** A request that is passed on to another server. */
  record Remote(Saved<RemoteEntities> remote, EntityRequest request)
      implements EntityOperation<ObjectNode> {
    @Override
    public String target() {
      return remote.name();
    }

    @Override
    public List<Saved<?>> uses() {
      return List.of(remote);
    }
  }
}
