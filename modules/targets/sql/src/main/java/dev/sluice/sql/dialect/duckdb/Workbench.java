package dev.sluice.sql.dialect.duckdb;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.files.ScratchFolder;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.rows.Rows;
import dev.sluice.sql.engine.DbDriver;
import dev.sluice.sql.engine.Page;
import dev.sluice.sql.engine.SecondThread;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * DuckDB and a scratch folder, for the statements with which Sluice itself writes and reads Parquet
 * files. No caller's SQL runs here.
 */
public final class Workbench implements AutoCloseable {
  private static final long MAX_SPILL_BYTES = 64L << 30;
  private static final long GROUP_BYTES = 32 << 20;
  private static final int MAX_GROUP_ROWS = 122_880;

  private final ScratchFolder scratch;
  private final Cancellation cancellation;
  private final Connection connection;
  private final SecondThread appending = new SecondThread();

  /** Its folder is made in {@code parent}. */
  public Workbench(Path parent, Cancellation cancellation) {
    this(parent, cancellation, false);
  }

  Workbench(Path parent, Cancellation cancellation, boolean streaming) {
    this.cancellation = cancellation;
    scratch = ScratchFolder.in(parent);
    try {
      connection = DuckDbSetup.open(streaming);
      DuckDbSetup.confine(connection, scratch.path(), MAX_SPILL_BYTES);
    } catch (SQLException e) {
      scratch.close();
      throw explain(e);
    }
  }

  public static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** The only folder whose files it can reach. */
  public Path folder() {
    return scratch.path();
  }

  public List<ArrayNode> list(String query) {
    return rows(query).rows();
  }

  public Rows rows(String query) {
    var all = new Page(0, Integer.MAX_VALUE);
    run(query, all);
    return all.rows(List.of());
  }

  /** Writes a query's rows, in order, to a new file in its folder. */
  public Path write(String query, String file, long rowBytes) {
    Path path = folder().resolve(file);
    // A writer holds a whole group of rows in memory, and a reader a whole page.
    long group = Math.clamp(GROUP_BYTES / Math.max(1, rowBytes), 1, MAX_GROUP_ROWS);
    run(
        "copy (%s) to %s (format parquet, row_group_size %s, data_page_size_limit 1048576)"
            .formatted(query, DuckDbSetup.literal(path), group));
    return path;
  }

  void run(String sql) {
    run(sql, RowSink.NONE);
  }

  void run(String sql, RowSink sink) {
    appending.await();
    cancellation.check();
    try (Statement statement = connection.createStatement();
        var _ = cancellation.onCancel(() -> cancel(statement))) {
      if (statement.execute(sql)) {
        send(statement.getResultSet(), sink);
      }
    } catch (SQLException e) {
      throw explain(e);
    }
    cancellation.check();
  }

  /** Adds rows of text after a first null, in the background. The next statement waits for that. */
  void append(String table, List<@Nullable String[]> rows) {
    appending.start(
        () -> {
          try (DuckDBAppender appender = ((DuckDBConnection) connection).createAppender(table)) {
            for (@Nullable String[] cells : rows) {
              appender.beginRow().appendNull();
              for (String cell : cells) {
                appender.append(cell);
              }
              appender.endRow();
            }
            appender.flush();
          } catch (SQLException e) {
            throw explain(e);
          }
        });
  }

  void awaitAppended() {
    appending.await();
  }

  private SluiceException explain(SQLException failure) {
    cancellation.check();
    return DuckDbSetup.lacksRoom(failure)
        ? new SluiceException(
                ErrorCode.TOO_LARGE,
                "The rows are too large to work on. Nothing was changed.",
                failure)
            .hint("Select fewer rows or columns.")
        : new SluiceException(ErrorCode.QUERY_ERROR, DuckDbSetup.message(failure), failure);
  }

  @Override
  public void close() {
    appending.close();
    try (scratch) {
      connection.close();
    } catch (SQLException e) {
      // It holds nothing that is kept.
    }
  }

  private void send(ResultSet rows, RowSink sink) throws SQLException {
    List<DbDriver.Column> columns = DuckDbValues.columns(rows);
    sink.columns(columns.stream().map(each -> new Rows.Column(each.name(), each.type())).toList());
    for (boolean wanted = true; wanted && rows.next(); ) {
      cancellation.check();
      ArrayNode values = Json.array();
      for (DbDriver.Column column : columns) {
        values.add(column.reader().read(rows, values.size() + 1));
      }
      wanted = sink.row(values);
    }
  }

  private static void cancel(Statement statement) {
    try {
      statement.cancel();
    } catch (SQLException e) {
      // It has ended.
    }
  }
}
