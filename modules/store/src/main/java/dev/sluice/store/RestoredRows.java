package dev.sluice.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Json;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

/**
 * Makes the live store hold a backup's rows, as one change like any other, so that running
 * processes see it from their next call.
 *
 * @param oldHome where the backup was made; paths inside it move to {@code newHome}
 */
record RestoredRows(Statements statements, String oldHome, String newHome) {
  private static final String ITEM_KEY = " where workspace = ? and kind = ? and name = ?";

  /** Returns how many items the store then holds. */
  long replaceItems(Path backup) throws SQLException, IOException {
    // The clock keeps stamps growing even where a damaged store had to be started anew.
    long stamp =
        Math.max(
            System.currentTimeMillis(),
            statements.number("select coalesce(max(stamp), 0) + 1 from item"));
    try (BufferedReader lines = Files.newBufferedReader(backup)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        putItem(Json.read(line, JsonNode.class), stamp);
      }
    }
    statements.update(
        "update item set body = null, stamp = ? where stamp <> ? and body is not null",
        stamp,
        stamp);
    return statements.number("select count(*) from item where body is not null");
  }

  private void putItem(JsonNode row, long stamp) throws SQLException {
    Object[] key = {
      row.path("workspace").asText(), row.path("kind").asText(), row.path("name").asText()
    };
    String body = row.path("body").asText().replace(pathPrefix(oldHome), pathPrefix(newHome));
    long revision = row.path("revision").asLong();
    for (Item live :
        statements.query("select " + Item.COLUMNS + " from item" + ITEM_KEY, Item::new, key)) {
      if (live.body == null && live.shelf.kind().equals("token")) {
        // A token that has been revoked stays so.
        return;
      }
      // A revision never names two contents.
      revision = body.equals(live.body) ? live.revision : Math.max(revision, live.revision + 1);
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

  /**
   * Entries say what has happened, such as that a confirmation was used, so a live one is never
   * turned back.
   */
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

  /** How a JSON string starts that is a path inside a folder. */
  private static String pathPrefix(String folder) {
    String quoted = Json.write(folder + File.separator);
    return quoted.substring(0, quoted.length() - 1);
  }
}
