package dev.sluice.sql.classify;

import dev.sluice.core.SluiceException;
import dev.sluice.core.plan.TableLimit;
import dev.sluice.sql.model.DbEngine;
import dev.sluice.sql.model.Derivation;
import dev.sluice.sql.model.Hidden;
import dev.sluice.sql.model.Table;
import dev.sluice.sql.model.Trait;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The tables and columns that are hidden from a caller and the columns that are marked as personal,
 * with all that would show them. Names are compared without case.
 */
public final class HiddenNames {
  public static final HiddenNames NONE = new HiddenNames(KnownTables.NONE);

  static final List<String> ROW_IDS = List.of("rowid", "oid", "_rowid_", "_rowid");

  private final KnownTables known;
  private final Set<String> tables = new HashSet<>();
  private final Set<String> databases = new HashSet<>();
  private final Map<String, Set<String>> columns = new HashMap<>();
  private final Map<String, Set<String>> marked = new HashMap<>();

  private boolean hidesNames;
  private boolean limited;

  private HiddenNames(KnownTables known) {
    this.known = known;
  }

  /** A copy, which asks {@code other} about tables. */
  public HiddenNames among(KnownTables other) {
    var copy = new HiddenNames(other);
    copy.tables.addAll(tables);
    copy.databases.addAll(databases);
    columns.forEach((table, names) -> in(copy.columns, table).addAll(names));
    marked.forEach((table, names) -> in(copy.marked, table).addAll(names));
    copy.hidesNames = hidesNames;
    copy.limited = limited;
    return copy;
  }

  /** {@code databases} are those to which a protected table may have been moved. */
  public static HiddenNames of(
      List<Hidden> entries,
      List<String> databases,
      DbEngine engine,
      List<Derivation> derivations,
      KnownTables known) {
    var names = new HiddenNames(known);
    databases.forEach(name -> names.databases.add(Token.fold(name)));
    for (Hidden entry : entries) {
      String column = entry.column();
      names.hidesNames |= !entry.personal();
      var _ =
          column == null
              ? names.tables.add(Token.fold(entry.table()))
              : in(entry.personal() ? names.marked : names.columns, entry.table())
                  .add(Token.fold(column));
    }
    names.spread(
        derivations,
        derivation ->
            derivation instanceof Derivation.Kin(var parent, var child)
                && (names.share(parent, child) || names.share(child, parent)));
    List<String> restricted =
        Stream.concat(names.columns.keySet().stream(), names.marked.keySet().stream())
            .distinct()
            .toList();
    known.load(restricted);
    restricted.forEach(
        name -> known.named(name).forEach(entry -> names.learn(entry.table(), engine)));
    names.spread(
        derivations,
        derivation ->
            derivation instanceof Derivation.View view
                && !names.hides(view.name())
                && names.follow(view, engine));
    return names;
  }

  /**
   * Also hides all that a limit leaves out. That does not spread to views or partitions, since the
   * limit names each one that it allows.
   *
   * @param otherDatabases those that SQL can name, and whose tables the catalog does not list
   */
  public void limitTo(TableLimit limit, List<Table> catalog, List<String> otherDatabases) {
    limited = true;
    otherDatabases.forEach(name -> tables.add(Token.fold(name)));
    for (Table table : catalog) {
      if (!limit.shows(table.qualifiedName())) {
        tables.add(Token.fold(table.name()));
        continue;
      }
      for (String column : table.columnNames()) {
        if (!limit.shows(table.qualifiedName(), column)) {
          in(columns, table.name()).add(Token.fold(column));
        }
      }
    }
  }

  public boolean isEmpty() {
    return !limited && tables.isEmpty() && columns.isEmpty() && marked.isEmpty();
  }

  /** Whether the operator hides anything whole, name and all. */
  boolean hidesNames() {
    return hidesNames || limited;
  }

  boolean isLimited() {
    return limited;
  }

  boolean mayHaveMovedTo(String database) {
    return databases.contains(database);
  }

  KnownTables tables() {
    return known;
  }

  public boolean marks(String table, String column) {
    return markedColumns(table).contains(Token.fold(column));
  }

  public boolean hides(String table) {
    return tables.contains(Token.fold(table));
  }

  public boolean hides(String table, String column) {
    return hides(table) || hiddenColumns(table).contains(Token.fold(column));
  }

  /** Whether it hides the table or any column of it. */
  public boolean hidesAnyOf(String table) {
    return hides(table) || !ROW_IDS.containsAll(hiddenColumns(table));
  }

  /** Whether it hides the table, or hides or marks any column of it. */
  public boolean touches(String table) {
    return hides(table)
        || columns.containsKey(Token.fold(table))
        || marked.containsKey(Token.fold(table));
  }

  /** The catalog as an agent may see it. */
  public List<Table> filter(List<Table> catalog) {
    return isEmpty()
        ? catalog
        : catalog.stream().filter(table -> !hides(table.name())).map(this::filter).toList();
  }

  Set<String> hiddenColumns(String table) {
    return columns.getOrDefault(Token.fold(table), Set.of());
  }

  Set<String> markedColumns(String table) {
    return marked.getOrDefault(Token.fold(table), Set.of());
  }

  private void spread(List<Derivation> derivations, Predicate<Derivation> hidesMore) {
    boolean grew = true;
    while (grew) {
      grew = false;
      for (Derivation derivation : derivations) {
        grew |= hidesMore.test(derivation);
      }
    }
  }

  private boolean share(String from, String to) {
    return (hides(from) && tables.add(Token.fold(to)))
        || (!hiddenColumns(from).isEmpty() && in(columns, to).addAll(hiddenColumns(from)))
        || (!markedColumns(from).isEmpty() && in(marked, to).addAll(markedColumns(from)));
  }

  private static Set<String> in(Map<String, Set<String>> byTable, String table) {
    return byTable.computeIfAbsent(Token.fold(table), _ -> new HashSet<>());
  }

  /**
   * A column that is computed from a protected one shows it, and so does another name for a
   * protected key.
   */
  private void learn(Table table, DbEngine engine) {
    for (Map<String, Set<String>> byTable : List.of(columns, marked)) {
      Set<String> names = byTable.get(Token.fold(table.name()));
      // A formula may use a computed column that comes after it.
      for (int before = -1; names != null && before < names.size(); ) {
        before = names.size();
        for (Table.Field field : table.columns()) {
          String formula = field.defaultValue();
          if (field.generated() == Table.Generated.COMPUTED
              && (formula == null || mentions(formula, names))) {
            names.add(Token.fold(field.name()));
          }
        }
      }
    }
    if (engine.has(Trait.KEY_ALIASES)
        && table.primaryKey().stream()
            .anyMatch(key -> hides(table.name(), key) || marks(table.name(), key))) {
      in(columns, table.name()).addAll(ROW_IDS);
    }
  }

  /**
   * Marks the columns in which a view passes marked ones on, or hides it if it may show more. It
   * tells whether that is new.
   */
  private boolean follow(Derivation.View view, DbEngine engine) {
    try {
      boolean grew = false;
      for (SqlStatement definition : SqlStatement.split(view.definition(), engine)) {
        Relation result = new HidingCheck(this, definition).checkView().result();
        grew |= result.isProtected() && mark(view.name(), result);
      }
      return grew;
    } catch (SluiceException refused) {
      return tables.add(Token.fold(view.name()));
    }
  }

  /** A view may rename its query's columns, so they are matched by position. */
  private boolean mark(String view, Relation result) {
    List<List<String>> layouts =
        known.named(view).stream().map(entry -> entry.table().columnNames()).toList();
    if (!result.ordered()
        || layouts.isEmpty()
        || layouts.stream().anyMatch(names -> names.size() != result.columns().size())) {
      return tables.add(Token.fold(view));
    }
    return in(marked, view)
        .addAll(
            IntStream.range(0, result.columns().size())
                .filter(i -> result.columns().get(i).isMarked())
                .boxed()
                .flatMap(i -> layouts.stream().map(names -> Token.fold(names.get(i))))
                .toList());
  }

  private Table filter(Table table) {
    Set<String> hidden = hiddenColumns(table.name());
    Predicate<String> shown = column -> !hidden.contains(Token.fold(column));
    return new Table(
        table.schema(),
        table.name(),
        table.kind(),
        table.columns().stream().filter(field -> shown.test(field.name())).toList(),
        table.primaryKey().stream().allMatch(shown) ? table.primaryKey() : List.of(),
        table.foreignKeys().stream()
            .filter(
                key -> {
                  String other = key.table().substring(key.table().lastIndexOf('.') + 1);
                  return key.columns().stream().allMatch(shown)
                      && !hides(other)
                      && key.references().stream()
                          .map(Token::fold)
                          .noneMatch(hiddenColumns(other)::contains);
                })
            .toList(),
        table.indexes().stream().filter(index -> !mentions(index.on(), hidden)).toList(),
        table.checks().stream().filter(check -> !mentions(check, hidden)).toList(),
        table.comment(),
        table.rowEstimate());
  }

  private static boolean mentions(String expression, Set<String> names) {
    String folded = Token.fold(expression);
    return names.stream()
        .anyMatch(
            name ->
                Pattern.compile("(?<!\\w)" + Pattern.quote(name) + "(?!\\w)")
                    .matcher(folded)
                    .find());
  }
}
