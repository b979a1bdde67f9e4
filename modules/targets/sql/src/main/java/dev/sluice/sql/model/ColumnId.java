package dev.sluice.sql.model;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A column's present names, and the catalog's ids that outlast them.
 *
 * @param schema null where the plain name finds the table
 * @param tableId no other table has it, in this database or in a restored copy
 */
public record ColumnId(
    @Nullable String schema, String table, String column, String tableId, int number) {

  public static Optional<String> ofTable(Table table, List<ColumnId> ids) {
    return ids.stream().filter(id -> id.isIn(table)).findFirst().map(ColumnId::tableId);
  }

  public boolean isIn(Table other) {
    return table.equals(other.name()) && Objects.equals(schema, other.schema());
  }
}
