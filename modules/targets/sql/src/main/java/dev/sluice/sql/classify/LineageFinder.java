package dev.sluice.sql.classify;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.sluice.core.SluiceException;
import dev.sluice.core.saved.Saved;
import dev.sluice.sql.model.ColumnId;
import dev.sluice.sql.model.DbConnection;
import dev.sluice.sql.model.Derivation;
import dev.sluice.sql.model.Hidden;
import dev.sluice.sql.model.Lineage;
import dev.sluice.sql.model.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Finds the tables and columns that a query reads, by the rules that hiding goes by. */
public final class LineageFinder {
  private static final int MAX_TABLES = 100;

  /** No table or column has this name, so hiding it refuses only what may read any. */
  private static final String NO_SUCH_NAME = "\0";

  private final Saved<DbConnection> connection;
  private final SqlStatement query;
  private final KnownTables known;
  private final Set<String> names;
  private final List<Derivation> used = new ArrayList<>();

  public LineageFinder(
      Saved<DbConnection> connection,
      SqlStatement query,
      List<Derivation> derivations,
      KnownTables known) {
    this.known = known;
    this.connection = connection;
    this.query = query;
    names = new HashSet<>(HidingCheck.namesIn(query));
    var unused = new ArrayList<>(derivations);
    boolean grew = true;
    while (grew) {
      grew = unused.removeIf(this::follow);
    }
  }

  /** {@code ids} takes the names of tables. */
  public Lineage find(Function<List<String>, List<ColumnId>> ids) {
    known.load(names);
    List<Table> tables =
        names.stream()
            .flatMap(name -> known.named(name).stream())
            .map(KnownTables.Entry::table)
            .toList();
    if (tables.size() > MAX_TABLES || isRefused(new Hidden(NO_SUCH_NAME, null, null))) {
      return Lineage.unknown(connection.name());
    }
    Map<String, List<Table>> byName =
        tables.stream()
            .collect(groupingBy(table -> Token.fold(table.name()), TreeMap::new, toList()));
    var unread = new ArrayList<Hidden>();
    byName.forEach(
        (name, namesakes) -> {
          if (namesakes.stream().noneMatch(this::readsUnderOtherName)
              && !isRefused(new Hidden(name, NO_SUCH_NAME, null))) {
            namesakes.stream()
                .flatMap(table -> table.columnNames().stream())
                .filter(column -> !names.contains(Token.fold(column)))
                .forEach(column -> unread.add(new Hidden(name, column, null)));
          }
        });
    return Lineage.of(
            connection.name(), tables, ids.apply(tables.stream().map(Table::name).toList()))
        .without(connection.name(), unread);
  }

  /** Takes in what a view or partition leads to, if the query reaches it. */
  private boolean follow(Derivation derivation) {
    switch (derivation) {
      case Derivation.View(var name, var definition) when names.contains(Token.fold(name)) -> {
        try {
          SqlStatement.split(definition, query.engine())
              .forEach(part -> names.addAll(HidingCheck.namesIn(part)));
        } catch (SluiceException unreadable) {
          // Any hiding refuses such a view, which makes the lineage unknown.
        }
      }
      case Derivation.Kin(var parent, var child)
          when names.contains(Token.fold(parent)) || names.contains(Token.fold(child)) ->
          names.addAll(List.of(Token.fold(parent), Token.fold(child)));
      default -> {
        return false;
      }
    }
    return used.add(derivation);
  }

  /** A computed column shows other columns, and a row id shows the key. */
  private boolean readsUnderOtherName(Table table) {
    return HiddenNames.ROW_IDS.stream().anyMatch(names::contains)
        || table.columns().stream()
            .anyMatch(
                field ->
                    field.generated() == Table.Generated.COMPUTED
                        && names.contains(Token.fold(field.name())));
  }

  private boolean isRefused(Hidden hidden) {
    try {
      return new HidingCheck(
              HiddenNames.of(List.of(hidden), List.of(), query.engine(), used, known), query)
          .check()
          .readsMarked();
    } catch (SluiceException refused) {
      return true;
    }
  }
}
