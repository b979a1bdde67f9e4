package dev.sluice.sql.dialect.postgres.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.sql.dialect.postgres.migration.Relation.Column;
import dev.sluice.sql.dialect.postgres.migration.Relation.Constraint;
import dev.sluice.sql.engine.Queries;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.migration.Words.Name;
import dev.sluice.sql.model.DbEngine;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The catalog, as it will be after the statements of the call that have been read so far. */
final class Relations {
  private static final int MAX_NAME_BYTES = 63;

  /** A type, looked through if it is a domain. */
  record BaseType(String base, boolean constrained, boolean domain) {}

  /**
   * An index on a column. One that is not plain has an expression or a condition, or is invalid.
   */
  record Index(String name, boolean plain) {}

  private final Session session;
  private final Queries queries;
  private final Map<String, List<Relation>> families = new HashMap<>();
  private final Map<String, Relation> newNames = new HashMap<>();
  private final Set<String> chosenNames = new HashSet<>();
  private final Set<String> newDomains = new HashSet<>();
  private final Set<Map.Entry<Relation, Column>> emptyColumns = new HashSet<>();
  private final Set<Long> renamed = new HashSet<>();
  private final Set<Long> dropped = new HashSet<>();
  private final Map<String, Map<String, Column>> columns = new HashMap<>();
  private final Map<String, Map<String, Constraint>> constraints = new HashMap<>();

  Relations(Session session, Queries queries) {
    this.session = session;
    this.queries = queries;
  }

  static String quote(String name) {
    return DbEngine.POSTGRES.quote(name);
  }

  Optional<Relation> find(Name name) {
    Optional<Relation> stored =
        find(name.written()).filter(found -> !renamed.contains(found.oid()));
    return stored.or(() -> Optional.ofNullable(newNames.get(name.name())));
  }

  /** By its name in SQL before the call. */
  Optional<Relation> find(@Nullable String sql) {
    return sql == null
        ? Optional.empty()
        : family(sql).stream().findFirst().filter(found -> !dropped.contains(found.oid()));
  }

  /** Its partitions and children, at any depth. */
  List<Relation> descendants(Relation table) {
    return table.isNew() ? List.of() : family(table.sql()).stream().skip(1).toList();
  }

  List<Relation> children(Relation table) {
    return descendants(table).stream().filter(child -> table.sql().equals(child.parent())).toList();
  }

  void add(String name, Relation relation) {
    newNames.put(name, relation);
  }

  void rename(Relation relation, String to) {
    renamed.add(relation.oid());
    newNames.values().remove(relation);
    add(to, relation);
  }

  void drop(Relation relation) {
    dropped.add(relation.oid());
    newNames.values().remove(relation);
  }

  /** Its columns by name, for the reader of a statement to change as the statement would. */
  Map<String, Column> columns(Relation table) {
    return columns.computeIfAbsent(table.sql(), _ -> readColumns(table));
  }

  private Map<String, Column> readColumns(Relation table) {
    var found = new LinkedHashMap<String, Column>();
    for (ArrayNode row : ask("columns", table.oid())) {
      String name = row.get(0).asText();
      found.put(
          name,
          new Column(name, row.get(1).asInt(), row.get(2).asText(), row.get(3).asBoolean(), true));
    }
    return found;
  }

  /** Its constraints by name, to be changed like its {@link #columns}. */
  Map<String, Constraint> constraints(Relation table) {
    return constraints.computeIfAbsent(
        table.sql(),
        _ -> {
          var conditions = new HashMap<String, String>();
          attempt("conditions", table.oid())
              .forEach(row -> conditions.put(row.get(0).asText(), row.get(1).asText()));
          var found = new LinkedHashMap<String, Constraint>();
          for (ArrayNode row : ask("constraints", table.oid())) {
            String name = row.get(0).asText();
            found.put(name, constraint(row, conditions.get(name)));
          }
          return found;
        });
  }

  /** The foreign keys that refer to a table, each as seen from that table. */
  List<Constraint> referrers(Relation table) {
    return ask("referrers", table.oid()).stream()
        .map(row -> constraint(row, null))
        .filter(
            key ->
                find(key.other())
                    .filter(other -> constraints(other).containsKey(key.name()))
                    .isPresent())
        .toList();
  }

  /** The views that use a column, or with 0 any part, of a relation. */
  List<Relation> views(Relation relation, int column) {
    return ask("views", relation.oid(), column).stream()
        .flatMap(row -> find(row.get(0).asText()).stream())
        .toList();
  }

  List<Index> indexes(Relation table, Column column) {
    return ask("indexes", table.oid(), column.number()).stream()
        .filter(row -> find(row.get(0).asText()).isPresent())
        .map(row -> new Index(row.get(0).asText(), row.get(1).asBoolean()))
        .toList();
  }

  /** A column that the call adds with nothing to fill it. */
  void addEmpty(Relation table, Column column) {
    emptyColumns.add(Map.entry(table, column));
  }

  boolean isEmpty(Relation table, Column column) {
    return emptyColumns.contains(Map.entry(table, column));
  }

  /** A domain that the call itself makes is taken to have constraints. */
  void addDomain(Name name) {
    newDomains.add(name.written());
  }

  boolean isAtLeast18() {
    return !ask("since 18").isEmpty();
  }

  Optional<BaseType> type(String written) {
    if (newDomains.contains(written)) {
      return Optional.of(new BaseType("text", true, true));
    }
    return attempt("type", written).stream()
        .findFirst()
        .map(
            row ->
                new BaseType(row.get(0).asText(), row.get(1).asBoolean(), row.get(2).asBoolean()));
  }

  /**
   * A name such as PostgreSQL would choose, which no relation and no constraint of the table has.
   */
  String freeName(Relation table, String stem, String suffix) {
    for (int i = 0; ; i++) {
      String end = "_" + suffix + (i == 0 ? "" : i);
      String start = stem;
      while ((start + end).getBytes(UTF_8).length > MAX_NAME_BYTES) {
        start = start.substring(0, start.offsetByCodePoints(start.length(), -1));
      }
      String name = start + end;
      if (!newNames.containsKey(name)
          && !constraints(table).containsKey(name)
          && find(table.schema() + quote(name)).isEmpty()
          && chosenNames.add(name)) {
        return name.matches("[a-z_][a-z0-9_]*") ? name : quote(name);
      }
    }
  }

  List<ArrayNode> ask(String query, Object... values) {
    return queries.ask(session, query, Stream.of(values).map(String::valueOf).toList());
  }

  /** For a question that needs a lock on a table, or may be refused. It then has no rows. */
  private List<ArrayNode> attempt(String query, Object... values) {
    try {
      session.command("savepoint question; set local lock_timeout = 50");
      try {
        return ask(query, values);
      } catch (SluiceException failure) {
        failure.rethrowUnless(ErrorCode.QUERY_ERROR);
        return List.of();
      } finally {
        session.command("rollback to savepoint question; release savepoint question");
      }
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  private List<Relation> family(String sql) {
    List<Relation> known = families.get(sql);
    if (known != null) {
      return known;
    }
    List<ArrayNode> rows = ask("family", sql);
    var sizes = new HashMap<Long, Long>();
    if (!rows.isEmpty()) {
      attempt(
              "sizes",
              rows.stream().map(row -> row.get(0).asText()).collect(joining(",", "{", "}")))
          .forEach(row -> sizes.put(row.get(0).asLong(), row.get(1).asLong()));
    }
    List<Relation> family = rows.stream().map(row -> relation(row, sizes)).toList();
    families.put(sql, family);
    return family;
  }

  /** As the planner does, it scales the rows last counted by how the table has grown since. */
  private static Relation relation(ArrayNode row, Map<Long, Long> sizes) {
    long countedBytes = row.get(8).asLong();
    long bytes = sizes.getOrDefault(row.get(0).asLong(), countedBytes);
    long live = row.get(9).asLong();
    long rows =
        countedBytes > 0 && row.get(7).asLong() > 0
            ? Math.round(row.get(7).asDouble() * bytes / countedBytes)
            : live > 0 ? live : bytes / 100;
    return new Relation(
        row.get(0).asLong(),
        row.get(1).asText(),
        row.get(2).asText(),
        row.get(3).asText(),
        row.get(4).asText(),
        row.get(5).asText().charAt(0),
        row.get(6).textValue(),
        rows,
        bytes,
        row.get(10).asBoolean(),
        row.get(11).asBoolean(),
        row.get(12).asBoolean(),
        row.get(13).asBoolean());
  }

  private static Constraint constraint(ArrayNode row, @Nullable String condition) {
    return new Constraint(
        row.get(0).asText(),
        row.get(1).asText().charAt(0),
        row.get(2).asBoolean(),
        texts(row.get(3)),
        row.get(4).textValue(),
        texts(row.get(5)),
        condition);
  }

  private static List<String> texts(JsonNode array) {
    return Json.texts(array);
  }
}
