package dev.sluice.core.db;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table or view as the catalog describes it. Names are exact and unquoted.
 *
 * @param schema null where the plain name finds it
 */
public record Table(
    @Nullable String schema,
    String name,
    String kind,
    List<Field> columns,
    List<String> primaryKey,
    List<ForeignKey> foreignKeys) {

  public record Field(String name, String type, boolean nullable) {}

  /** {@code table} is the referenced table's {@link #qualifiedName}. */
  public record ForeignKey(List<String> columns, String table, List<String> references) {}

  public String qualifiedName() {
    return schema == null ? name : schema + "." + name;
  }
}
