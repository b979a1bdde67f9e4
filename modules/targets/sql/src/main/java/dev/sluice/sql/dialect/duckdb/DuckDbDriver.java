package dev.sluice.sql.dialect.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.Lazy;
import dev.sluice.core.SluiceException;
import dev.sluice.core.files.ScratchFolder;
import dev.sluice.core.rows.RowSink;
import dev.sluice.sql.classify.SqlStatement;
import dev.sluice.sql.diagnosis.Diagnostics;
import dev.sluice.sql.engine.Catalog;
import dev.sluice.sql.engine.DbDriver;
import dev.sluice.sql.engine.Failures;
import dev.sluice.sql.engine.Page;
import dev.sluice.sql.engine.Queries;
import dev.sluice.sql.engine.QueryPlan;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.engine.Wire;
import dev.sluice.sql.model.DbAddress;
import dev.sluice.sql.model.DbEngine;
import dev.sluice.sql.model.Mentions;
import dev.sluice.sql.model.Sql;
import dev.sluice.sql.model.Table;
import dev.sluice.sql.model.TableFilter;
import java.io.File;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Queries a folder of {@link ParquetTable}s. A session can reach only its own scratch folder, and
 * for one call that holds just the tables which the statement names.
 */
final class DuckDbDriver implements DbDriver {
  private static final Lazy<Queries> QUERIES = new Lazy<>(() -> Queries.load(DuckDbDriver.class));
  private static final long MAX_SPILL_BYTES = 1 << 30;
  private static final Pattern CATALOG_NAME =
      Pattern.compile("show|information_schema|(duckdb|pg|pragma|sqlite)_.*");
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}(\\.\\d{1,18})?");
  private static final Pattern NUMERIC_TYPE = Pattern.compile("DECIMAL.*|.*INT|INTEGER");

  private final Path folder;
  private final Map<Session, Path> scratches = new ConcurrentHashMap<>();

  DuckDbDriver(DbAddress address) {
    folder = Path.of(address.database());
  }

  @Override
  public Connection connect(Wire wire, String password, boolean readOnly) throws SQLException {
    Connection connection = DuckDbSetup.open(true);
    connection.setAutoCommit(false);
    return connection;
  }

  @Override
  public void begin(Session session) throws SQLException {
    if (!scratches.containsKey(session)) {
      ScratchFolder scratch = ScratchFolder.in(folder);
      session.onClose(
          () -> {
            scratches.remove(session);
            scratch.close();
          });
      DuckDbSetup.confine(session.jdbc(), scratch.path(), MAX_SPILL_BYTES);
      scratches.put(session, scratch.path());
    }
  }

  /** The rollback has dropped the call's views. Its links would keep dropped rows on the disk. */
  @Override
  public boolean recycle(Session session) {
    Path scratch = scratches.get(session);
    if (scratch != null) {
      for (File link : requireNonNullElse(scratch.toFile().listFiles(File::isFile), new File[0])) {
        ScratchFolder.delete(link.toPath());
      }
    }
    return true;
  }

  @Override
  public boolean isCurrent(Session session) {
    return Files.isDirectory(folder);
  }

  @Override
  public PreparedStatement readyFor(Session session, String sql) throws SQLException {
    SqlStatement statement = SqlStatement.split(sql, DbEngine.DUCKDB).getFirst();
    Set<String> names = statement.mentions().names();
    Predicate<ParquetTable> named = table -> names.contains(table.name().toLowerCase(Locale.ROOT));
    boolean readsCatalog = names.stream().anyMatch(CATALOG_NAME.asMatchPredicate());
    Path scratch = requireNonNull(scratches.get(session));
    for (ParquetTable table : ParquetTable.snapshot(folder, named, scratch)) {
      if (named.test(table) || readsCatalog) {
        session.command(
            "create or replace view "
                + Workbench.quoted(table.name())
                + " as "
                + (named.test(table) ? table : table.with(List.of())).select(scratch));
      }
    }
    for (String macro : LikePostgres.macrosFor(statement)) {
      session.command(macro);
    }
    return session.jdbc().prepareStatement(LikePostgres.textOf(statement));
  }

  @Override
  public void prepare(Session session, String sql) throws SQLException {
    readyFor(session, sql).close();
  }

  /** DuckDB would round text to the type of the number that it is compared with. */
  @Override
  public void bind(PreparedStatement statement, int index, JsonNode value) throws SQLException {
    if (value.isTextual()
        && NUMBER.matcher(value.textValue()).matches()
        && NUMERIC_TYPE.matcher(expectedType(statement, index)).matches()
        && value.textValue().contains(".")) {
      statement.setBigDecimal(index, new BigDecimal(value.textValue()));
    } else {
      DbDriver.super.bind(statement, index, value);
    }
  }

  private static String expectedType(PreparedStatement statement, int index) throws SQLException {
    return String.valueOf(statement.getParameterMetaData().getParameterTypeName(index));
  }

  /**
   * The driver loses the message of a streamed query that fails before its first row. Measuring the
   * query is not streamed, and fails with it.
   */
  @Override
  public void findCause(Session session, Sql sql, SQLException failure) {
    if (String.valueOf(failure.getMessage()).endsWith("Invalid result set")
        && !sql.text().startsWith("explain")) {
      session.rollBack();
      var _ = session.run(new Sql("explain analyze " + sql.text(), sql.params()), RowSink.NONE);
      throw new SluiceException(
              ErrorCode.QUERY_ERROR,
              "The query failed once and then worked. It may be near its limit of memory.",
              failure)
          .hint("Try again, or select fewer rows or columns.");
    }
  }

  @Override
  public List<Suspect> suspects(Session session, Mentions mentions, boolean hiding) {
    return List.of();
  }

  @Override
  public List<Column> columns(Session session, ResultSet rows) throws SQLException {
    return DuckDbValues.columns(rows);
  }

  @Override
  public CellReader literals(Session session, Column column) {
    return DuckDbValues.literals(column);
  }

  @Override
  public Diagnostics diagnostics() {
    return new DuckDbDiagnostics(queries());
  }

  @Override
  public Queries queries() {
    return QUERIES.get();
  }

  @Override
  public List<Catalog.Entry> catalog(Session session, TableFilter names) {
    return ParquetTable.in(folder).stream()
        .filter(table -> names.includes(table.name()))
        .map(table -> new Catalog.Entry("main", describe(table)))
        .toList();
  }

  @Override
  public List<String> tableNames(Session session) {
    return ParquetTable.in(folder).stream().map(ParquetTable::name).toList();
  }

  private static Table describe(ParquetTable table) {
    List<Table.Field> fields =
        table.columns().stream()
            .map(
                column ->
                    new Table.Field(
                        column.name(),
                        column.type().kind().label(),
                        true,
                        null,
                        Table.Generated.NO,
                        List.of(),
                        null))
            .toList();
    return new Table(
        null,
        table.name(),
        "table",
        fields,
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        null,
        table.rows());
  }

  @Override
  public QueryPlan plan(Session session, Sql sql, boolean analyze) {
    var plan = new Page(0, 1);
    var _ = session.run(new Sql("explain (format json) " + sql.text(), sql.params()), plan);
    var steps = new ArrayList<QueryPlan.Step>();
    String json = plan.rows(List.of()).rows().getFirst().get(1).asText();
    addSteps(Json.read(json, JsonNode.class), 0, steps);
    return new QueryPlan(steps, Json.object());
  }

  private static void addSteps(JsonNode nodes, int depth, List<QueryPlan.Step> steps) {
    for (JsonNode node : nodes) {
      long rows = node.at("/extra_info/Estimated Cardinality").asLong();
      String name = node.path("name").asText().strip();
      steps.add(
          new QueryPlan.Step(
              depth, rows > 0 ? name + ", about " + rows + " rows" : name, (double) rows, null));
      addSteps(node.path("children"), depth + 1, steps);
    }
  }

  @Override
  public SluiceException explain(SQLException failure) {
    if (DuckDbSetup.lacksRoom(failure)) {
      return new SluiceException(
              ErrorCode.TOO_LARGE, "The query needs more memory or disk than it may take.", failure)
          .hint("Select or sort fewer rows or columns.");
    }
    return Failures.of(failure, DuckDbSetup.message(failure));
  }
}
