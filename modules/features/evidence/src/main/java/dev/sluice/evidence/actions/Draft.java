package dev.sluice.evidence.actions;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.Call;
import dev.sluice.core.area.Preview;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.rows.Rows;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.text.Timestamps;
import dev.sluice.evidence.local.LocalDatabase;
import dev.sluice.evidence.local.LocalTable;
import dev.sluice.evidence.source.DraftTables;
import dev.sluice.evidence.source.NotedColumns;
import dev.sluice.evidence.source.OwnedAction;
import dev.sluice.evidence.source.Source;
import dev.sluice.evidence.source.SourceReader;
import dev.sluice.sql.model.DbConnection;
import dev.sluice.sql.model.Lineage;
import dev.sluice.sql.model.Sql;
import dev.sluice.sql.model.SqlOperation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Draft tables: a scratch folder that is laid out, and queried, as the local tables are. */
final class Draft implements DraftTables {
  private final TableActions opener;
  private final Map<String, Optional<String>> toPublish;
  private final List<Source> sources = new ArrayList<>();
  private final EmptyTables empty = new EmptyTables();
  private final DraftFolders folders;
  private final DraftFolders.Folder folder;
  private final Saved<DbConnection> connection;

  /** {@code toPublish} says of each table whether it was the operator's when it was judged. */
  private Draft(
      TableActions opener, DraftFolders folders, Map<String, Optional<String>> toPublish) {
    this.opener = opener;
    this.folders = folders;
    this.toPublish = toPublish;
    Call call = opener.call();
    Saved<DbConnection> local = call.scope().get(DbConnection.class, DbConnection.LOCAL);
    folder = folders.take(opener.files().folder(call.workspace().id()));
    connection =
        new Saved<>(
            folder.name(),
            local.revision(),
            true,
            false,
            local.createdAt(),
            local.updatedAt(),
            opener.files().draftConnection(folder.path()));
  }

  static Action<DraftTables> opening(
      TableActions tables, DraftFolders folders, List<String> toPublish) {
    var operators = new LinkedHashMap<String, Optional<String>>();
    toPublish.forEach(name -> operators.put(name, tables.operatorsTable(name)));
    return new Action<>() {
      @Override
      public Classification classify() {
        return OwnedAction.classify(
            operators.values().stream().flatMap(Optional::stream).findFirst());
      }

      @Override
      public Preview preview() {
        return Preview.of(Json.object().set("tables", Json.strings(toPublish)));
      }

      @Override
      public DraftTables run() {
        return new Draft(tables, folders, operators);
      }
    };
  }

  @Override
  public void capture(Call call, String table, Source source, SourceReader reader) {
    sources.add(source);
    fill(
        call,
        table,
        _ -> source.hasTimeTypes(opener.context(), call.workspace().id()),
        sink -> {
          var noted = new NotedColumns(sink);
          var _ = reader.read(source, noted);
          if (!noted.any()) {
            empty.add(table, List.of(EmptyTables.PLACEHOLDER));
            sink.columns(List.of(EmptyTables.PLACEHOLDER));
          }
        });
  }

  @Override
  public void derive(Call call, String table, Sql sql) {
    // A column of an empty capture has no type yet, and must not become text.
    fill(
        call,
        table,
        column -> !column.type().equals(EmptyTables.UNTYPED),
        sink -> query(call, sql, sink));
    try (LocalDatabase draft = opener.files().openDraft(folder.path(), call)) {
      if (draft.count(table) == 0 && draft.columns(table).contains(EmptyTables.PLACEHOLDER)) {
        empty.add(table, draft.columns(table));
      }
    }
  }

  @Override
  public void query(Call call, Sql sql, RowSink sink) {
    try {
      run(call, sql, sink);
    } catch (SluiceException failure) {
      if (!empty.mend(
          failure,
          () -> run(call, sql, RowSink.NONE),
          (table, columns) -> fill(call, table, _ -> false, rows -> rows.columns(columns)))) {
        throw failure;
      }
      query(call, sql, sink);
    }
  }

  @Override
  public ObjectNode describe(Call call, String table) {
    try (LocalDatabase draft = opener.files().openDraft(folder.path(), call)) {
      return Json.object()
          .put("name", table)
          .put("rowCount", draft.count(table))
          .set("columns", Json.tree(draft.columns(table)));
    }
  }

  @Override
  public void publish(String source) {
    Call call = opener.call();
    List<Lineage> lineage =
        sources.stream().flatMap(each -> opener.lineageOf(each).stream()).distinct().toList();
    String now = Timestamps.of(call.clock().millis());
    try (LocalDatabase draft = opener.files().openDraft(folder.path(), call);
        LocalDatabase local = opener.files().open(call)) {
      local.writing(
          () ->
              toPublish.forEach(
                  (name, operators) -> {
                    opener.requireUnchanged(local, name, operators);
                    String owner = opener.access().ownerAfterFilling(local, name);
                    local.copy(new LocalTable(name, owner, source, now, lineage), draft);
                  }));
    }
  }

  @Override
  public void close() {
    folders.giveBack(folder);
  }

  private void run(Call call, Sql sql, RowSink sink) {
    call.stream(new SqlOperation.Query(connection, sql, 0, 1), sink);
  }

  private void fill(
      Call call, String table, Predicate<Rows.Column> keepsText, Consumer<RowSink> reader) {
    try (LocalDatabase draft = opener.files().openDraft(folder.path(), call)) {
      LocalDatabase.Snapshot staged = draft.stageTable(keepsText, _ -> {}, reader);
      var origin = new LocalTable(table, call.caller().principal(), "draft", "", List.of());
      draft.writing(() -> draft.replace(origin, staged, false));
    }
  }
}
