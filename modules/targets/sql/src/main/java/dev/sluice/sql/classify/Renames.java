package dev.sluice.sql.classify;

import dev.sluice.core.Lazy;
import dev.sluice.sql.model.Hidden;
import dev.sluice.sql.model.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Finds what the operator hid under the names that it may have now. No catalog says what was
 * renamed, so each table is compared with its layout at the time, and what is in doubt is hidden.
 */
public final class Renames {
  private Renames() {}

  /** Whether a table is no longer where it was when it was hidden. */
  public static boolean anyIsGone(List<Hidden> entries, KnownTables known) {
    return entries.stream().anyMatch(entry -> isGone(entry, known.among(List.of(entry.table()))));
  }

  /** The entries, and more for what may have been renamed. */
  public static List<Hidden> follow(
      List<Hidden> entries, KnownTables known, Supplier<List<Table>> allTables) {
    List<Table> named = known.among(entries.stream().map(Hidden::table).distinct().toList());
    var everyTable = new Lazy<>(allTables);
    var found = new ArrayList<>(entries);
    for (Hidden entry : entries) {
      List<Table> tables =
          named.stream().filter(table -> table.name().equalsIgnoreCase(entry.table())).toList();
      Hidden.Layout layout = entry.layout();
      String column = entry.column();
      if (layout == null) {
        if (column != null
            && !tables.isEmpty()
            && tables.stream().noneMatch(table -> names(table).contains(Token.fold(column)))) {
          found.add(new Hidden(entry.table(), null, null));
        }
        continue;
      }
      List<String> before = fold(layout.columns());
      if (isGone(entry, tables)) {
        tables =
            everyTable.get().stream().filter(table -> resembles(names(table), before)).toList();
        for (Table table : tables) {
          found.add(entry.renamed(table.name(), column));
          if (column != null) {
            suspects(Token.fold(column), before, names(table))
                .forEach(suspect -> found.add(entry.renamed(table.name(), suspect)));
          }
        }
      } else if (column != null) {
        for (Table table : tables) {
          if (Objects.equals(table.schema(), layout.schema()) || isAlike(names(table), before)) {
            suspects(Token.fold(column), before, names(table))
                .forEach(suspect -> found.add(entry.renamed(table.name(), suspect)));
          }
        }
      }
    }
    return found;
  }

  private static boolean isGone(Hidden entry, List<Table> sameName) {
    Hidden.Layout layout = entry.layout();
    return layout != null
        && sameName.stream().noneMatch(table -> Objects.equals(table.schema(), layout.schema()));
  }

  /** Unless columns were only added at the end, any new name may be the hidden column's. */
  private static List<String> suspects(String hidden, List<String> before, List<String> now) {
    if (startsWith(now, before)) {
      return List.of();
    }
    var suspects = new ArrayList<>(now);
    suspects.removeAll(before);
    if (now.size() == before.size() && before.contains(hidden)) {
      // It may have taken the name of another column.
      suspects.add(now.get(before.indexOf(hidden)));
    }
    return suspects;
  }

  /** Whether a table may be one that is gone, whose columns may have changed since as well. */
  private static boolean resembles(List<String> now, List<String> before) {
    long shared = before.stream().filter(now::contains).count();
    return shared == before.size() || shared * 2 > Math.max(before.size(), now.size() - shared);
  }

  /** Whether a table of the same name in another schema is a copy, but for one column. */
  private static boolean isAlike(List<String> now, List<String> before) {
    return before.stream().filter(name -> !now.contains(name)).count() <= 1;
  }

  private static boolean startsWith(List<String> now, List<String> before) {
    return now.size() >= before.size() && now.subList(0, before.size()).equals(before);
  }

  private static List<String> names(Table table) {
    return fold(table.columnNames());
  }

  private static List<String> fold(List<String> names) {
    return names.stream().map(Token::fold).toList();
  }
}
