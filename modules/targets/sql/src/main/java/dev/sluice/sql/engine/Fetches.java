package dev.sluice.sql.engine;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.sluice.core.rows.RowSink;
import dev.sluice.sql.model.Trait;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/**
 * Reads a session's results into sinks. Fetches grow with the rows seen and shrink with their size,
 * so that neither many rows nor huge ones fill memory.
 */
final class Fetches {
  private static final int MAX_ROWS = 1024;
  private static final int WEIGHT = 1 << 18;

  private int singleFetches;

  /** The last {@code literals} columns are read as SQL text. Returns the number of rows. */
  long stream(Session session, ResultSet rows, RowSink sink, int literals) throws SQLException {
    DbDriver driver = session.driver();
    List<DbDriver.Column> columns = driver.columns(session, rows);
    var readers = new DbDriver.CellReader[columns.size()];
    for (int i = 0; i < readers.length; i++) {
      DbDriver.Column column = columns.get(i);
      readers[i] =
          readers.length - i <= literals ? driver.literals(session, column) : column.reader();
    }
    session.announce(columns, sink);
    boolean fetches = !session.engine().has(Trait.STREAMS_ROWS) && rows.getFetchSize() > 0;
    long count = 0;
    long heaviest = 1;
    while (rows.next()) {
      session.cancellation().check();
      ArrayNode values = JsonNodeFactory.instance.arrayNode(readers.length);
      for (int i = 0; i < readers.length; i++) {
        values.add(readers[i].read(rows, i + 1));
      }
      count++;
      if (!sink.row(values)) {
        driver.abandon(session, rows);
        break;
      }
      if (fetches) {
        heaviest = Math.max(heaviest - heaviest / 1024, Values.weight(values));
        singleFetches = Math.max(0, singleFetches - 1);
        rows.setFetchSize(
            singleFetches > 0
                ? 1
                : Math.clamp(Math.min(count * 4, WEIGHT / heaviest), 1, MAX_ROWS));
      }
    }
    return count;
  }

  /** Has the rows that the next fetch could have held come one at a time. */
  void goSingly() {
    singleFetches = MAX_ROWS + 1;
  }
}
