package dev.sluice.sql.engine;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.call.FairShare;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.rows.Rows;
import dev.sluice.sql.model.DbAddress;
import dev.sluice.sql.model.DbConnection;
import dev.sluice.sql.model.DbEngine;
import dev.sluice.sql.model.DbOptions;
import dev.sluice.sql.model.Sql;
import dev.sluice.sql.model.TableFilter;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One login to a database, lent to one call at a time. */
public final class Session {
  private final Connection jdbc;
  private final DbDriver driver;
  private final Wire wire;
  private final boolean readOnly;
  private final Set<String> prepared = new HashSet<>();
  private final List<Runnable> cleanUps = new ArrayList<>(0);
  private final Postponed postponed = new Postponed(this);
  private final Statements statements = new Statements(this, postponed);
  private Database database;
  private Fetches fetches = new Fetches();
  private boolean spoiled;
  private boolean delivered;
  private boolean begun;
  private boolean mayKeepState;

  Session(Connection jdbc, DbDriver driver, Wire wire, boolean readOnly, Database database) {
    this.jdbc = jdbc;
    this.driver = driver;
    this.wire = wire;
    this.readOnly = readOnly;
    this.database = database;
  }

  /** A session in an embedded engine's own process, which belongs to no call. */
  public static Session embedded(
      DbAddress address, DbDriver driver, String password, boolean readOnly) throws SQLException {
    var wire = new Wire(null, DbOptions.of(address), driver::outgoing);
    var database =
        new Database(
            "",
            "",
            new DbConnection(address, null, readOnly),
            null,
            _ -> {
              throw new IllegalStateException("This process has no secrets.");
            },
            new Cancellation(),
            FairShare.ALONE);
    return new Session(driver.connect(wire, password, readOnly), driver, wire, readOnly, database);
  }

  public interface Results<T> {
    T take(Statement executed) throws SQLException;
  }

  /** Runs a statement, streaming any rows, and returns how many it changed or returned. */
  public long run(Sql sql, RowSink sink) {
    return run(sql, sink, false);
  }

  /** With {@code literals}, each value is the SQL text that would store it. */
  public long run(Sql sql, RowSink sink, boolean literals) {
    return run(sql, sink, literals ? Integer.MAX_VALUE : 0);
  }

  /** The same for only the last {@code literals} columns. */
  public long run(Sql sql, RowSink sink, int literals) {
    return run(sql, sink, literals, 1);
  }

  /** Runs a statement that returns no rows, and returns how many it changed. */
  public long change(Sql sql) {
    return run(sql, new Page(0, 0), 0, 0);
  }

  /** Streams literals of what is likely one row. Asking for two shows at once that none follows. */
  public void lookUp(Sql sql, RowSink sink) {
    var _ = run(sql, sink, Integer.MAX_VALUE, 2);
  }

  /** A {@code firstFetch} of 0 takes all rows at once, and is not for a caller's result. */
  private long run(Sql sql, RowSink sink, int literals, int firstFetch) {
    try {
      begin();
      driver.checkReading(this, sql);
      return statements.execute(
          sql,
          firstFetch == 0 ? null : driver.readyFor(this, sql.text()),
          firstFetch,
          0,
          statement -> {
            ResultSet rows = statement.getResultSet();
            long count =
                rows == null
                    ? Math.max(0, statement.getUpdateCount())
                    : stream(rows, sink, literals);
            if (!spoiled) {
              noteWarnings(statement);
            }
            return count;
          });
    } catch (SQLException e) {
      driver.findCause(this, sql, e);
      throw failure(e);
    }
  }

  /** Every row of one of Sluice's own queries. */
  public List<ArrayNode> list(Sql sql) {
    return table(sql).rows();
  }

  /** The same, with each value as the SQL text that would store it. */
  public List<ArrayNode> literals(Sql sql) {
    return table(sql, Integer.MAX_VALUE).rows();
  }

  /** Runs a statement of Sluice's own in the call's transaction. */
  public void perform(String sql) {
    var _ = table(Sql.of(sql, null));
  }

  public Rows table(Sql sql) {
    return table(sql, 0);
  }

  private Rows table(Sql sql, int literals) {
    return whole(page -> run(sql, page, literals, 0));
  }

  /** Collects rows that are for Sluice itself, and so do not count as delivered. */
  Rows whole(Consumer<Page> reading) {
    boolean before = delivered;
    var all = new Page(0, Integer.MAX_VALUE, Long.MAX_VALUE);
    reading.accept(all);
    delivered = before;
    return all.rows(List.of());
  }

  public List<ArrayNode> ask(String query, TableFilter tables) {
    return driver.queries().ask(this, query, tables);
  }

  public List<ArrayNode> ask(String query, Collection<String> values) {
    return driver.queries().ask(this, query, values);
  }

  /**
   * Has one statement of Sluice's own sent with the next, which saves a round trip. Asking for its
   * rows sends it at once.
   */
  public Supplier<List<ArrayNode>> postpone(String sql) {
    try {
      begin();
    } catch (SQLException e) {
      throw failure(e);
    }
    return postponed.add(sql);
  }

  /** What the server has remarked during this call. */
  public List<String> notices() {
    return statements.notices();
  }

  /**
   * Says that the call may leave something in the session, such as a setting, a temporary table or
   * a lock. The session then ends with the call.
   */
  public void expectState() {
    mayKeepState = true;
  }

  public boolean mayKeepState() {
    return mayKeepState;
  }

  /** Begins the transaction if need be, and refuses SQL that would be misread in it. */
  void admit(Sql sql) throws SQLException {
    begin();
    postponed.send();
    driver.checkReading(this, sql);
  }

  private void begin() throws SQLException {
    if (!begun && !jdbc.getAutoCommit()) {
      begun = true;
      driver.begin(this);
    }
  }

  /** Runs SQL of Sluice's own that returns nothing. */
  public void command(String sql) throws SQLException {
    postponed.send();
    try (Statement statement = jdbc.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(sql);
    }
  }

  public <T> T execute(Sql sql, int fetchRows, int maxRows, Results<T> results)
      throws SQLException {
    return statements.execute(sql, null, fetchRows, maxRows, results);
  }

  /** Gives the sink every row as the server prints it, or returns false if the driver cannot. */
  boolean print(Sql sql, PrintedSink sink) {
    try {
      admit(sql);
      return driver.print(this, sql, sink);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  public long stream(ResultSet rows, RowSink sink, int literals) throws SQLException {
    return fetches.stream(this, rows, sink, literals);
  }

  /** Names a result's columns to its sink, after which the call cannot be tried again. */
  public void announce(List<DbDriver.Column> columns, RowSink sink) {
    var named = new ArrayList<Rows.Column>(columns.size());
    for (DbDriver.Column column : columns) {
      named.add(new Rows.Column(column.name(), column.type()));
    }
    delivered = true;
    sink.columns(named);
  }

  public void noteWarnings(Statement statement) throws SQLException {
    statements.noteWarnings(statement);
  }

  public SluiceException failure(SQLException cause) {
    database.cancellation().check();
    SluiceException explained = driver.explain(cause);
    if (explained.code() == ErrorCode.CONNECTION_FAILED
        || explained.code() == ErrorCode.TOO_LARGE) {
      // The driver may have stopped in the middle of a reply, and would take the rest for the next.
      spoil();
    }
    return (readOnly ? explained : Failures.ofWrite(explained))
        .detail("notices", notices().isEmpty() ? null : notices());
  }

  public void rollBack() {
    begun = false;
    var _ = postponed.take();
    try {
      if (!jdbc.getAutoCommit()) {
        jdbc.rollback();
      }
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  public @Nullable String literalZone() {
    try {
      return driver.literalZone(this);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  public void expectLiterals(@Nullable String zone) {
    try {
      driver.expectLiterals(this, zone);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  void lendTo(Database borrower) {
    database = borrower;
    fetches = new Fetches();
    delivered = false;
    statements.forgetNotices();
  }

  /** Prepares a statement on the server, unless this session has done so. */
  public void prepareOnce(String name, Supplier<String> query) throws SQLException {
    if (!prepared.contains(name)) {
      command("prepare " + name + " as " + query.get());
      prepared.add(name);
    }
  }

  /** Has something of the session's freed after it has ended. */
  public void onClose(Runnable cleanUp) {
    cleanUps.add(cleanUp);
  }

  /** Keeps the session from being used by another call. */
  public void spoil() {
    spoiled = true;
  }

  /** Ends the call's transaction, and tells whether another call may have the session. */
  boolean recycle() {
    try {
      if (spoiled || mayKeepState) {
        return false;
      }
      boolean transactional = !jdbc.getAutoCommit();
      rollBack();
      return transactional && !database.cancellation().isCancelled() && driver.recycle(this);
    } catch (SQLException | SluiceException e) {
      return false;
    }
  }

  public void cancelStatement() throws SQLException {
    statements.cancel();
  }

  public void close() {
    try {
      jdbc.close();
    } catch (SQLException e) {
      // A session that cannot be closed is already gone.
    }
    wire.cut();
    cleanUps.forEach(Runnable::run);
  }

  /** Whether the caller's sink has been given anything. */
  boolean hasDelivered() {
    return delivered;
  }

  public boolean isReadOnly() {
    return readOnly;
  }

  public Connection jdbc() {
    return jdbc;
  }

  public DbDriver driver() {
    return driver;
  }

  public Wire wire() {
    return wire;
  }

  Fetches fetches() {
    return fetches;
  }

  public Cancellation cancellation() {
    return database.cancellation();
  }

  DbConnection connection() {
    return database.connection();
  }

  public DbEngine engine() {
    return connection().engine();
  }
}
