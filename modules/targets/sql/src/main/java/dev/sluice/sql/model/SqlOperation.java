package dev.sluice.sql.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.net.ServerCertificate;
import dev.sluice.core.plan.OnConnection;
import dev.sluice.core.plan.Operation;
import dev.sluice.core.rows.Rows;
import dev.sluice.core.saved.Saved;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Work on one saved database connection. */
public sealed interface SqlOperation<R> extends OnConnection<DbConnection, R> {

  /** One statement in the engine's read-only mode, giving a page of its rows. */
  record Query(Saved<DbConnection> connection, Sql sql, long offset, int limit)
      implements SqlOperation<Rows> {}

  /**
   * Statements in one transaction.
   *
   * @param expectedRows how many rows the statements themselves must touch
   * @param maxRows how many rows may change in all tables, whichever they are
   * @param batchSize how many rows of a lone UPDATE or DELETE go into each of its transactions
   * @param rehearse whether it is rolled back at its end
   * @param checks queries that are read after the statements
   */
  record Execute(
      Saved<DbConnection> connection,
      List<Sql> statements,
      @Nullable Long expectedRows,
      @Nullable Long maxRows,
      @Nullable Integer batchSize,
      boolean rehearse,
      List<String> checks,
      @Nullable Integer lockTimeoutMs)
      implements SqlOperation<Executed> {
    public Execute(Saved<DbConnection> connection, List<Sql> statements) {
      this(connection, statements, null, null, null, false, List.of(), null);
    }

    @Override
    public boolean bindsRows() {
      return true;
    }
  }

  /** Schema changes that go on after the call has answered. */
  record Start(Execute execute) implements SqlOperation<ObjectNode> {
    @Override
    public Saved<DbConnection> connection() {
      return execute.connection();
    }
  }

  /** Statements that Sluice made from the catalog, to change one row by its key. */
  record WriteByKey(Saved<DbConnection> connection, List<Sql> statements)
      implements SqlOperation<Executed> {}

  /** Has the database check a method's SQL, and finds whether it needs a session that can write. */
  record InspectMethod(Saved<DbConnection> connection, String sql, int arguments)
      implements SqlOperation<Boolean> {}

  /** The tables and views that the caller may see: the named ones, or all if none is named. */
  record ReadCatalog(Saved<DbConnection> connection, List<String> tables)
      implements SqlOperation<List<Table>> {}

  /** A table's triggers and a view's text or, with no table, the functions and procedures. */
  record ReadDefinitions(Saved<DbConnection> connection, @Nullable String table)
      implements SqlOperation<ObjectNode> {}

  /** The tables and columns that a query reads. It is not run. */
  record FindLineage(Saved<DbConnection> connection, String sql) implements SqlOperation<Lineage> {}

  /** New entries, with what it takes to follow them through renames. */
  record Identify(Saved<DbConnection> connection, List<Hidden> entries, List<Hidden> replaced)
      implements SqlOperation<List<Hidden>> {}

  /** The columns whose names or first rows suggest personal data. */
  record FindPersonal(Saved<DbConnection> connection) implements SqlOperation<ObjectNode> {}

  /** The triggers on these tables and the tables that they write, as fields for a result. */
  record FindTriggers(Saved<DbConnection> connection, List<String> tables, List<Table> catalog)
      implements SqlOperation<ObjectNode> {}

  /** Takes back changes in one transaction. {@code undos} has the newest first. */
  record Undo(Saved<DbConnection> connection, List<String> undos)
      implements SqlOperation<ObjectNode> {
    @Override
    public Optional<Operation<ObjectNode>> withEarlierUndo(Operation<?> earlier) {
      return earlier instanceof Undo(var other, var older) && other.name().equals(connection.name())
          ? Optional.of(
              new Undo(connection, Stream.concat(undos.stream(), older.stream()).toList()))
          : Optional.empty();
    }
  }

  /** Has the server prepare a statement, without running it. */
  record Verify(Saved<DbConnection> connection, Sql sql) implements SqlOperation<ObjectNode> {}

  /** A statement's plan; with {@code analyze}, as measured by running it. */
  record Explain(Saved<DbConnection> connection, Sql sql, boolean analyze)
      implements SqlOperation<ObjectNode> {}

  /** Indexes for the statements that have taken the server the most time. */
  record AdviseWorkload(Saved<DbConnection> connection) implements SqlOperation<ObjectNode> {}

  /** What differs from another database: in the named tables, or in all if none is named. */
  record Diff(
      Saved<DbConnection> connection,
      Saved<DbConnection> other,
      String otherWorkspace,
      List<String> tables,
      boolean data)
      implements SqlOperation<ObjectNode> {
    @Override
    public List<Saved<?>> uses() {
      return List.of(connection, other);
    }
  }

  /** Writes a query's rows to a new file. {@code table} is what SQL statements insert into. */
  record Export(
      Saved<DbConnection> connection,
      Sql sql,
      ExportFormat format,
      @Nullable String file,
      String table)
      implements SqlOperation<ObjectNode> {}

  /** A report on the server. */
  record Inspect(Saved<DbConnection> connection, Topic topic) implements SqlOperation<ObjectNode> {}

  /** The certificates that its servers show, learnt without logging in. */
  record ReadCertificates(Saved<DbConnection> connection)
      implements SqlOperation<List<ServerCertificate>> {}

  enum Topic {
    LOGIN,
    CATALOGS,
    HEALTH
  }

  /**
   * What a transaction did.
   *
   * @param affected a count for each statement
   * @param returned the rows of the last statement that returned any
   * @param undo the id under which the old rows are kept
   * @param noUndo why the rows that changed cannot be put back
   * @param changes null where the database cannot tell
   * @param checks the rows of each check
   * @param batches how many transactions it took, if it ran in batches
   */
  record Executed(
      List<Long> affected,
      @Nullable Rows returned,
      @Nullable String undo,
      @Nullable String noUndo,
      List<String> notices,
      @Nullable Changes changes,
      List<Rows> checks,
      @Nullable Integer batches) {}
}
