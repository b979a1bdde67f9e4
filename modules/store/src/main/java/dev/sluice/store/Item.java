package dev.sluice.store;

import static java.util.Objects.requireNonNull;

import dev.sluice.core.Json;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.saved.Shelf;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One row of the item table. Its JSON is parsed when it is first asked for. */
final class Item {
  static final String COLUMNS =
      "workspace, kind, name, stamp, revision, operator_made, agent_edited, created_at, updated_at, body";

  final Shelf shelf;
  final String name;
  final long stamp;
  final long revision;

  /** Null once removed. The row stays, to tell other processes and to keep revisions growing. */
  final @Nullable String body;

  private final boolean operatorMade;
  private final boolean agentEdited;
  private final long createdAt;
  private final long updatedAt;
  private volatile @Nullable Object value;

  Item(ResultSet row) throws SQLException {
    shelf = new Shelf(row.getString(1), row.getString(2));
    name = row.getString(3);
    stamp = row.getLong(4);
    revision = row.getLong(5);
    operatorMade = row.getBoolean(6);
    agentEdited = row.getBoolean(7);
    createdAt = row.getLong(8);
    updatedAt = row.getLong(9);
    body = row.getString(10);
  }

  <T> Saved<T> as(Class<T> type) {
    Object parsed = value;
    if (parsed == null) {
      parsed = Json.read(requireNonNull(body), type);
      value = parsed;
    }
    return new Saved<>(
        name,
        revision,
        operatorMade,
        agentEdited,
        Instant.ofEpochMilli(createdAt),
        Instant.ofEpochMilli(updatedAt),
        type.cast(parsed));
  }

  boolean holdsSecret() {
    return body != null && body.contains('"' + Secret.FIELD + '"');
  }
}
