package dev.sluice.sql.dialect.postgres;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.sql.engine.DbDriver;
import dev.sluice.sql.engine.PrintedSink;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.model.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.BaseStatement;
import org.postgresql.core.QueryExecutor;

/**
 * Reads a query's rows with {@code COPY}. The server then works while Sluice does, where it would
 * otherwise wait to be asked for each fetch.
 */
final class PostgresCopy {
  private static final int ROWS_PER_SWEEP = 1024;

  /** The driver cannot describe a statement that has one without a value. */
  private static final Pattern NUMBERED_PARAMETER = Pattern.compile("\\$\\d");

  /** The limit counts for each fetch alone, but would count for the whole of a copy. */
  private static final Sql HAS_TIME_LIMIT =
      Sql.of("select 1 where pg_catalog.current_setting('statement_timeout') <> '0'", null);

  private final Session session;
  private final PostgresTypes types;

  PostgresCopy(Session session, PostgresTypes types) {
    this.session = session;
    this.types = types;
  }

  /** Gives the sink every row, or returns false if the query must be fetched instead. */
  boolean run(Sql query, PrintedSink sink) throws SQLException {
    if (!query.params().isEmpty() || NUMBERED_PARAMETER.matcher(query.text()).find()) {
      return false;
    }
    List<DbDriver.Column> columns;
    CopyOut copy;
    try {
      if (session.execute(HAS_TIME_LIMIT, 0, 0, found -> found.getResultSet().next())) {
        return false;
      }
      columns = describe(query.text());
      if (columns.isEmpty()) {
        return false;
      }
      copy =
          session
              .jdbc()
              .unwrap(PGConnection.class)
              .getCopyAPI()
              .copyOut("copy (" + query.text() + "\n) to stdout");
    } catch (SQLException e) {
      // SHOW and EXPLAIN cannot be copied, and some servers only speak PostgreSQL's protocol.
      if (!String.valueOf(e.getSQLState()).matches("(42|0A).*")) {
        throw e;
      }
      session.rollBack();
      return false;
    }
    try {
      session.announce(columns, sink);
      read(copy, new CopiedRow(columns), sink);
      return true;
    } finally {
      if (copy.isActive()) {
        // The rest of the rows are on their way.
        session.spoil();
      }
    }
  }

  /**
   * A copy does not name its columns. Asking for them also has the server check that the text is
   * one whole statement, which cannot reach out of the brackets that it is put in.
   */
  private List<DbDriver.Column> describe(String query) throws SQLException {
    try (Statement statement = session.jdbc().createStatement()) {
      statement.setEscapeProcessing(false);
      statement
          .unwrap(BaseStatement.class)
          .executeWithFlags(query, QueryExecutor.QUERY_ONESHOT | QueryExecutor.QUERY_DESCRIBE_ONLY);
      ResultSet described = statement.getResultSet();
      return described == null ? List.of() : types.columns(session, described);
    }
  }

  private void read(CopyOut copy, CopiedRow row, PrintedSink sink) throws SQLException {
    long count = 0;
    for (byte[] line = next(copy); line != null; line = next(copy)) {
      session.cancellation().check();
      sink.printedRow(row.split(line));
      if (++count % ROWS_PER_SWEEP == 0) {
        // A function may raise a notice for each row, and the driver would keep them all.
        session.jdbc().clearWarnings();
      }
    }
  }

  private static byte @Nullable [] next(CopyOut copy) throws SQLException {
    try {
      byte[] line = copy.readFromCopy();
      if (line != null && line.length > PostgresDriver.BUFFER_MIB << 20) {
        throw tooLarge();
      }
      return line;
    } catch (OutOfMemoryError e) {
      throw tooLarge();
    }
  }

  private static SluiceException tooLarge() {
    return new SluiceException(
            ErrorCode.TOO_LARGE,
            "A row is too large to fetch: over " + PostgresDriver.BUFFER_MIB + " MiB.")
        .hint("Select part of each large value.");
  }
}
