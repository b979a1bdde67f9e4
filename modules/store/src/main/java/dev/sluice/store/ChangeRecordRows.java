package dev.sluice.store;

import dev.sluice.core.saved.ItemGroup;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * A shared store's change records. They are rows of its entry table, so every instance finds them.
 */
final class ChangeRecordRows extends ChangeRecords {
  private static final String PAST_A_LIMIT =
      """
      delete from entry where expires_at <= ? or seq in (
        select seq from (
          select seq, count(*) over newer as records, sum(octet_length(body)) over newer as bytes
          from entry where kind like '%undo' window newer as (order by seq desc)) undos
        where records > ? or bytes > ?)
      """;

  private final Database database;

  ChangeRecordRows(Database database) {
    this.database = database;
  }

  @Override
  void write(ItemGroup group, String id, String body, Duration keep, Instant now) {
    var _ =
        database.transact(
            statements -> {
              new StoredEntries(statements, this, group.workspace(), now.toEpochMilli())
                  .put(group, id, body, keep);
              return true;
            });
  }

  @Override
  <T> Optional<T> find(String workspaceId, Class<T> type, String id, long now) {
    return database.transact(
        statements -> new StoredEntries(statements, this, workspaceId, now).find(type, id));
  }

  @Override
  <T> Optional<T> findOutsideTable(String workspaceId, Class<T> type, String id, long now) {
    return Optional.empty();
  }

  @Override
  void sweep(Instant now, int maxRecords, long maxBytes) {
    var _ =
        database.transact(
            statements ->
                statements.update(PAST_A_LIMIT, now.toEpochMilli(), maxRecords, maxBytes));
  }

  @Override
  void forget(String workspaceId) {}
}
