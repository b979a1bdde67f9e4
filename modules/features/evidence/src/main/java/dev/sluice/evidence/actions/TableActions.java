package dev.sluice.evidence.actions;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.AreaContext;
import dev.sluice.core.area.Call;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.rows.MaskedColumns;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.rows.Rows;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.text.Timestamps;
import dev.sluice.evidence.file.FileRows;
import dev.sluice.evidence.local.LocalDatabase;
import dev.sluice.evidence.local.LocalTable;
import dev.sluice.evidence.model.DataOperation;
import dev.sluice.evidence.model.Feed;
import dev.sluice.evidence.model.HistoryQuestion;
import dev.sluice.evidence.model.ImportOptions;
import dev.sluice.evidence.source.NotedColumns;
import dev.sluice.evidence.source.OwnedAction;
import dev.sluice.evidence.source.Source;
import dev.sluice.evidence.source.SourceReader;
import dev.sluice.sql.dialect.duckdb.ParquetFile;
import dev.sluice.sql.dialect.duckdb.StagedRows;
import dev.sluice.sql.model.DbConnection;
import dev.sluice.sql.model.Lineage;
import dev.sluice.sql.model.SqlOperation;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Fills, lists and drops local tables. */
record TableActions(LocalFiles files, AreaContext context, Call call) {
  Action<ObjectNode> capture(DataOperation.Capture capture) {
    Source source = capture.source();
    JsonNode other = source.arguments().get("workspace");
    Scope origin = other == null ? call.scope() : call.scope().in(other.asText());
    SourceReader reader = SourceReader.forStoring(call, origin.workspace());
    return replacing(
        capture.table(),
        source.tool(),
        () -> reader.requireRead(source),
        () -> other == null ? lineageOf(source) : lineageIn(origin),
        _ -> source.hasTimeTypes(context, origin.workspace().id()),
        () ->
            source.hasTimeTypes(context, origin.workspace().id())
                && reader.sortsAlphabetically(source),
        sink -> {
          var masked = new MaskedColumns();
          var noted = new NotedColumns(masked.watching(sink));
          ObjectNode result = reader.read(source, noted);
          if (!noted.any()) {
            sink.columns(columnsForNoRows(capture.table()));
          }
          return result.retain("pages").setAll(masked.describe());
        });
  }

  Action<ObjectNode> importFile(DataOperation.Import load) {
    Path file = Path.of(load.path());
    ImportOptions.Format format = load.options().format();
    boolean parquet =
        format == null ? ParquetFile.recognises(file) : format == ImportOptions.Format.PARQUET;
    return replacing(
        load.table(),
        String.valueOf(file.getFileName()),
        () -> {},
        List::of,
        column ->
            parquet
                || load.options().textColumns().stream().anyMatch(column.name()::equalsIgnoreCase),
        () -> false,
        sink ->
            parquet
                ? readParquet(file, sink)
                : FileRows.read(file, load.options(), sink, call.cancellation()));
  }

  private ObjectNode readParquet(Path file, RowSink sink) {
    new ParquetFile(file, call.cancellation()).read(files.folder(call.workspace().id()), sink);
    return Json.object().put("format", "parquet");
  }

  Action<ObjectNode> drop(DataOperation.Drop drop) {
    Optional<String> operators = operatorsTable(drop.table());
    return new OwnedAction(
        operators,
        () -> Json.object().put("drop", drop.table()),
        () -> {
          try (LocalDatabase local = files.open(call)) {
            String name = access().get(local, drop.table(), access()::finds).name();
            local.writing(
                () -> {
                  requireUnchanged(local, name, operators);
                  local.drop(name);
                });

            return Json.object().put("dropped", name);
          }
        });
  }

  ObjectNode list() {
    try (LocalDatabase local = files.open(call)) {
      return Json.object()
          .put("connection", DbConnection.LOCAL)
          .put("bytes", local.bytes())
          .set(
              "tables",
              Json.array(
                  local.tables().stream().filter(access()::finds).toList(),
                  table -> describe(local, table)));
    }
  }

  ObjectNode history(HistoryQuestion question) {
    boolean followsLog =
        access().feedOf(question.table()).filter(feed -> Poll.followsLog(feed.value())).isPresent();
    try (LocalDatabase local = files.open(call)) {
      return local.history(
          access().get(local, question.table(), access()::mayRead).name(),
          question,
          followsLog ? "time" : Feed.STAMP);
    }
  }

  /** Names the table if it exists and the operator made it. */
  Optional<String> operatorsTable(String name) {
    return access().all().stream()
        .filter(
            table ->
                table.name().equalsIgnoreCase(name)
                    && table.operatorMade()
                    && access().finds(table))
        .map(table -> "table '" + table.name() + "'")
        .findFirst();
  }

  /** The databases behind the rows that a source has just given. */
  List<Lineage> lineageOf(Source source) {
    List<Saved<DbConnection>> connections = call.scope().list(DbConnection.class);
    if (!source.tool().equals("db_query_readonly")) {
      return Source.assumedLineage(call.scope().tools(), source.tool()).stream()
          .map(lineage -> lineage.withoutHiddenIn(connections, call.scope().showsPseudonyms()))
          .toList();
    }
    Saved<DbConnection> connection =
        call.scope().get(DbConnection.class, source.arguments().path("connection").asText());
    if (source.arguments().hasNonNull("database")) {
      // This connection's catalog says nothing of another database's views.
      return List.of(
          Lineage.unknown(connection.name())
              .withoutHiddenIn(connections, call.scope().showsPseudonyms()));
    }
    Lineage read =
        call.nested(
                new SqlOperation.FindLineage(connection, source.arguments().path("sql").asText()))
            .run();
    return connection.name().equals(DbConnection.LOCAL)
        ? access().all().stream()
            .filter(table -> read.mayRead(table.name()))
            .flatMap(table -> access().lineageOf(table).stream())
            .distinct()
            .toList()
        : List.of(read.withoutHiddenIn(connections, call.scope().showsPseudonyms()));
  }

  /** An empty list leaves a table its columns, so that the queries on it still run. */
  private List<Rows.Column> columnsForNoRows(String name) {
    try (LocalDatabase local = files.open(call)) {
      return local
          .find(name)
          .filter(table -> !access().isWithheld(table))
          .map(table -> local.columns(table.name()))
          .orElse(List.of(new Rows.Column("value", "text")));
    }
  }

  /** Rows from another workspace are withheld as soon as anything more is hidden there. */
  private static List<Lineage> lineageIn(Scope origin) {
    return List.of(
        Lineage.unknown(null)
            .withoutHiddenIn(origin.list(DbConnection.class), origin.showsPseudonyms())
            .in(origin.workspace().id()));
  }

  TableAccess access() {
    return new TableAccess(files, context, call.scope());
  }

  /**
   * Under the write lock: the table must still be whose it was when the call was judged, and no
   * feed's.
   */
  void requireUnchanged(LocalDatabase local, String name, Optional<String> judgedOperators) {
    refuseOthers(local, name);
    if (judgedOperators.isEmpty()
        && !call.caller().isOperator()
        && local.find(name).filter(LocalTable::operatorMade).isPresent()) {
      throw SluiceException.conflict(
          "The operator has just made the table '" + name + "'. Nothing was changed.");
    }
    requireNoFeed(name);
  }

  private void refuseOthers(LocalDatabase local, String name) {
    if (local.find(name).filter(table -> !access().finds(table)).isPresent()) {
      throw SluiceException.conflict("Another caller's table has the name '" + name + "'.")
          .hint("Use another name.");
    }
  }

  private ObjectNode describe(LocalDatabase local, LocalTable table) {
    ObjectNode description = Json.object().put("name", table.name());
    if (access().mayRead(table)) {
      description.put("rowCount", local.count(table.name()));
    }
    description
        .put("source", table.source())
        .put("madeBy", table.operatorMade() ? "operator" : "agent")
        .put("updatedAt", table.updatedAt());
    return access().isWithheld(table) ? description.put("withheld", true) : description;
  }

  private void requireNoFeed(String table) {
    access()
        .feedOf(table)
        .ifPresent(
            feed -> {
              throw SluiceException.conflict(
                      "The feed '" + feed.name() + "' fills the table '" + table + "'.")
                  .hint("Use another table, or remove the feed first with feed_remove.");
            });
  }

  private Action<ObjectNode> replacing(
      String name,
      String source,
      Runnable checkSource,
      Supplier<List<Lineage>> lineage,
      Predicate<Rows.Column> keepsText,
      BooleanSupplier sortsAlphabetically,
      Function<RowSink, ObjectNode> reader) {
    Optional<String> operators = operatorsTable(name);
    return new OwnedAction(
        operators,
        () -> {
          checkSource.run();
          return Json.object().put("table", name).put("source", source);
        },
        () -> {
          try (LocalDatabase local = files.open(call)) {
            refuseOthers(local, name);
            requireNoFeed(name);
            ObjectNode result =
                Json.object().put("connection", DbConnection.LOCAL).put("table", name);
            LocalDatabase.Snapshot staged =
                local.stageTable(
                    keepsText,
                    count -> call.progress().report(count, 0, count + " rows"),
                    sink -> result.setAll(reader.apply(sink)));
            List<Lineage> found = lineage.get();
            boolean alphabetical = sortsAlphabetically.getAsBoolean();
            local.writing(
                () -> {
                  requireUnchanged(local, name, operators);
                  local.find(name).ifPresent(_ -> result.put("replaced", true));
                  local.replace(
                      new LocalTable(
                          name,
                          access().ownerAfterFilling(local, name),
                          source,
                          Timestamps.of(call.clock().millis()),
                          found),
                      staged,
                      alphabetical);
                });
            StagedRows rows = staged.rows();
            result.put("rowCount", rows.count()).set("columns", Json.tree(local.columns(name)));
            if (!rows.keptAsText().isEmpty()) {
              result.set("keptAsText", Json.strings(rows.keptAsText()));
            }
            return result;
          }
        });
  }
}
