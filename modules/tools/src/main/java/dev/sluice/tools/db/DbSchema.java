package dev.sluice.tools.db;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.db.DbConnection;
import dev.sluice.core.db.SqlOperation;
import dev.sluice.core.db.Table;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Tool(
    about = "Describe a database's tables, columns and keys in one call.",
    example = "--connection shop --tables orders",
    audience = Audience.LISTED,
    reachesTarget = true)
record DbSchema(
    @Arg(value = "Its name.", names = DbConnection.class) String connection,
    @Arg("Part of a table or column name.") @Nullable String search,
    @Arg(value = "Only these tables.", commaSeparated = true) @Nullable List<String> tables)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    var read =
        new SqlOperation.ReadCatalog(
            scope.get(DbConnection.class, connection), requireNonNullElse(tables, List.of()));
    return Plan.run(
        read,
        found ->
            Json.object()
                .set(
                    "tables",
                    Json.array(found.stream().filter(this::matches).toList(), DbSchema::describe)));
  }

  private boolean matches(Table table) {
    String wanted = requireNonNullElse(search, "").toLowerCase(Locale.ROOT);
    return Stream.concat(
            Stream.of(table.qualifiedName()), table.columns().stream().map(Table.Field::name))
        .anyMatch(name -> name.toLowerCase(Locale.ROOT).contains(wanted));
  }

  private static ObjectNode describe(Table table) {
    ObjectNode description =
        Json.object().put("name", table.qualifiedName()).put("kind", table.kind());
    description.set(
        "columns",
        Json.strings(
            table.columns().stream()
                .map(
                    column ->
                        column.name()
                            + " "
                            + column.type()
                            + (column.nullable() ? "" : " not null"))
                .toList()));
    description.set("primaryKey", Json.strings(table.primaryKey()));
    return description.set(
        "foreignKeys",
        Json.strings(
            table.foreignKeys().stream()
                .map(
                    key ->
                        String.join(",", key.columns())
                            + " -> "
                            + key.table()
                            + "("
                            + String.join(",", key.references())
                            + ")")
                .toList()));
  }
}
