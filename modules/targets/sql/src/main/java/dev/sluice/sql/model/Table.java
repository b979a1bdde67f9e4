package dev.sluice.sql.model;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.sluice.core.Labelled;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table or view as the catalog describes it. Names are exact and unquoted.
 *
 * @param schema null where the plain name finds it
 * @param kind {@code table}, {@code view}, {@code materialized view}, {@code foreign table} or
 *     {@code partition}
 */
public record Table(
    @Nullable String schema,
    String name,
    String kind,
    List<Field> columns,
    List<String> primaryKey,
    List<ForeignKey> foreignKeys,
    List<Index> indexes,
    List<String> checks,
    @Nullable String comment,
    @Nullable Long rowEstimate) {

  /**
   * A column. {@code values} are the labels of an enum type that {@code type} does not spell out.
   */
  public record Field(
      String name,
      String type,
      boolean nullable,
      @Nullable String defaultValue,
      Generated generated,
      List<String> values,
      @Nullable String comment) {}

  /** Whether the database makes a column's values. */
  public enum Generated implements Labelled {
    NO,
    /** It is numbered on insert. */
    IDENTITY,
    /** It follows from other columns, and cannot be set. */
    COMPUTED
  }

  /**
   * {@code table} is the referenced table's {@link #qualifiedName}. A {@code flaw} says that some
   * rows may not obey it.
   */
  public record ForeignKey(
      List<String> columns, String table, List<String> references, @Nullable String flaw) {
    /** {@code comma} is what stands between the names of columns. */
    public String describe(String comma) {
      String to = table + "(" + String.join(comma, references) + ")";
      return String.join(comma, columns) + " -> " + to + marked(flaw);
    }
  }

  /** What follows the description of a key or an index that may have a flaw. */
  public static String marked(@Nullable String flaw) {
    return flaw == null ? "" : " " + flaw;
  }

  /**
   * An index other than the primary key's; {@code on} is its columns or expressions, in brackets. A
   * {@code flaw} says why no query uses it.
   */
  public record Index(String name, boolean unique, String on, @Nullable String flaw) {}

  @JsonIgnore
  public boolean isView() {
    return kind.equals("view");
  }

  public List<String> columnNames() {
    return columns.stream().map(Field::name).toList();
  }

  public String qualifiedName() {
    return schema == null ? name : schema + "." + name;
  }
}
