package dev.sluice.sql.engine;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.core.rows.Rows;
import dev.sluice.sql.classify.Token;
import dev.sluice.sql.model.ColumnId;
import dev.sluice.sql.model.Derivation;
import dev.sluice.sql.model.Sql;
import dev.sluice.sql.model.Table;
import dev.sluice.sql.model.TableFilter;
import dev.sluice.sql.model.Trait;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes tables with five queries, however many there are. Each query's rows start with a schema
 * and a table, and go on:
 *
 * <ul>
 *   <li>{@code tables}: whether the plain name finds it, kind, comment, row estimate
 *   <li>{@code columns}: name, type, nullable, default, how it is generated, enum labels, comment
 *   <li>{@code keys}: constraint, column and, for a foreign key, the table and column that it
 *       refers to and any flaw
 *   <li>{@code indexes}: name, unique, columns, any flaw
 *   <li>{@code checks}: condition, followed by any flaw
 * </ul>
 */
public final class Catalog {
  /** A table, and its schema even where its plain name finds it. */
  public record Entry(String schema, Table table) {
    /** 0 if {@code name} is not this table's; otherwise, the higher the closer. */
    int match(String name) {
      String full = schema + "." + table.name();
      return name.equals(table.qualifiedName()) || name.equals(full)
          ? 3
          : name.equalsIgnoreCase(table.qualifiedName()) || name.equalsIgnoreCase(full)
              ? 2
              : name.equalsIgnoreCase(table.name()) ? 1 : 0;
    }
  }

  private Catalog() {}

  public static List<Table> all(Session session) {
    return session.driver().catalog(session, TableFilter.ALL).stream().map(Entry::table).toList();
  }

  /** The tables, in any schema, that have one of these folded names. Most may be no table's. */
  public static List<Table> among(Session session, Set<String> names) {
    List<String> spellings =
        session.driver().tableNames(session).stream()
            .filter(name -> names.contains(Token.fold(name)))
            .distinct()
            .toList();
    return session.driver().catalog(session, TableFilter.atLeast(spellings)).stream()
        .map(Entry::table)
        .toList();
  }

  /** For each name, the tables that it may mean, the likeliest first. */
  public static Map<String, List<Table>> named(Session session, List<String> names) {
    List<Entry> entries = entries(session, names);
    var found = new LinkedHashMap<String, List<Table>>();
    names.forEach(name -> found.put(name, matches(entries, name).map(Entry::table).toList()));
    return found;
  }

  /** The columns of one of the server's own views, which the catalog leaves out. */
  public static List<String> columnsOf(Session session, String sqlName) {
    var page = new Page(0, 0);
    var _ = session.run(Sql.of("select * from " + sqlName + " where 1 = 0", null), page.draining());
    return page.rows(List.of()).columns().stream().map(Rows.Column::name).toList();
  }

  /** The server's other databases, where a statement can name their tables. */
  public static List<String> otherDatabases(Session session) {
    try {
      if (session.engine().has(Trait.SEPARATE_DATABASES)
          || !session.jdbc().getMetaData().supportsCatalogsInDataManipulation()) {
        return List.of();
      }
    } catch (SQLException e) {
      throw session.failure(e);
    }
    JsonNode report = Reports.catalogs(session);
    return report
        .path("catalogs")
        .valueStream()
        .filter(name -> !name.equals(report.get("current")))
        .map(JsonNode::asText)
        .toList();
  }

  /** Those of the other databases whose tables the catalog leaves out. */
  public static List<String> unlistedDatabases(Session session) {
    var unlisted = new ArrayList<>(otherDatabases(session));
    session.ask("tables", TableFilter.ALL).forEach(row -> unlisted.remove(row.get(0).asText()));
    return unlisted;
  }

  /** The columns of the tables that have these names or ids, if the catalog has ids. */
  public static List<ColumnId> ids(Session session, List<String> tables) {
    return session.ask("column ids", tables).stream()
        .map(
            row ->
                new ColumnId(
                    row.get(0).textValue(),
                    row.get(1).asText(),
                    row.get(2).asText(),
                    row.get(3).asText(),
                    row.get(4).asInt()))
        .toList();
  }

  public static List<Derivation> derivations(Session session) {
    return Stream.<Derivation>concat(
            session.ask("derivations", List.of()).stream()
                .map(row -> new Derivation.View(row.get(0).asText(), row.get(1).asText(""))),
            session.ask("kin", List.of()).stream()
                .map(row -> new Derivation.Kin(row.get(0).asText(), row.get(1).asText())))
        .toList();
  }

  /** Those of the named tables whose storage engine cannot roll back, each with that engine. */
  public static List<String> withoutTransactions(Session session, Set<String> names) {
    return session.ask("without-transactions", names).stream()
        .map(row -> row.get(0).asText())
        .toList();
  }

  static Optional<Entry> find(Session session, String name) {
    return matches(entries(session, List.of(name)), name).findFirst();
  }

  /** Catalogs find exact names quickly, so those are tried before all the tables are read. */
  private static List<Entry> entries(Session session, List<String> names) {
    List<String> plain =
        names.stream()
            .flatMap(name -> Stream.of(name, name.substring(name.indexOf('.') + 1)))
            .toList();
    List<Entry> likely = session.driver().catalog(session, TableFilter.atLeast(spellings(plain)));
    return names.stream().allMatch(name -> matches(likely, name).findAny().isPresent())
        ? likely
        : session.driver().catalog(session, TableFilter.ALL);
  }

  private static Stream<Entry> matches(List<Entry> entries, String name) {
    return entries.stream()
        .filter(entry -> entry.match(name) > 0)
        .sorted(comparingInt(entry -> -entry.match(name)));
  }

  private static List<String> spellings(Collection<String> names) {
    return names.stream()
        .flatMap(
            name -> Stream.of(name, name.toLowerCase(Locale.ROOT), name.toUpperCase(Locale.ROOT)))
        .distinct()
        .toList();
  }

  public static List<Entry> assemble(Function<String, List<ArrayNode>> ask) {
    List<ArrayNode> tables = ask.apply("tables");
    if (tables.isEmpty()) {
      return List.of();
    }
    var columns = byTable(ask.apply("columns"));
    var keys = byTable(ask.apply("keys"));
    var indexes = byTable(ask.apply("indexes"));
    var checks = byTable(ask.apply("checks"));
    return tables.stream()
        .map(
            row -> {
              List<JsonNode> id = id(row);
              Map<Boolean, List<ArrayNode>> foreign =
                  keys.getOrDefault(id, List.of()).stream()
                      .collect(Collectors.partitioningBy(key -> key.hasNonNull(4)));
              return new Entry(
                  row.get(0).asText(""),
                  new Table(
                      row.get(2).asBoolean() ? null : row.get(0).textValue(),
                      row.get(1).asText(),
                      row.get(3).asText(),
                      columns.getOrDefault(id, List.of()).stream().map(Catalog::field).toList(),
                      column(foreign.getOrDefault(false, List.of()), 3),
                      foreignKeys(foreign.getOrDefault(true, List.of())),
                      indexes.getOrDefault(id, List.of()).stream()
                          .map(
                              index ->
                                  new Table.Index(
                                      index.get(2).asText(),
                                      index.get(3).asBoolean(),
                                      index.get(4).asText(),
                                      index.path(5).textValue()))
                          .toList(),
                      column(checks.getOrDefault(id, List.of()), 2),
                      text(row.get(4)),
                      row.get(5).isNull() ? null : Long.valueOf(row.get(5).asLong())));
            })
        .sorted(
            comparing((Entry entry) -> requireNonNullElse(entry.table().schema(), ""))
                .thenComparing(entry -> entry.table().name()))
        .toList();
  }

  private static Table.Field field(ArrayNode row) {
    return new Table.Field(
        row.get(2).asText(),
        row.get(3).asText(),
        row.get(4).asBoolean(),
        text(row.get(5)),
        Table.Generated.valueOf(row.get(6).asText().toUpperCase(Locale.ROOT)),
        row.get(7).valueStream().map(JsonNode::asText).toList(),
        text(row.get(8)));
  }

  private static List<Table.ForeignKey> foreignKeys(List<ArrayNode> rows) {
    return rows.stream()
        .collect(Collectors.groupingBy(row -> row.get(2), LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(
            key ->
                new Table.ForeignKey(
                    column(key, 3),
                    key.getFirst().get(4).asText(),
                    column(key, 5),
                    key.getFirst().path(6).textValue()))
        .toList();
  }

  private static Map<List<JsonNode>, List<ArrayNode>> byTable(List<ArrayNode> rows) {
    return rows.stream().collect(Collectors.groupingBy(Catalog::id));
  }

  private static List<JsonNode> id(ArrayNode row) {
    return List.of(row.get(0), row.get(1));
  }

  private static List<String> column(List<ArrayNode> rows, int index) {
    return rows.stream().map(row -> row.get(index).asText()).toList();
  }

  private static @Nullable String text(JsonNode value) {
    return value.isNull() || value.asText().isEmpty() ? null : value.asText();
  }
}
