package dev.sluice.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;

/**
 * Makes the live store hold a backup's rows, as one change like any other, so that running
 * processes see it from their next call.
 */
record RestoredRows(Statements statements, Clock clock) {
  private static final String ITEM_KEY = " where workspace = ? and kind = ? and name = ?";

  /** Returns how many items the store then holds. */
  long replaceItems(List<BackedUpItem> items) throws SQLException {
    // The clock keeps stamps growing even where a damaged store had to be started anew.
    long stamp =
        Math.max(clock.millis(), statements.number("select coalesce(max(stamp), 0) + 1 from item"));
    for (BackedUpItem item : items) {
      putItem(item.json(), item.row(), stamp);
    }
    statements.update(
        "update item set body = null, stamp = ? where stamp <> ? and body is not null",
        stamp,
        stamp);
    return statements.number("select count(*) from item where body is not null");
  }

  private void putItem(ItemJson item, JsonNode row, long stamp) throws SQLException {
    Object[] key = {item.workspace(), item.kind(), item.name()};
    String body = Json.write(item.body());
    long revision = row.path("revision").asLong();
    for (Item live :
        statements.query("select " + Item.COLUMNS + " from item" + ITEM_KEY, Item::new, key)) {
      if (item.kind().equals("token") && !isSameToken(live, item)) {
        // A token that has been revoked stays so, also if a new one has taken its name.
        return;
      }
      // A changed item gets a new revision, so that no revision stands for two contents.
      revision =
          !live.isRemoved() && body.equals(live.body())
              ? live.revision
              : Math.max(revision, live.revision + 1);
    }
    statements.update("delete from item" + ITEM_KEY, key);
    statements.update(
        "insert into item (" + Item.COLUMNS + ") values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        key[0],
        key[1],
        key[2],
        stamp,
        revision,
        row.path("operator_made").asBoolean(),
        row.path("agent_edited").asBoolean(),
        row.path("created_at").asLong(),
        row.path("updated_at").asLong(),
        body);
  }

  /** Adds only entries that the store lacks, so that a used confirmation stays used. */
  void addEntries(Path backup) throws SQLException, IOException {
    try (BufferedReader lines = Files.newBufferedReader(backup)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        JsonNode row = Json.read(line, JsonNode.class);
        Object[] key = {
          row.path("workspace").asText(), row.path("kind").asText(), row.path("id").asText()
        };
        if (statements.number(
                "select count(*) from entry where workspace = ? and kind = ? and id = ?", key)
            == 0) {
          statements.update(
              "insert into entry values (?, ?, ?, ?, ?, ?)",
              key[0],
              key[1],
              key[2],
              row.path("seq").asLong(),
              row.path("expires_at").asLong(),
              row.path("body").asText());
        }
      }
    }
  }

  private static boolean isSameToken(Item live, ItemJson saved) {
    return !live.isRemoved()
        && Json.read(live.body(), JsonNode.class).path("id").equals(saved.body().path("id"));
  }
}
