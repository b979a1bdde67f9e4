package dev.sluice.entities.tools;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.Effect;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.token.Grants;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.entities.model.Exposure;
import dev.sluice.entities.model.NameMatcher;
import dev.sluice.sql.model.DbConnection;
import dev.sluice.sql.model.SqlOperation;
import dev.sluice.sql.model.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

@Tool(
    about =
        "Choose the tables and columns that the entity tools and the entity wire reach, and switch on writing, deleting and calling. What is left out keeps its value.",
    example =
        "--connection shop --tables customers,orders --hidden-columns customers.email --allow-write",
    atMost = Effect.WRITE,
    audience = Audience.OPERATOR)
record EntityExpose(
    @Arg(value = "The database connection.", names = DbConnection.class) String connection,
    @Arg(
            value =
                "All the tables to expose, with the columns that they have now; * for every table, [] for none.",
            commaSeparated = true)
        @Nullable List<String> tables,
    @Arg(
            value = "All the columns to hide: table.column, or column for every table.",
            commaSeparated = true)
        @Nullable List<String> hiddenColumns,
    @Arg("Allow creating and updating.") @Nullable Boolean allowWrite,
    @Arg("Allow deleting.") @Nullable Boolean allowDelete,
    @Arg("Allow calling methods.") @Nullable Boolean allowCall)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    Saved<DbConnection> target = scope.get(DbConnection.class, connection);
    Exposure before = Exposure.of(target, scope);
    // The operator can switch things off and withdraw tables even while the database is down.
    if (hiddenColumns == null && (tables == null || tables.isEmpty())) {
      return save(scope, before, tables == null ? before.tables() : new TreeMap<>());
    }
    return Plan.prepare(
        new SqlOperation.ReadCatalog(target, List.of()),
        catalog -> save(scope, before, choose(catalog, before)));
  }

  private SortedMap<String, List<String>> choose(List<Table> catalog, Exposure before) {
    var byName = new TreeMap<String, Table>();
    catalog.forEach(table -> byName.put(table.qualifiedName(), table));
    requireNonNullElse(hiddenColumns, List.<String>of())
        .forEach(hidden -> requireColumn(catalog, hidden));
    Collection<String> wanted =
        tables == null
            ? before.tables().keySet().stream().filter(byName::containsKey).toList()
            : tables.contains(Grants.EVERY) ? byName.keySet() : tables;
    var chosen = new TreeMap<String, List<String>>();
    for (String written : wanted) {
      String name =
          NameMatcher.find(byName.keySet(), written)
              .or(
                  () ->
                      NameMatcher.find(
                          byName.keySet(), written.replaceFirst("(?i)^(public|main)\\.", "")))
              .orElseThrow(
                  () ->
                      SluiceException.unknown(
                          ErrorCode.NOT_FOUND, "table", written, byName.keySet()));
      chosen.put(
          name,
          visibleColumns(
              requireNonNull(byName.get(name)),
              requireNonNullElse(hiddenColumns, before.hiddenColumns())));
    }
    return chosen;
  }

  private static List<String> visibleColumns(Table table, List<String> hidden) {
    List<String> visible =
        table.columns().stream()
            .map(Table.Field::name)
            .filter(column -> hidden.stream().noneMatch(pattern -> names(pattern, table, column)))
            .toList();
    if (visible.isEmpty() || !visible.containsAll(table.primaryKey())) {
      throw SluiceException.badParams(
              "The key of '"
                  + table.qualifiedName()
                  + "' cannot be hidden, nor all of its columns.")
          .hint("Expose a view without that column.");
    }
    return visible;
  }

  /** A misspelt name would leave the real column in view. */
  private static void requireColumn(List<Table> catalog, String hidden) {
    if (catalog.stream()
        .noneMatch(
            table ->
                table.columns().stream().anyMatch(column -> names(hidden, table, column.name())))) {
      var names = new ArrayList<String>();
      for (Table table : catalog) {
        table.columns().forEach(column -> names.add(table.qualifiedName() + "." + column.name()));
      }
      throw SluiceException.unknown(ErrorCode.NOT_FOUND, "column", hidden, names);
    }
  }

  private static boolean names(String hidden, Table table, String column) {
    return hidden.equalsIgnoreCase(column)
        || hidden.equalsIgnoreCase(table.qualifiedName() + "." + column);
  }

  private Plan save(Scope scope, Exposure before, SortedMap<String, List<String>> chosen) {
    var after =
        new Exposure(
            before.connectionCreatedAt(),
            chosen,
            requireNonNullElse(hiddenColumns, before.hiddenColumns()),
            requireNonNullElse(allowWrite, before.allowWrite()),
            requireNonNullElse(allowDelete, before.allowDelete()),
            requireNonNullElse(allowCall, before.allowCall()),
            before.methods());
    return Plan.change(after.describe(connection), scope.put(connection, after));
  }
}
