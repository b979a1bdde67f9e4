package dev.sluice.sql.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.NumericNode;
import dev.sluice.core.SluiceException;
import dev.sluice.sql.change.ChangeSupport;
import dev.sluice.sql.diagnosis.Diagnostics;
import dev.sluice.sql.migration.MigrationSupport;
import dev.sluice.sql.model.Mentions;
import dev.sluice.sql.model.Sql;
import dev.sluice.sql.model.TableFilter;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a dialect logs in, reads values and asks its catalog. Each pool has an instance, which may
 * remember what it learns.
 */
public interface DbDriver {
  String CATALOG_VERSION = "catalog version";

  /** A result column, and how to read it exactly. */
  record Column(String name, String type, CellReader reader) {}

  interface CellReader {
    JsonNode read(ResultSet row, int column) throws SQLException;
  }

  /**
   * A function that a read may not call, unless the operator lists it; or, with a definition, a
   * view to look into.
   */
  record Suspect(String name, @Nullable String definition) {}

  /** Opens a session outside auto-commit; a read-only one is in the engine's read-only mode. */
  Connection connect(Wire wire, String password, boolean readOnly) throws SQLException;

  /** Whether a login reached the database, and then waited in vain for a lock. */
  default boolean isLockedOut(SQLException failure) {
    return false;
  }

  /** Whether a login failed because it needs TLS and the server has none. */
  default boolean lacksTls(SQLException failure) {
    return false;
  }

  /** The stream that the driver writes to, given that of a socket. */
  default OutputStream outgoing(OutputStream socket) {
    return socket;
  }

  /** Sets what a transaction needs, before its first statement and for no longer than it lasts. */
  default void begin(Session session) throws SQLException {}

  default void commit(Session session) throws SQLException {
    session.jdbc().commit();
  }

  /** Readies a rolled-back session for another call, if it can be made as good as new. */
  default boolean recycle(Session session) throws SQLException {
    return false;
  }

  /** Whether an idle session still leads to the database. */
  default boolean isCurrent(Session session) {
    return true;
  }

  /** Asks the server, from another thread, to stop what the session is running. */
  default void stop(Session session) throws SQLException {
    session.cancelStatement();
  }

  /** Refuses SQL that this session's server or driver would read otherwise than the gateway did. */
  default void checkReading(Session session, Sql sql) throws SQLException {}

  /** Leaves the transaction, for a statement that cannot run in one. */
  default void leaveTransaction(Session session) throws SQLException {
    session.jdbc().setAutoCommit(true);
  }

  /** Runs a guarded query faster than {@link Reads} can, or returns false. */
  default boolean readAtOnce(Session session, Sql sql, Guard guard, Page page) throws SQLException {
    return false;
  }

  /** Gives the sink every row of a query as the server prints it, or returns false. */
  default boolean print(Session session, Sql sql, PrintedSink sink) throws SQLException {
    return false;
  }

  /**
   * Readies the session to read a caller's result exactly. It gives the statement to run, if that
   * takes another than the usual one.
   */
  default @Nullable PreparedStatement readyFor(Session session, String sql) throws SQLException {
    return null;
  }

  /** Lets go of a result that has not been read to its end. */
  default void abandon(Session session, ResultSet rows) throws SQLException {}

  List<Suspect> suspects(Session session, Mentions mentions, boolean hiding);

  default void bind(PreparedStatement statement, int index, JsonNode value) throws SQLException {
    statement.setObject(
        index,
        switch (value) {
          case NullNode _ -> null;
          case BooleanNode _ -> value.booleanValue();
          case IntNode _, LongNode _ -> value.longValue();
          case NumericNode _ -> value.decimalValue();
          case BinaryNode bytes -> bytes.binaryValue();
          default -> Values.text(value);
        });
  }

  List<Column> columns(Session session, ResultSet rows) throws SQLException;

  /** Reads a column as SQL text that stores the same value again. */
  CellReader literals(Session session, Column column);

  /** The expression that selects a column with no digit lost. */
  default String exactly(String column, String type) {
    return column;
  }

  /** The time zone of the literals that {@link #exactly} leads to; null is UTC. */
  default @Nullable String literalZone(Session session) throws SQLException {
    return null;
  }

  /**
   * Has the rest of a write take and give literals as they were kept, in their {@link
   * #literalZone}.
   */
  default void expectLiterals(Session session, @Nullable String zone) throws SQLException {}

  default ChangeSupport changes() {
    return ChangeSupport.NONE;
  }

  /** Its means for schema changes, if it has {@link Trait#TABLE_LOCKS}. */
  default Optional<MigrationSupport> migrations() {
    return Optional.empty();
  }

  /** The SQL of Sluice's own questions to this engine. */
  Queries queries();

  default Diagnostics diagnostics() {
    return this::queries;
  }

  default List<Catalog.Entry> catalog(Session session, TableFilter tables) {
    return Catalog.assemble(part -> session.ask(part, tables));
  }

  /**
   * Text that changes with the names of tables, with any view, and with the columns of at least
   * these tables. Only a dialect with the query {@link #CATALOG_VERSION} is asked.
   */
  default String catalogVersion(Session session, TableFilter tables) throws SQLException {
    return session.ask(CATALOG_VERSION, tables).toString();
  }

  default List<String> tableNames(Session session) {
    return session.ask("tables", TableFilter.ALL).stream().map(row -> row.get(1).asText()).toList();
  }

  /** Has the server check a statement without running it. */
  default void prepare(Session session, String sql) throws SQLException {
    session.jdbc().prepareStatement(sql).close();
  }

  default QueryPlan plan(Session session, Sql sql, boolean analyze) {
    throw SluiceException.badParams("Sluice cannot read this database's plans.");
  }

  /** Throws the true cause of a statement's failure, if the driver's own message hides it. */
  default void findCause(Session session, Sql sql, SQLException failure) {}

  /** A failed statement as callers see it, with the database's own diagnosis. */
  default SluiceException explain(SQLException failure) {
    return Failures.of(failure, String.valueOf(failure.getMessage()));
  }
}
