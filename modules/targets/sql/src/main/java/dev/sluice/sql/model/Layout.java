package dev.sluice.sql.model;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A table when it was hidden, by which it is known under another name. Older entries have only the
 * schema and the columns.
 *
 * @param schema null where its plain name finds it
 * @param id the catalog's, if it has one
 * @param lookalikes the other tables that resembled it then, each with its {@link #closeness}
 */
public record Layout(
    @Nullable String schema,
    List<String> columns,
    @Nullable Boolean view,
    @Nullable String id,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Integer> lookalikes) {
  public Layout {
    lookalikes = requireNonNullElse(lookalikes, Map.of());
  }

  static Layout of(Table table) {
    return new Layout(table.schema(), table.columnNames(), table.isView(), null, Map.of());
  }

  Layout among(String name, @Nullable String tableId, List<Table> catalog) {
    var alike = new TreeMap<String, Integer>();
    for (Table other : catalog) {
      int closeness = closeness(other.columnNames());
      if (closeness > 0 && !other.name().equalsIgnoreCase(name)) {
        alike.merge(fold(other.name()), closeness, Math::max);
      }
    }
    return new Layout(schema, columns, view, tableId, alike);
  }

  /** Whether a table of its name is in its schema, and is no view that stands in for it. */
  public boolean isInPlace(Table namesake) {
    return Objects.equals(schema, namesake.schema()) && isOfKind(namesake);
  }

  public boolean isOfKind(Table table) {
    return view == null || view == table.isView();
  }

  public boolean mayBe(Table table) {
    return mayBe(table.name(), closeness(table.columnNames()));
  }

  /** A table that was as much like it before is another. */
  boolean mayBe(String table, int closeness) {
    return closeness > lookalikes.getOrDefault(fold(table), 0);
  }

  /** Whether these are its columns, but for additions at the end. */
  public boolean isKeptBy(List<String> others) {
    return closeness(others) > columns.size();
  }

  /** How many of its columns are among these, and one more if in place. 0 if they are too few. */
  public int closeness(List<String> others) {
    return closeness(
        columns.stream().map(Layout::fold).toList(), others.stream().map(Layout::fold).toList());
  }

  static int closeness(List<String> own, List<String> others) {
    int shared = (int) own.stream().filter(others::contains).count();
    if (shared == own.size()) {
      return others.size() >= shared && others.subList(0, shared).equals(own) ? shared + 1 : shared;
    }
    return shared * 2 > Math.max(own.size(), others.size() - shared) ? shared : 0;
  }

  static String fold(String name) {
    return name.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
  }
}
