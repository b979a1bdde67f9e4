package dev.sluice.sql.model;

import dev.sluice.core.Digests;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where kept rows or a saved query come from, so that hiding something later can withhold them
 * without asking the database.
 *
 * @param connection null if it may be any
 * @param tables those that were read, also through views, in lower case; null if it may be any
 * @param cleared a digest of each table or column that is known not to be shown. The names are not
 *     kept, because they may be hidden.
 * @param workspace the id of the connection's workspace, if the rows are kept in another
 */
public record Lineage(
    @Nullable String connection,
    @Nullable List<String> tables,
    List<String> cleared,
    @Nullable String workspace) {
  private static final int DIGEST_LENGTH = 12;

  public Lineage(@Nullable String connection, @Nullable List<String> tables, List<String> cleared) {
    this(connection, tables, cleared, null);
  }

  public Lineage in(String workspaceId) {
    return new Lineage(connection, tables, cleared, workspaceId);
  }

  /** Anything of one connection or, for null, of all. */
  public static Lineage unknown(@Nullable String connection) {
    return new Lineage(connection, null, List.of());
  }

  /** The same, known not to show these tables and columns of a connection. */
  public Lineage without(String source, Collection<Hidden> unread) {
    return new Lineage(
        connection,
        tables,
        Stream.concat(cleared.stream(), unread.stream().map(name -> digest(source, name)))
            .distinct()
            .toList(),
        workspace);
  }

  /**
   * The same for rows that were read as an agent, and so lack all that is hidden now. They lack the
   * values of marked columns only if they were read with {@code pseudonyms}.
   */
  public Lineage withoutHiddenIn(List<Saved<DbConnection>> connections, boolean pseudonyms) {
    Lineage lineage = this;
    for (Saved<DbConnection> source : connections) {
      if (mayBeFrom(source)) {
        lineage = lineage.without(source.name(), source.value().keptBack(connections, pseudonyms));
      }
    }
    return lineage;
  }

  public boolean mayRead(String table) {
    return tables == null || tables.contains(fold(table));
  }

  /**
   * Whether it may show something that one of these connections hides or, from one who sees {@code
   * pseudonyms}, marks.
   */
  public boolean showsHiddenIn(List<Saved<DbConnection>> connections, boolean pseudonyms) {
    return connections.stream()
        .filter(this::mayBeFrom)
        .anyMatch(
            source ->
                source.value().keptBack(connections, pseudonyms).stream()
                    .anyMatch(
                        name ->
                            mayRead(name.table())
                                && !cleared.contains(digest(source.name(), name))
                                && !cleared.contains(
                                    digest(
                                        source.name(),
                                        new Hidden(name.table(), name.column(), null)))));
  }

  /** Whether it may show something that this scope's caller could not query. */
  public boolean isBeyond(Scope scope) {
    if (connection == null) {
      return showsHiddenIn(scope.list(DbConnection.class), scope.showsPseudonyms());
    }
    return scope
            .find(DbConnection.class, connection)
            .map(_ -> showsHiddenIn(scope.list(DbConnection.class), scope.showsPseudonyms()))
            .orElse(true)
        || scope.limitsOn(connection).stream()
            .anyMatch(limit -> tables == null || !tables.stream().allMatch(limit::showsWhole));
  }

  private boolean mayBeFrom(Saved<DbConnection> source) {
    return connection == null || connection.equals(source.name());
  }

  private static String digest(String source, Hidden name) {
    return Digests.sha256Hex(
            source + "\n" + fold(name.toString()) + (name.personal() ? "\nmarked" : ""))
        .substring(0, DIGEST_LENGTH);
  }

  private static String fold(String name) {
    return name.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
  }
}
