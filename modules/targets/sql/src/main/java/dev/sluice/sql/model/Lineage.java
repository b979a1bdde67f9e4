package dev.sluice.sql.model;

import static dev.sluice.sql.model.Layout.fold;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.core.Digests;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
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
 * @param shown a digest of each entry that it was found to show, under whichever name
 * @param origins the tables as they were, so that one is known if it is renamed and then hidden
 */
public record Lineage(
    @Nullable String connection,
    @Nullable List<String> tables,
    List<String> cleared,
    @Nullable String workspace,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> shown,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Origin> origins) {
  private static final int DIGEST_LENGTH = 12;

  /** A table that was read, with the catalog's id and a digest of each column's name. */
  public record Origin(String table, @Nullable String id, List<String> columns) {
    private boolean mayBe(Layout layout) {
      return (id != null && id.equals(layout.id()))
          || layout.mayBe(table, Layout.closeness(digests(layout.columns()), columns));
    }
  }

  public Lineage {
    shown = requireNonNullElse(shown, List.of());
    origins = requireNonNullElse(origins, List.of());
  }

  public static Lineage of(String connection, List<Table> read, List<ColumnId> ids) {
    List<Origin> origins =
        read.stream()
            .sorted(comparing(Table::qualifiedName))
            .map(
                table ->
                    new Origin(
                        fold(table.name()),
                        ColumnId.ofTable(table, ids).orElse(null),
                        digests(table.columnNames())))
            .toList();
    List<String> tables = origins.stream().map(Origin::table).distinct().sorted().toList();
    return new Lineage(connection, tables, List.of(), null, List.of(), origins);
  }

  public Lineage in(String workspaceId) {
    return new Lineage(connection, tables, cleared, workspaceId, shown, origins);
  }

  /** Anything of one connection or, for null, of all. */
  public static Lineage unknown(@Nullable String connection) {
    return new Lineage(connection, null, List.of(), null, List.of(), List.of());
  }

  /** The same, known not to show these tables and columns of a connection. */
  public Lineage without(String source, Collection<Hidden> unread) {
    return new Lineage(
        connection,
        tables,
        Stream.concat(cleared.stream(), unread.stream().map(name -> digest(source, name)))
            .distinct()
            .toList(),
        workspace,
        shown,
        origins);
  }

  /** The same, with each entry judged by the names that it has as the rows are read. */
  public Lineage following(String source, Map<Hidden, List<Hidden>> renamed) {
    var read = new ArrayList<Hidden>();
    var unread = new ArrayList<Hidden>();
    renamed.forEach(
        (entry, names) ->
            (names.stream().anyMatch(name -> reads(source, name)) ? read : unread).add(entry));
    // Something else may have taken an entry's name, and have been cleared under it.
    List<String> doubted = read.stream().flatMap(entry -> clearing(source, entry)).toList();
    Lineage judged = without(source, unread);
    return new Lineage(
        connection,
        tables,
        judged.cleared.stream().filter(digest -> !doubted.contains(digest)).toList(),
        workspace,
        read.stream().map(entry -> digest(source, entry)).toList(),
        origins);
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
                    .anyMatch(entry -> shows(source.name(), entry)));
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

  private boolean shows(String source, Hidden entry) {
    Layout layout = entry.layout();
    return !isCleared(source, entry)
        && (mayRead(entry.table())
            || shown.contains(digest(source, entry))
            || (layout != null
                && origins.stream()
                    .filter(origin -> origin.mayBe(layout))
                    .anyMatch(
                        origin -> reads(source, entry.renamed(origin.table(), entry.column())))));
  }

  private boolean reads(String source, Hidden name) {
    return mayRead(name.table()) && !isCleared(source, name);
  }

  private boolean isCleared(String source, Hidden name) {
    return clearing(source, name).anyMatch(cleared::contains);
  }

  /** What was not read at all is cleared of a mark too. */
  private static Stream<String> clearing(String source, Hidden name) {
    return Stream.of(
        digest(source, name), digest(source, new Hidden(name.table(), name.column(), null)));
  }

  private boolean mayBeFrom(Saved<DbConnection> source) {
    return connection == null || connection.equals(source.name());
  }

  private static String digest(String source, Hidden name) {
    return digest(source + "\n" + fold(name.toString()) + (name.personal() ? "\nmarked" : ""));
  }

  private static String digest(String text) {
    return Digests.sha256Hex(text).substring(0, DIGEST_LENGTH);
  }

  private static List<String> digests(List<String> names) {
    return names.stream().map(name -> digest(fold(name))).toList();
  }
}
