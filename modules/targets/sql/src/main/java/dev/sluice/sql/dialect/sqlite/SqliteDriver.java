package dev.sluice.sql.dialect.sqlite;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.Json;
import dev.sluice.core.Lazy;
import dev.sluice.core.SluiceException;
import dev.sluice.sql.change.ChangeSupport;
import dev.sluice.sql.engine.Catalog;
import dev.sluice.sql.engine.DbDriver;
import dev.sluice.sql.engine.Failures;
import dev.sluice.sql.engine.JdbcValues;
import dev.sluice.sql.engine.Queries;
import dev.sluice.sql.engine.QueryPlan;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.engine.Values;
import dev.sluice.sql.engine.Wire;
import dev.sluice.sql.model.DbAddress;
import dev.sluice.sql.model.Mentions;
import dev.sluice.sql.model.Sql;
import dev.sluice.sql.model.TableFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteLimits;
import org.sqlite.SQLiteOpenMode;

/** SQLite. It runs on this machine, so it may open no file but its own. */
final class SqliteDriver implements DbDriver {
  private static final Lazy<Queries> QUERIES = new Lazy<>(() -> Queries.load(SqliteDriver.class));
  private static final Pattern DRIVER_WORDING =
      Pattern.compile("(?s)\\[SQLITE_\\w+] [^(]*\\((.*)\\)");
  private static final int BUSY_MILLIS = 5_000;
  private static final int BUSY = 5;
  private static final int READ_ONLY = 8;
  private static final int CONSTRAINT = 19;

  static {
    // The image holds the library ready to load, which saves unpacking it at each start.
    Path folder = Path.of(System.getProperty("java.home"), "lib");
    String library = System.mapLibraryName("sqlitejdbc");
    if (Files.exists(folder.resolve(library))) {
      System.setProperty("org.sqlite.lib.path", folder.toString());
      System.setProperty("org.sqlite.lib.name", library);
    }
  }

  private final Path file;
  private final Map<Connection, Object> openedFiles =
      Collections.synchronizedMap(new WeakHashMap<>());

  SqliteDriver(DbAddress address) {
    file = Path.of(address.database());
  }

  @Override
  public Connection connect(Wire wire, String password, boolean readOnly) throws SQLException {
    if (!Files.isRegularFile(file)) {
      throw new SQLException("there is no such file");
    }
    var config = new SQLiteConfig();
    config.setReadOnly(readOnly);
    config.resetOpenMode(SQLiteOpenMode.CREATE);
    config.enforceForeignKeys(true);
    config.setBusyTimeout(BUSY_MILLIS);
    config.setGetGeneratedKeys(false);
    // A writer that began by reading could not wait for another writer; it would fail at once.
    config.setTransactionMode(
        readOnly ? SQLiteConfig.TransactionMode.DEFERRED : SQLiteConfig.TransactionMode.IMMEDIATE);
    Object identity = identity();
    var session = (SQLiteConnection) config.createConnection("jdbc:sqlite:" + file.toUri());
    try {
      session.setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, 0);
      if (!readOnly) {
        SqliteRowCounter.install(session);
      }
      session.setAutoCommit(false);
      // The driver begins anew after each commit, which must neither wait nor fail.
      session.getConnectionConfig().setTransactionMode(SQLiteConfig.TransactionMode.DEFERRED);
    } catch (SQLException e) {
      session.close();
      throw e;
    }
    openedFiles.put(session, identity);
    return session;
  }

  @Override
  public boolean recycle(Session session) {
    return session.isReadOnly();
  }

  /** A session would go on reading a file that has been replaced. */
  @Override
  public boolean isCurrent(Session session) {
    return identity().equals(openedFiles.get(session.jdbc()));
  }

  private Object identity() {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      return Arrays.asList(attributes.fileKey(), attributes.lastModifiedTime());
    } catch (IOException gone) {
      return gone;
    }
  }

  @Override
  public void stop(Session session) throws SQLException {
    var connection = (SQLiteConnection) session.jdbc();
    if (!connection.isClosed()) {
      connection.getDatabase().interrupt();
    }
  }

  /** VACUUM attaches a temporary database. */
  @Override
  public void leaveTransaction(Session session) throws SQLException {
    session.jdbc().setAutoCommit(true);
    ((SQLiteConnection) session.jdbc()).setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, 1);
  }

  /** SQLite has no stored functions, and none of its own has an effect on a read-only session. */
  @Override
  public List<Suspect> suspects(Session session, Mentions mentions, boolean hiding) {
    return List.of();
  }

  @Override
  public void bind(PreparedStatement statement, int index, JsonNode value) throws SQLException {
    if (value.isFloatingPointNumber()) {
      statement.setDouble(index, value.doubleValue());
    } else {
      DbDriver.super.bind(statement, index, value);
    }
  }

  @Override
  public List<Column> columns(Session session, ResultSet rows) throws SQLException {
    ResultSetMetaData meta = rows.getMetaData();
    var columns = new ArrayList<Column>();
    for (int i = 1; i <= meta.getColumnCount(); i++) {
      String type = meta.getColumnTypeName(i).toLowerCase(Locale.ROOT);
      columns.add(
          new Column(
              meta.getColumnLabel(i),
              type,
              (row, column) -> JdbcValues.json(row.getObject(column))));
    }
    return columns;
  }

  @Override
  public CellReader literals(Session session, Column column) {
    return (row, i) ->
        TextNode.valueOf(
            switch (row.getObject(i)) {
              case null -> "NULL";
              case Double number when number.isInfinite() -> number > 0 ? "9e999" : "-9e999";
              case Number number -> number.toString();
              case byte[] bytes -> Values.hexLiteral(bytes);
              // Text may hold a NUL, or bytes that are not UTF-8.
              case Object text ->
                  text.toString().contains("\0") || text.toString().contains("\uFFFD")
                      ? "cast(" + Values.hexLiteral(row.getBytes(i)) + " as text)"
                      : Values.quoted(text.toString());
            });
  }

  @Override
  public ChangeSupport changes() {
    return new SqliteChanges();
  }

  @Override
  public Queries queries() {
    return QUERIES.get();
  }

  @Override
  public List<Catalog.Entry> catalog(Session session, TableFilter names) {
    return SqliteCatalog.query(session, names);
  }

  @Override
  public QueryPlan plan(Session session, Sql sql, boolean analyze) {
    var depths = new HashMap<Integer, Integer>();
    var steps = new ArrayList<QueryPlan.Step>();
    for (ArrayNode row : session.list(new Sql("explain query plan " + sql.text(), sql.params()))) {
      int depth = depths.getOrDefault(row.get(1).asInt(), -1) + 1;
      depths.put(row.get(0).asInt(), depth);
      String text = row.get(3).asText();
      boolean scans =
          (text.startsWith("SCAN") && !text.contains("INDEX") && !text.contains("CONSTANT ROW"))
              || text.contains("AUTOMATIC");
      boolean sorts = text.contains("TEMP B-TREE");
      steps.add(
          new QueryPlan.Step(
              depth,
              text,
              scans ? 3 : text.startsWith("SCAN") ? 2 : sorts ? 1 : 0,
              scans ? QueryPlan.SCAN_ADVICE : sorts ? QueryPlan.SORT_ADVICE : null));
    }
    return new QueryPlan(steps, Json.object());
  }

  /** A writer takes its lock as it connects. */
  @Override
  public boolean isLockedOut(SQLException failure) {
    return failure.getErrorCode() == BUSY;
  }

  @Override
  public SluiceException explain(SQLException failure) {
    Matcher wording = DRIVER_WORDING.matcher(String.valueOf(failure.getMessage()));
    String message = wording.matches() ? wording.group(1) : String.valueOf(failure.getMessage());
    String state =
        failure.getErrorCode() == CONSTRAINT
            ? "23000"
            : failure.getErrorCode() == READ_ONLY ? "25006" : null;
    SluiceException explained = Failures.of(new SQLException(message, state, failure), message);
    return isLockedOut(failure)
        ? explained.hint("Another program has a transaction open on this file. Try again later.")
        : explained;
  }
}
