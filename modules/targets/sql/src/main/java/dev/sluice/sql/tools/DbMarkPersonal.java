package dev.sluice.sql.tools;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.sluice.core.Effect;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.sql.model.DbConnection;
import dev.sluice.sql.model.Hidden;
import dev.sluice.sql.model.SqlOperation;
import dev.sluice.sql.model.Table;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Tool(
    about =
        "Mark columns as personal, so that agents see their values only as pseudonyms, or list the marked ones.",
    example = "--connection shop --columns customers.name,customers.address",
    atMost = Effect.WRITE,
    audience = Audience.OPERATOR,
    reachesTarget = true)
record DbMarkPersonal(
    @Arg(value = "Its name.", names = DbConnection.class) String connection,
    @Arg(
            value =
                "Columns to mark, each as table.column. Those that foreign keys tie to them are marked too.",
            commaSeparated = true)
        @Nullable List<String> columns,
    @Arg(value = "Marked columns to show again.", commaSeparated = true)
        @Nullable List<String> show)
    implements ToolInput {

  @Override
  public Plan plan(Scope scope) {
    var entries = new HiddenEntries(scope, connection, true);
    if (columns == null || columns.isEmpty()) {
      return show == null ? Plan.answer(entries.summary()) : entries.change(List.of(), show);
    }
    List<String> named = columns.stream().map(HiddenEntries::tableOf).distinct().toList();
    return Plan.prepare(
        new SqlOperation.ReadCatalog(entries.saved(), named),
        found -> {
          List<Hidden> given = HiddenEntries.columns(columns, named, found);
          return Plan.prepare(
              new SqlOperation.ReadCatalog(entries.saved(), List.of()),
              all -> mark(entries, withKeys(given, all), all));
        });
  }

  private Plan mark(HiddenEntries entries, List<Hidden> marked, List<Table> catalog) {
    List<String> tables = marked.stream().map(Hidden::table).distinct().toList();
    return Plan.prepare(
        new SqlOperation.FindTriggers(entries.saved(), tables, catalog),
        triggers -> entries.change(marked, requireNonNullElse(show, List.of()), triggers));
  }

  /** Both ends of a foreign key hold the same values. */
  private static List<Hidden> withKeys(List<Hidden> given, List<Table> tables) {
    Map<String, Table> byName =
        tables.stream().collect(toMap(Table::qualifiedName, table -> table, (first, _) -> first));
    var ties = new ArrayList<List<Hidden>>();
    for (Table table : tables) {
      for (Table.ForeignKey key : table.foreignKeys()) {
        Table parent = byName.get(key.table());
        for (int i = 0; parent != null && i < key.references().size(); i++) {
          ties.add(
              List.of(
                  Hidden.of(table, key.columns().get(i)),
                  Hidden.of(parent, key.references().get(i))));
        }
      }
    }
    var marked = new LinkedHashSet<>(given);
    for (int before = 0; before < marked.size(); ) {
      before = marked.size();
      ties.stream()
          .filter(tie -> tie.stream().anyMatch(marked::contains))
          .toList()
          .forEach(marked::addAll);
    }
    return List.copyOf(marked);
  }
}
