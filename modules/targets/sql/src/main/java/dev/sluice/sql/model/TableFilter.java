package dev.sluice.sql.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tables that a catalog is asked about. An empty list of names means none.
 *
 * @param names as the catalog spells them, or null for all
 */
public record TableFilter(@Nullable List<String> names) {
  public static final TableFilter ALL = new TableFilter(null);

  private static final int MAX_NAMED = 300;

  /** These tables and, if they are too many to list in a query, all the others too. */
  public static TableFilter atLeast(List<String> names) {
    return names.size() > MAX_NAMED ? ALL : new TableFilter(names);
  }

  public boolean includes(String table) {
    return names == null || names.stream().anyMatch(table::equalsIgnoreCase);
  }
}
