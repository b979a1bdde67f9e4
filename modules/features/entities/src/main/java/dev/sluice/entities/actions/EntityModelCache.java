package dev.sluice.entities.actions;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Call;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.token.Grants;
import dev.sluice.entities.model.Exposure;
import dev.sluice.sql.model.DbConnection;
import dev.sluice.sql.model.SqlOperation;
import dev.sluice.sql.model.Table;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps each connection's model for two seconds, so that a busy server does not read the catalog
 * for every request.
 */
final class EntityModelCache {
  private static final long FRESH_NANOS = Duration.ofSeconds(2).toNanos();

  /** What a catalog holds depends on who reads it. */
  private record CacheKey(String workspace, String connection, String principal) {}

  private record CachedModel(
      long connectionRevision, Exposure exposure, long readAt, EntityModel model) {}

  private final Map<CacheKey, CachedModel> kept = new ConcurrentHashMap<>();

  EntityModel of(Saved<DbConnection> connection, Exposure exposure, Call call) {
    var key = new CacheKey(call.workspace().id(), connection.name(), call.caller().principal());
    CachedModel known = kept.get(key);
    if (known == null
        || System.nanoTime() - known.readAt() > FRESH_NANOS
        || known.connectionRevision() != connection.revision()
        || !known.exposure().equals(exposure)) {
      EntityModel model =
          EntityModel.of(
              connection.value().engine(), catalog(connection, exposure, call), exposure);
      known = new CachedModel(connection.revision(), exposure, System.nanoTime(), model);
      kept.put(key, known);
    }
    return known.model().limitedTo(Grants.of(call.scope()));
  }

  private List<Table> catalog(Saved<DbConnection> connection, Exposure exposure, Call call) {
    if (exposure.tables().isEmpty()) {
      return List.of();
    }
    try {
      return call.nested(
              new SqlOperation.ReadCatalog(connection, List.copyOf(exposure.tables().keySet())))
          .run();
    } catch (SluiceException failure) {
      failure.rethrowUnless(ErrorCode.NOT_FOUND);
      // One has been dropped or hidden since it was exposed. The other tables still work.
      return call.nested(new SqlOperation.ReadCatalog(connection, List.of())).run();
    }
  }
}
