package dev.sluice.sql.actions;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Classification;
import dev.sluice.core.Effect;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Lazy;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Call;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.plan.TableLimit;
import dev.sluice.core.rows.RowSink;
import dev.sluice.sql.classify.ColumnUse;
import dev.sluice.sql.classify.HiddenNames;
import dev.sluice.sql.classify.HidingCheck;
import dev.sluice.sql.classify.KnownTables;
import dev.sluice.sql.classify.LimitCheck;
import dev.sluice.sql.classify.LineageFinder;
import dev.sluice.sql.classify.NewRoutine;
import dev.sluice.sql.classify.PseudonymParameters;
import dev.sluice.sql.classify.Renames;
import dev.sluice.sql.classify.SqlClassifier;
import dev.sluice.sql.classify.SqlStatement;
import dev.sluice.sql.engine.Catalog;
import dev.sluice.sql.engine.CatalogMemory;
import dev.sluice.sql.engine.Database;
import dev.sluice.sql.engine.Guard;
import dev.sluice.sql.engine.Reads;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.engine.SqlEngine;
import dev.sluice.sql.model.ColumnId;
import dev.sluice.sql.model.DbConnection;
import dev.sluice.sql.model.DbEngine;
import dev.sluice.sql.model.Hidden;
import dev.sluice.sql.model.Lineage;
import dev.sluice.sql.model.Mentions;
import dev.sluice.sql.model.SqlOperation;
import dev.sluice.sql.model.Table;
import dev.sluice.sql.model.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the operator hides or marks in one database, applied to the statements of one call. */
final class Hiding {
  private final SqlEngine engine;
  private final Database database;
  private final String name;
  private final Call call;
  private final Lazy<List<TableLimit>> limits = new Lazy<>(this::findLimits);
  private final Lazy<List<Hidden>> keptBack = new Lazy<>(this::findKeptBack);
  private final Lazy<CatalogMemory> memory = new Lazy<>(this::recallCatalog);
  private final KnownTables tables = new KnownTables(this::describe, this::columnsOf);
  private final Map<SqlStatement, ColumnUse> accepted = new ConcurrentHashMap<>();
  private @Nullable HiddenNames names;

  Hiding(SqlEngine engine, Database database, String name, Call call) {
    this.engine = engine;
    this.database = database;
    this.name = name;
    this.call = call;
  }

  Hiding stoppedBy(Cancellation other) {
    var copy = new Hiding(engine, database.stoppedBy(other), name, call);
    copy.names = names;
    return copy;
  }

  /** Whether anything is hidden from this caller or marked for them. */
  boolean applies() {
    return !call.caller().isOperator() && !(keptBack.get().isEmpty() && limits.get().isEmpty());
  }

  /** Whether a statement that was accepted so far reads a marked column. */
  boolean readsMarked() {
    return accepted.values().stream().anyMatch(ColumnUse::readsMarked);
  }

  KnownTables tables() {
    return tables;
  }

  /** Whether the caller may read other sessions' statements, which may quote any value. */
  boolean showsStatements() {
    return names().isEmpty();
  }

  /** What is hidden from this caller, by the catalog as it is now. */
  HiddenNames names() {
    if (names == null) {
      names = applies() ? findHidden() : HiddenNames.NONE;
    }
    return names;
  }

  /** The name of a table or column that a change reached, unless it is hidden from this caller. */
  String shownName(String qualified) {
    List<String> parts = List.of(qualified.split("\\."));
    return IntStream.range(0, parts.size())
            .anyMatch(
                i ->
                    names().hides(parts.get(i))
                        || (i > 0 && names().hides(parts.get(i - 1), parts.get(i))))
        ? "(hidden)"
        : qualified;
  }

  boolean namesHidden(String sentence) {
    return Stream.of(sentence.split("[\\s,.]+")).anyMatch(names()::hides);
  }

  /** A function of the database's own may read any table, and an unknown driver's views may too. */
  Lineage lineage(SqlOperation.FindLineage find, SqlStatement query) {
    if (!database.connection().engine().has(Trait.KNOWN_CATALOG)) {
      return Lineage.unknown(find.target());
    }
    var asIfHiding =
        new ViewGuard(
            query.mentions(), true, database.connection().engine(), UnaryOperator.identity());
    try {
      return engine
              .read(database, session -> Reads.unsafeCall(session, asIfHiding, Set.of()))
              .isPresent()
          ? Lineage.unknown(find.target())
          : new LineageFinder(
                  find.connection(), query, memory.get().derivations(this::askCatalog), tables)
              .find(this::ids)
              .following(
                  find.target(),
                  renamed(
                      database.connection().keptBack(call.scope().list(DbConnection.class), true)));
    } catch (SluiceException failure) {
      if (failure.code() != ErrorCode.POLICY_DENIED && failure.code() != ErrorCode.QUERY_ERROR) {
        throw failure;
      }
      return Lineage.unknown(find.target());
    }
  }

  /**
   * A renamed table that a replaced entry covers gets an entry of its own, and so stays covered.
   */
  List<Hidden> identify(SqlOperation.Identify identify) {
    List<Table> catalog = askCatalog(Catalog::all);
    var entries = new ArrayList<>(identify.entries());
    renamed(identify.replaced())
        .forEach((old, now) -> entries.addAll(Renames.inOtherTables(old, now, catalog)));
    List<ColumnId> ids = ids(entries.stream().map(Hidden::table).distinct().toList());
    return entries.stream().map(entry -> entry.among(catalog, ids)).toList();
  }

  /**
   * Refuses statements that could show what is hidden, and gives the engine what it needs to judge
   * their functions.
   */
  Guard guard(List<SqlStatement> statements) {
    statements.forEach(this::use);
    if (writes()) {
      limits.get().forEach(limit -> statements.forEach(each -> LimitCheck.check(limit, each)));
    }
    return new ViewGuard(
        statements.size() == 1
            ? statements.getFirst().mentions()
            : Mentions.of(statements.stream().map(SqlStatement::mentions).toList()),
        applies(),
        database.connection().engine(),
        sink -> statements.size() == 1 ? shownTo(sink, statements.getFirst()) : sink);
  }

  /**
   * What a statement does with marked columns. It refuses one that could show them, or what is
   * hidden.
   */
  ColumnUse use(SqlStatement statement) {
    return accepted.computeIfAbsent(statement, this::check);
  }

  private ColumnUse check(SqlStatement statement) {
    ColumnUse use = new HidingCheck(names(), statement).check();
    if (applies()) {
      NewRoutine.in(statement).map(NewRoutine::name).ifPresent(this::requireUnused);
    }
    return use;
  }

  private void requireUnused(String routine) {
    if (database.connection().harmlessFunctions().stream().anyMatch(routine::equalsIgnoreCase)
        || !askCatalog(session -> session.ask("routines named", List.of(routine))).isEmpty()) {
      throw SluiceException.denied(
              "The operator hides or marks part of this database, and code that reads it may call "
                  + routine
                  + ".")
          .hint("Give the routine a new name, or ask the operator to run it.");
    }
  }

  /**
   * A sink that takes a statement's rows, and hands them on with pseudonyms in its marked columns.
   */
  RowSink shownTo(RowSink sink, SqlStatement statement) {
    ColumnUse use = use(statement);
    return use.returnsMarked() ? new MarkedRows(use, call.pseudonyms(), sink) : sink;
  }

  /**
   * The statements of a transaction are all judged by the catalog as it is now, so none may reach
   * anything protected after one that changes it, or use a routine that another creates.
   */
  void requireStableNames(List<SqlStatement> statements) {
    if (!applies()) {
      return;
    }
    if (statements.stream()
            .map(statement -> new HidingCheck(names(), statement))
            .dropWhile(HidingCheck::keepsNames)
            .skip(1)
            .anyMatch(HidingCheck::namesProtected)
        || statements.stream()
            .flatMap(statement -> NewRoutine.in(statement).stream())
            .anyMatch(routine -> statements.stream().anyMatch(routine::isUsedBy))) {
      throw SluiceException.denied(
              "The operator hides or marks part of this database, and Sluice cannot follow it through a change of the schema.")
          .hint("Send the change of the schema in a call of its own.");
    }
  }

  /** A pseudonym's value may come from a marked column of another connection. */
  void requireMarkedColumns(SqlStatement statement, List<JsonNode> params) {
    HiddenNames known = names().among(tables);
    PseudonymParameters.requireMarkedColumns(
        statement,
        params,
        call.pseudonyms(),
        new Lazy<>(new HidingCheck(known, statement)::follow));
  }

  private List<Hidden> findKeptBack() {
    return database
        .connection()
        .keptBack(call.scope().list(DbConnection.class), call.scope().showsPseudonyms());
  }

  private List<TableLimit> findLimits() {
    return call.scope().limitsOn(name).stream()
        .filter(limit -> !limit.exemptTools().contains(call.tool().name()))
        .map(limit -> writes() ? limit.forWriting() : limit)
        .toList();
  }

  private HiddenNames findHidden() {
    if (!database.connection().engine().has(Trait.KNOWN_CATALOG)) {
      throw SluiceException.denied(
          "Sluice cannot see into this database, so it cannot hold SQL to some of its tables.");
    }
    List<Hidden> entries = keptBack.get();
    HiddenNames found =
        (entries.isEmpty() ? HiddenNames.NONE : memory.get().hidden(entries, () -> spread(entries)))
            .among(tables);
    for (TableLimit limit : limits.get()) {
      found.limitTo(
          limit,
          engine.read(database, Catalog::all),
          engine.read(database, Catalog::otherDatabases));
    }
    return found;
  }

  private HiddenNames spread(List<Hidden> entries) {
    return HiddenNames.of(
        renamed(entries).values().stream().flatMap(List::stream).toList(),
        Renames.anyIsGone(entries, tables) ? askCatalog(Catalog::unlistedDatabases) : List.of(),
        database.connection().engine(),
        memory.get().derivations(this::askCatalog),
        tables);
  }

  private Map<Hidden, List<Hidden>> renamed(List<Hidden> entries) {
    List<String> tableIds =
        entries.stream()
            .flatMap(entry -> Stream.ofNullable(entry.layout()))
            .flatMap(layout -> Stream.ofNullable(layout.id()))
            .distinct()
            .toList();
    return memory
        .get()
        .renamed(
            entries,
            () -> Renames.follow(entries, tables, ids(tableIds), () -> askCatalog(Catalog::all)));
  }

  /** A server may refuse to say which it is, and then layouts have to serve. */
  private List<ColumnId> ids(List<String> namesOrIds) {
    try {
      return namesOrIds.isEmpty()
          ? List.of()
          : askCatalog(session -> Catalog.ids(session, namesOrIds));
    } catch (SluiceException failure) {
      failure.rethrowUnless(ErrorCode.QUERY_ERROR);
      return List.of();
    }
  }

  private CatalogMemory recallCatalog() {
    return engine.catalog(database);
  }

  private <T> T askCatalog(Function<Session, T> work) {
    return engine.read(database, work);
  }

  private List<KnownTables.Entry> describe(Set<String> folded) {
    return memory.get().tables(folded, this::askCatalog).stream()
        .map(entry -> new KnownTables.Entry(entry.schema(), entry.table()))
        .toList();
  }

  private List<String> columnsOf(String systemView) {
    return engine.read(database, session -> Catalog.columnsOf(session, systemView));
  }

  private boolean writes() {
    return call.tool().declaration().atMost() != Effect.READ;
  }

  private record ViewGuard(
      Mentions mentions, boolean hides, DbEngine engine, UnaryOperator<RowSink> shown)
      implements Guard {
    @Override
    public RowSink shownTo(RowSink sink) {
      return shown.apply(sink);
    }

    @Override
    public Mentions inspect(String view, String definition) {
      SqlStatement query = SqlStatement.split(definition, engine).getFirst();
      SqlClassifier.confine(query);
      Classification found = SqlClassifier.classify(query);
      if (found.effect() != Effect.READ) {
        throw SluiceException.denied(
                "Reading the view " + view + " is more than a read: " + found.reason() + ".")
            .hint("Query its tables instead.");
      }
      return query.mentions();
    }
  }
}
