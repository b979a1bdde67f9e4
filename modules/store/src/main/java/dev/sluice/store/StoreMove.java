package dev.sluice.store;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.files.Home;
import java.nio.file.Files;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Iterator;
import java.util.stream.Stream;

/**
 * Copies a home's store and activity log into a shared store that is still empty, all or nothing.
 */
public final class StoreMove {
  private static final int BATCH = 500;

  private StoreMove() {}

  /** Returns what was moved. The home's own files stay as they are. */
  public static ObjectNode run(Home home) {
    if (!StoreServer.isConfigured(home)) {
      throw SluiceException.badParams(
          "Set SLUICE_STORE to the PostgreSQL URL to move to, and "
              + OperatorKey.VARIABLE
              + " to its key.");
    }
    if (Files.notExists(home.path().resolve("store/format"))) {
      throw SluiceException.notFound("The home " + home + " has no store to move.");
    }
    var operatorKey = new OperatorKey(home);
    byte[] key = new MasterKey(home).loadOrCreate();
    try (var server = new StoreServer(home)) {
      var shared = new PostgresDatabase(server);
      return shared.transact(
          target -> {
            if (target.number("select count(*) from shared_state where wrapped_key is not null")
                > 0) {
              throw SluiceException.conflict(
                      "The shared store " + server + " is already in use. Nothing was moved.")
                  .hint(
                      "Use an empty database or, to discard that store, run there: drop schema sluice cascade");
            }
            var _ = operatorKey.unwrapOrAdopt(target, key);
            shared.announceChange();
            ObjectNode moved = Json.object().put("store", server.toString());
            var _ =
                new H2Database(home.folder("store"))
                    .transact(
                        source -> {
                          moved.put("items", copy("item", source, target));
                          long entries =
                              copy("entry", source, target) + copyChangeRecords(home, target);
                          return moved.put("entries", entries);
                        });
            return moved.put("activity", copyLog(home, target));
          });
    }
  }

  private static long copy(String table, Statements source, Statements target) throws SQLException {
    try (Statement select = source.connection().createStatement();
        ResultSet rows = select.executeQuery("select * from " + table)) {
      int width = rows.getMetaData().getColumnCount();
      try (PreparedStatement insert =
          target
              .connection()
              .prepareStatement(
                  "insert into " + table + " values (?" + ", ?".repeat(width - 1) + ")")) {
        long count = 0;
        while (rows.next()) {
          for (int i = 1; i <= width; i++) {
            insert.setObject(i, rows.getObject(i));
          }
          add(insert, ++count);
        }
        insert.executeBatch();
        return count;
      }
    }
  }

  private static long copyChangeRecords(Home home, Statements target) throws SQLException {
    long count = 0;
    for (Iterator<ChangeRecordFiles.Kept> each = new ChangeRecordFiles(home).all().iterator();
        each.hasNext(); ) {
      ChangeRecordFiles.Kept kept = each.next();
      count +=
          target.update(
              "insert into entry values (?, ?, ?, (select coalesce(max(seq), 0) + 1 from entry), ?, ?) on conflict do nothing",
              kept.workspace(),
              kept.kind(),
              kept.id(),
              kept.expiresAt(),
              kept.body());
    }
    return count;
  }

  private static long copyLog(Home home, Statements target) throws SQLException {
    var log = new FileActivityLog(home.folder("activity"), FileActivityLog.SEGMENT_BYTES);
    ChainLink head = ChainLink.START;
    long count = 0;
    try (Stream<String> lines = log.linesNewestFirst();
        PreparedStatement insert =
            target.connection().prepareStatement("insert into activity values (?, ?)")) {
      for (Iterator<String> each = lines.iterator(); each.hasNext(); ) {
        String line = each.next();
        ChainLink link = ChainLink.claimedBy(line).orElse(null);
        if (link != null) {
          head = count == 0 ? link : head;
          insert.setLong(1, link.seq());
          insert.setString(2, line);
          add(insert, ++count);
        }
      }
      insert.executeBatch();
    }
    target.update("update activity_head set seq = ?, hash = ?", head.seq(), head.hash());
    return count;
  }

  private static void add(PreparedStatement insert, long count) throws SQLException {
    insert.addBatch();
    if (count % BATCH == 0) {
      insert.executeBatch();
    }
  }
}
