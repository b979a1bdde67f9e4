package dev.sluice.store;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.saved.Entries;
import dev.sluice.core.saved.ItemGroup;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Entries as rows of the store's database. */
final class StoredEntries implements Entries {
  private static final String IN_GROUP = " where workspace = ? and kind = ?";

  private final Statements statements;
  private final ChangeRecords changeRecords;
  private final String workspaceId;
  private final long now;

  StoredEntries(Statements statements, ChangeRecords changeRecords, String workspaceId, long now) {
    this.changeRecords = changeRecords;
    this.statements = statements;
    this.workspaceId = workspaceId;
    this.now = now;
  }

  @Override
  public Entries in(String otherWorkspaceId) {
    return new StoredEntries(statements, changeRecords, otherWorkspaceId, now);
  }

  @Override
  public Instant now() {
    return Instant.ofEpochMilli(now);
  }

  @Override
  public <T> Optional<T> find(Class<T> type, String id) {
    // PostgreSQL refuses text with a NUL, which a caller may put in an id.
    return select(type, " and id = ?", id.replace('\0', ' ')).stream()
        .findFirst()
        .or(() -> changeRecords.findOutsideTable(workspaceId, type, id, now));
  }

  @Override
  public <T> List<T> newest(Class<T> type, int limit) {
    return select(type, " order by seq desc limit ?", limit);
  }

  @Override
  public void put(String id, Record value, Duration keep) {
    put(ItemGroup.of(value.getClass(), workspaceId), id, Json.write(value), keep);
  }

  void put(ItemGroup group, String id, String body, Duration keep) {
    long expiry = now + keep.toMillis();
    update("delete from entry where expires_at <= ?", now);
    if (update(
            "update entry set body = ?, expires_at = ?" + IN_GROUP + " and id = ?",
            body,
            expiry,
            group.workspace(),
            group.kind(),
            id)
        == 0) {
      update(
          "insert into entry values (?, ?, ?, (select coalesce(max(seq), 0) + 1 from entry), ?, ?)",
          group.workspace(),
          group.kind(),
          id,
          expiry,
          body);
    }
  }

  @Override
  public boolean remove(Class<?> type, String id) {
    ItemGroup group = ItemGroup.of(type, workspaceId);
    return update(
            "delete from entry" + IN_GROUP + " and id = ?", group.workspace(), group.kind(), id)
        > 0;
  }

  private <T> List<T> select(Class<T> type, String rest, Object value) {
    ItemGroup group = ItemGroup.of(type, workspaceId);
    try {
      return statements.query(
          "select body from entry" + IN_GROUP + " and expires_at > ?" + rest,
          row -> Json.read(row.getString(1), type),
          group.workspace(),
          group.kind(),
          now,
          value);
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  private int update(String sql, Object... values) {
    try {
      return statements.update(sql, values);
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  private static SluiceException failed(SQLException e) {
    return new SluiceException(ErrorCode.INTERNAL, "The store failed: " + e.getMessage(), e);
  }
}
