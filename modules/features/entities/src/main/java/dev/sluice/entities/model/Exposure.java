package dev.sluice.entities.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.Stored;
import dev.sluice.core.saved.Visibility;
import dev.sluice.sql.model.DbConnection;
import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the operator has exposed of the database connection that has this item's name.
 *
 * @param connectionCreatedAt tells that connection from a later one of the same name
 * @param tables each table's exposed columns. One that is added or renamed later is not among them.
 * @param hiddenColumns {@code table.column}, or {@code column} for every table
 */
@Stored(
    id = "exposure",
    label = "exposure",
    visibility = Visibility.WORKSPACE,
    export = Stored.Export.NEVER)
public record Exposure(
    Instant connectionCreatedAt,
    SortedMap<String, List<String>> tables,
    List<String> hiddenColumns,
    boolean allowWrite,
    boolean allowDelete,
    boolean allowCall,
    SortedMap<String, EntityMethod> methods) {
  /** A connection's exposure, which is of nothing until the operator says otherwise. */
  public static Exposure of(Saved<DbConnection> connection, Scope scope) {
    Instant created = connection.createdAt();
    return scope
        .find(Exposure.class, connection.name())
        .map(Saved::value)
        .filter(exposure -> exposure.connectionCreatedAt.equals(created))
        .orElse(
            new Exposure(
                created, new TreeMap<>(), List.of(), false, false, false, new TreeMap<>()));
  }

  public boolean isEmpty() {
    return tables.isEmpty() && methods.isEmpty();
  }

  /** This exposure with the method of that name replaced or, for null, removed. */
  public Exposure withMethod(String name, @Nullable EntityMethod method) {
    var changed = new TreeMap<>(methods);
    changed.compute(name, (_, _) -> method);
    return new Exposure(
        connectionCreatedAt, tables, hiddenColumns, allowWrite, allowDelete, allowCall, changed);
  }

  public ObjectNode describe(String connection) {
    ObjectNode description = Json.object().put("connection", connection);
    description.set("tables", Json.strings(tables.keySet()));
    description.set("hiddenColumns", Json.strings(hiddenColumns));
    return description
        .put("allowWrite", allowWrite)
        .put("allowDelete", allowDelete)
        .put("allowCall", allowCall)
        .set("methods", Json.strings(methods.keySet()));
  }
}
