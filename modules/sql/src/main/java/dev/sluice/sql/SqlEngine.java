package dev.sluice.sql;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.db.DbConnection;
import dev.sluice.core.db.RowSink;
import dev.sluice.core.db.Rows;
import dev.sluice.core.db.Sql;
import dev.sluice.core.db.SqlOperation;
import dev.sluice.core.db.Table;
import dev.sluice.core.saved.Secret;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs statements that the gateway has already judged. It connects only when it must. */
public final class SqlEngine implements AutoCloseable {
  private static final int FETCH_ROWS = 1001;
  private static final int RETURNED_ROWS = 100;

  private final Function<Secret, String> secrets;
  private final Map<DbConnection, Pool> pools = new ConcurrentHashMap<>();

  public SqlEngine(Function<Secret, String> secrets) {
    this.secrets = secrets;
  }

  private interface Work<T> {
    T run(Connection session, Dialect dialect) throws SQLException;
  }

  /** Streams a query's rows in read-only mode, unless one of {@code called} may have an effect. */
  public void query(
      DbConnection connection,
      Sql sql,
      Set<String> called,
      RowSink sink,
      Cancellation cancellation) {
    var _ =
        inTransaction(
            connection,
            true,
            cancellation,
            (session, dialect) -> {
              List<String> unsafe = dialect.functionsWithEffects(session, called);
              if (!unsafe.isEmpty()) {
                throw SluiceException.denied(
                        "The function "
                            + unsafe.getFirst()
                            + " may have an effect, so this is not a read.")
                    .hint("Use db_execute.");
              }
              return run(session, dialect, sql, sink, cancellation);
            });
  }

  public SqlOperation.Executed execute(
      DbConnection connection,
      List<Sql> statements,
      @Nullable Long expectedRows,
      Cancellation cancellation) {
    return inTransaction(
        connection,
        false,
        cancellation,
        (session, dialect) -> {
          var affected = new ArrayList<Long>();
          Rows returned = null;
          for (Sql sql : statements) {
            var page = new Page(0, RETURNED_ROWS);
            affected.add(run(session, dialect, sql, draining(page), cancellation));
            returned = page.rows().columns().isEmpty() ? returned : page.rows();
          }
          long total = affected.stream().mapToLong(Long::longValue).sum();
          if (expectedRows != null && total != expectedRows) {
            throw SluiceException.conflict(
                "It touched "
                    + total
                    + " rows, not the expected "
                    + expectedRows
                    + ", and was rolled back.");
          }
          cancellation.check();
          commit(session, dialect);
          return new SqlOperation.Executed(affected, returned, null, null, List.of());
        });
  }

  public List<Table> catalog(DbConnection connection, Cancellation cancellation) {
    return inTransaction(
        connection, true, cancellation, (session, dialect) -> dialect.catalog(session));
  }

  @Override
  public void close() {
    pools.values().forEach(Pool::close);
  }

  private static RowSink draining(Page page) {
    return new RowSink() {
      @Override
      public void columns(List<Rows.Column> columns) {
        page.columns(columns);
      }

      @Override
      public boolean row(ArrayNode values) {
        var _ = page.row(values);
        return true;
      }
    };
  }

  private static void commit(Connection session, Dialect dialect) throws SQLException {
    try {
      session.commit();
    } catch (SQLException e) {
      if (dialect.explain(e).code() == ErrorCode.CONNECTION_FAILED) {
        throw new SluiceException(
                ErrorCode.OUTCOME_UNKNOWN,
                "The connection was lost during the commit, so the write may have happened.",
                e)
            .hint("Read the data before you try again.");
      }
      throw e;
    }
  }

  /**
   * A session that wrote is not used again, since it may hold settings, locks or temporary tables.
   */
  private <T> T inTransaction(
      DbConnection connection, boolean readOnly, Cancellation cancellation, Work<T> work) {
    Dialect dialect = Dialect.of(connection.engine());
    Pool pool =
        pools.computeIfAbsent(
            new DbConnection(connection.address(), connection.password(), readOnly),
            _ -> new Pool());
    Connection session = pool.take(() -> connect(connection, dialect, readOnly), cancellation);
    try {
      return work.run(session, dialect);
    } catch (SQLException e) {
      cancellation.check();
      throw dialect.explain(e);
    } finally {
      pool.release(session, readOnly && !cancellation.isCancelled() && rolledBack(session));
    }
  }

  private Connection connect(DbConnection connection, Dialect dialect, boolean readOnly) {
    Secret password = connection.password();
    try {
      return dialect.connect(
          connection.address(), password == null ? "" : secrets.apply(password), readOnly);
    } catch (SQLException e) {
      throw new SluiceException(
          ErrorCode.CONNECTION_FAILED,
          "Could not connect to " + connection.address().url() + ": " + e.getMessage(),
          e);
    }
  }

  private static boolean rolledBack(Connection session) {
    try {
      session.rollback();
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  /** Returns how many rows the statement changed or returned. */
  private static long run(
      Connection session, Dialect dialect, Sql sql, RowSink sink, Cancellation cancellation)
      throws SQLException {
    try (Statement statement =
            sql.params().isEmpty()
                ? session.createStatement()
                : session.prepareStatement(sql.text());
        var _ = cancellation.onCancel(() -> stop(statement))) {
      statement.setFetchSize(FETCH_ROWS);
      boolean hasRows;
      if (sql.params().isEmpty()) {
        hasRows = statement.execute(sql.text());
      } else {
        var prepared = (PreparedStatement) statement;
        for (int i = 0; i < sql.params().size(); i++) {
          dialect.bind(prepared, i + 1, sql.params().get(i));
        }
        hasRows = prepared.execute();
      }
      return hasRows
          ? stream(statement.getResultSet(), dialect, sink, cancellation)
          : Math.max(0, statement.getLargeUpdateCount());
    }
  }

  private static long stream(
      ResultSet rows, Dialect dialect, RowSink sink, Cancellation cancellation)
      throws SQLException {
    ResultSetMetaData meta = rows.getMetaData();
    var columns = new ArrayList<Rows.Column>();
    for (int i = 1; i <= meta.getColumnCount(); i++) {
      columns.add(
          new Rows.Column(
              meta.getColumnLabel(i), meta.getColumnTypeName(i).toLowerCase(Locale.ROOT)));
    }
    sink.columns(columns);
    List<Dialect.ColumnReader> readers =
        columns.stream().map(column -> dialect.reader(column.type())).toList();
    long count = 0;
    for (boolean wanted = true; wanted && rows.next(); count++) {
      cancellation.check();
      ArrayNode values = Json.array();
      for (int i = 0; i < readers.size(); i++) {
        values.add(readers.get(i).read(rows, i + 1));
      }
      wanted = sink.row(values);
    }
    return count;
  }

  private static void stop(Statement statement) {
    try {
      statement.cancel();
    } catch (SQLException e) {
      // The statement has ended, or its session has.
    }
  }
}
