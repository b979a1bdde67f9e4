package dev.sluice.sql.dialect.sqlite;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.core.Json;
import dev.sluice.sql.change.ChangeSupport;
import dev.sluice.sql.change.Watch;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.model.Changes;
import dev.sluice.sql.model.Fragment;
import dev.sluice.sql.model.RowCounts;
import java.util.List;
import java.util.Optional;

/**
 * SQLite names most rows that change to {@link SqliteRowCounter}, and counts the rest only in its
 * total.
 */
final class SqliteChanges implements ChangeSupport {
  @Override
  public Watch watch(Session session, boolean code) {
    long before = changedRows(session).get(1).asLong();
    return () ->
        explained -> {
          ArrayNode now = changedRows(session);
          var counted = Json.read(now.get(0).asText(), SqliteRowCounter.Counted.class);
          Changes named = counted.changes().beyond(explained.all().plus(explained.repeated()));
          long unnamed =
              now.get(1).asLong()
                  - before
                  - counted.repeats()
                  - explained.all().plus(counted.changes().beyond(explained.all())).sum().total()
                  - explained.repeated().sum().updated();
          Changes beyond = named.plus(Changes.UNNAMED, new RowCounts(0, Math.max(0, unnamed), 0));
          return new Watch.Tally(explained.all().plus(beyond), beyond, true);
        };
  }

  private static ArrayNode changedRows(Session session) {
    return session.ask("changed rows", List.of()).getFirst();
  }

  @Override
  public Optional<Fragment> returning(Fragment insert, String columns) {
    return Optional.of(insert.then(" returning " + columns));
  }
}
