package dev.sluice.sql.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A table, or one column of it, whose values are kept from agents.
 *
 * @param table its plain name, which stands for that name in every schema
 * @param layout the table when this was hidden, by which a rename is noticed. Older entries have
 *     none.
 * @param personal whether the column is only marked, so that agents can use it and see pseudonyms
 * @param columnNumber the catalog's id of the column within its table, if it has one
 */
public record Hidden(
    String table,
    @Nullable String column,
    @Nullable Layout layout,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean personal,
    @Nullable Integer columnNumber) {
  public Hidden(String table, @Nullable String column, @Nullable Layout layout) {
    this(table, column, layout, false, null);
  }

  public static Hidden of(Table table, @Nullable String column) {
    return new Hidden(table.name(), column, Layout.of(table));
  }

  /** The same, with what tells its table and column from the others after a rename. */
  public Hidden among(List<Table> catalog, List<ColumnId> ids) {
    if (layout == null) {
      return this;
    }
    List<ColumnId> own =
        ids.stream()
            .filter(id -> id.table().equals(table) && Objects.equals(id.schema(), layout.schema()))
            .filter(id -> column == null || id.column().equals(column))
            .toList();
    return new Hidden(
        table,
        column,
        layout.among(table, own.isEmpty() ? null : own.getFirst().tableId(), catalog),
        personal,
        own.isEmpty() || column == null ? null : own.getFirst().number());
  }

  public Hidden marked() {
    return new Hidden(table, column, layout, true, columnNumber);
  }

  /** The same protection for a name that it may have now. */
  public Hidden renamed(String newTable, @Nullable String newColumn) {
    return new Hidden(newTable, newColumn, null, personal, null);
  }

  @Override
  public String toString() {
    return column == null ? table : table + "." + column;
  }
}
