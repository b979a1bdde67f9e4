package dev.sluice.sql.classify;

import dev.sluice.sql.model.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** What the catalog says of tables, each asked for once in a call. */
public final class KnownTables {
  /** A table, and its schema even where its plain name finds it. */
  public record Entry(String schema, Table table) {}

  public static final KnownTables NONE = new KnownTables(_ -> List.of(), _ -> List.of());

  private final Function<Set<String>, List<Entry>> describe;
  private final Function<String, List<String>> columnsOfSystemView;
  private final Map<String, List<Entry>> byName = new HashMap<>();

  /**
   * {@code describe} takes folded names, and {@code columnsOfSystemView} a name as SQL spells it.
   */
  public KnownTables(
      Function<Set<String>, List<Entry>> describe,
      Function<String, List<String>> columnsOfSystemView) {
    this.describe = describe;
    this.columnsOfSystemView = columnsOfSystemView;
  }

  /** Asks for all of these folded names at once. Most may be no table's. */
  void load(Collection<String> names) {
    var missing = new HashSet<>(names);
    missing.removeAll(byName.keySet());
    if (!missing.isEmpty()) {
      List<Entry> found = describe.apply(missing);
      missing.forEach(name -> byName.put(name, List.of()));
      for (Entry entry : found) {
        var namesakes =
            new ArrayList<>(byName.getOrDefault(Token.fold(entry.table().name()), List.of()));
        namesakes.add(entry);
        byName.put(Token.fold(entry.table().name()), namesakes);
      }
    }
  }

  /** The tables of these names, in their order. */
  public List<Table> among(List<String> names) {
    load(names.stream().map(Token::fold).toList());
    return names.stream().flatMap(name -> named(name).stream()).map(Entry::table).toList();
  }

  /** The tables of this name, in any schema and any case. */
  List<Entry> named(String name) {
    load(List.of(Token.fold(name)));
    return byName.getOrDefault(Token.fold(name), List.of());
  }

  List<String> columnsOfSystemView(String sqlName) {
    return columnsOfSystemView.apply(sqlName);
  }
}
