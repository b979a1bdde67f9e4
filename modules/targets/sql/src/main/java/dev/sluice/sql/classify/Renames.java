package dev.sluice.sql.classify;

import dev.sluice.core.Lazy;
import dev.sluice.sql.model.ColumnId;
import dev.sluice.sql.model.Hidden;
import dev.sluice.sql.model.Layout;
import dev.sluice.sql.model.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Finds what the operator hid under the names that it may have now. The catalog's ids tell where it
 * has them. Otherwise tables are compared with the layout at the time, and what is in doubt is
 * hidden.
 */
public final class Renames {
  private final KnownTables known;
  private final List<ColumnId> ids;
  private final Lazy<List<Table>> allTables;

  private Renames(KnownTables known, List<ColumnId> ids, Supplier<List<Table>> allTables) {
    this.known = known;
    this.ids = ids;
    this.allTables = new Lazy<>(allTables);
  }

  /** Whether a table is no longer where it was when it was hidden. */
  public static boolean anyIsGone(List<Hidden> entries, KnownTables known) {
    return entries.stream()
        .anyMatch(
            entry ->
                entry.layout() != null
                    && known.among(List.of(entry.table())).stream()
                        .noneMatch(entry.layout()::isInPlace));
  }

  /** For each entry, itself and what it may have been renamed to. */
  public static Map<Hidden, List<Hidden>> follow(
      List<Hidden> entries,
      KnownTables known,
      List<ColumnId> ids,
      Supplier<List<Table>> allTables) {
    known.load(entries.stream().map(entry -> Token.fold(entry.table())).toList());
    var renames = new Renames(known, ids, allTables);
    var found = new LinkedHashMap<Hidden, List<Hidden>>();
    entries.forEach(entry -> found.put(entry, renames.follow(entry)));
    return found;
  }

  /** Entries for those of an entry's present names that are in another table than its own. */
  public static List<Hidden> inOtherTables(Hidden entry, List<Hidden> names, List<Table> catalog) {
    return catalog.stream()
        .filter(table -> !table.name().equalsIgnoreCase(entry.table()))
        .flatMap(
            table ->
                names.stream()
                    .filter(name -> name.table().equals(table.name()))
                    .map(name -> Hidden.of(table, name.column()))
                    .filter(
                        found ->
                            found.column() == null
                                || names(table).contains(Token.fold(found.column()))))
        .toList();
  }

  private List<Hidden> follow(Hidden entry) {
    var found = new ArrayList<>(List.of(entry));
    List<Table> namesakes = known.among(List.of(entry.table()));
    Layout layout = entry.layout();
    String column = entry.column();
    if (layout == null) {
      if (column != null
          && !namesakes.isEmpty()
          && namesakes.stream().noneMatch(table -> names(table).contains(Token.fold(column)))) {
        found.add(new Hidden(entry.table(), null, null));
      }
      return found;
    }
    List<ColumnId> same = ids.stream().filter(id -> id.tableId().equals(layout.id())).toList();
    // Asking for the tables by name has the catalog's version cover their columns.
    List<Table> successors =
        same.isEmpty()
            ? known.among(likeliest(layout, namesakes).map(Table::name).toList()).stream()
                .filter(table -> layout.closeness(table.columnNames()) > 0)
                .toList()
            : known.among(List.of(same.getFirst().table())).stream()
                .filter(same.getFirst()::isIn)
                .toList();
    successors.forEach(table -> found.add(entry.renamed(table.name(), column)));
    if (column == null) {
      return found;
    }
    List<String> before = fold(layout.columns());
    List<Table> copies =
        namesakes.stream()
            .filter(
                table ->
                    Objects.equals(table.schema(), layout.schema())
                        || isAlike(names(table), before))
            .toList();
    for (Table table : Stream.concat(successors.stream(), copies.stream()).distinct().toList()) {
      same.stream()
          .filter(id -> id.isIn(table) && Objects.equals(id.number(), entry.columnNumber()))
          .findFirst()
          .map(id -> List.of(id.column()))
          .orElseGet(() -> suspects(Token.fold(column), layout, names(table)))
          .forEach(name -> found.add(entry.renamed(table.name(), name)));
    }
    return found;
  }

  /**
   * The tables that have come to resemble a layout. Whatever has its name may be new, so it rules
   * out only worse matches, as an exact match does.
   */
  private Stream<Table> likeliest(Layout layout, List<Table> namesakes) {
    List<Table> candidates =
        allTables.get().stream()
            .filter(table -> layout.isOfKind(table) && layout.mayBe(table))
            .toList();
    int least =
        Stream.concat(
                namesakes.stream().filter(layout::isInPlace),
                candidates.stream()
                    .filter(table -> !table.isView() && layout.isKeptBy(table.columnNames())))
            .mapToInt(table -> layout.closeness(table.columnNames()))
            .max()
            .orElse(0);
    return candidates.stream().filter(table -> layout.closeness(table.columnNames()) >= least);
  }

  /** Unless columns were only added at the end, any new name may be the hidden column's. */
  private static List<String> suspects(String hidden, Layout layout, List<String> now) {
    if (layout.isKeptBy(now)) {
      return List.of();
    }
    List<String> before = fold(layout.columns());
    var suspects = new ArrayList<>(now);
    suspects.removeAll(before);
    if (now.size() == before.size() && before.contains(hidden)) {
      // It may have taken the name of another column.
      suspects.add(now.get(before.indexOf(hidden)));
    }
    return suspects;
  }

  /** Whether a table of the same name in another schema is a copy, but for one column. */
  private static boolean isAlike(List<String> now, List<String> before) {
    return before.stream().filter(name -> !now.contains(name)).count() <= 1;
  }

  private static List<String> names(Table table) {
    return fold(table.columnNames());
  }

  private static List<String> fold(List<String> names) {
    return names.stream().map(Token::fold).toList();
  }
}
