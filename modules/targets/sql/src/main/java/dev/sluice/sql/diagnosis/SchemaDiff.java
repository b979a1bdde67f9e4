package dev.sluice.sql.diagnosis;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.sql.model.Table;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares two catalogs. Indexes and constraints are compared by what they do, whatever their
 * names.
 */
public final class SchemaDiff {
  private static final String UNREADABLE = "(the login may not read it)";
  private static final String WITHHELD = "(withheld)";

  private final boolean sameEngine;
  private final ArrayNode differences = Json.array();
  private final Set<String> unreadable = new TreeSet<>();

  /** Engines spell names, defaults and checks in their own ways, so those count only within one. */
  public SchemaDiff(boolean sameEngine) {
    this.sameEngine = sameEngine;
  }

  public ArrayNode differences() {
    return differences;
  }

  /** The kinds of definition of which a login could not read all. */
  public Set<String> unreadable() {
    return unreadable;
  }

  /** Notes what differs, and gives each pair of tables that both sides have to {@code common}. */
  public void compare(List<Table> here, List<Table> there, BiConsumer<Table, Table> common) {
    Map<String, Table> ours = byName(here, Table::qualifiedName);
    Map<String, Table> theirs = byName(there, Table::qualifiedName);
    for (String name : union(ours, theirs)) {
      Table one = ours.get(name);
      Table other = theirs.get(name);
      note(
          name,
          "table",
          null,
          one == null ? null : one.kind(),
          other == null ? null : other.kind());
      if (one != null && other != null) {
        compare(name, "column", columns(one), columns(other));
        note(name, "primary key", null, key(one), key(other));
        compare(name, "index", indexes(one), indexes(other));
        compare(name, "foreign key", foreignKeys(one), foreignKeys(other));
        if (sameEngine) {
          compare(
              name,
              "check",
              byName(one.checks(), check -> check),
              byName(other.checks(), check -> check));
        }
        common.accept(one, other);
      }
    }
  }

  /** Notes the definitions that differ. Without {@code withTexts} it tells only where they are. */
  public void compare(List<Definition> here, List<Definition> there, boolean withTexts) {
    Map<Definition, String> ours = texts(here);
    Map<Definition, String> theirs = texts(there);
    for (Definition part : union(ours, theirs)) {
      // What a side does not list may be there all the same.
      var unlisted = new Definition(null, part.kind(), null, null);
      String one = ours.getOrDefault(part, ours.get(unlisted));
      String other = theirs.getOrDefault(part, theirs.get(unlisted));
      if (UNREADABLE.equals(one) || UNREADABLE.equals(other)) {
        unreadable.add(part.kind());
      } else if (!Objects.equals(one, other)) {
        add(
            part.table(),
            part.kind(),
            withTexts ? part.name() : null,
            withTexts || one == null ? one : WITHHELD,
            withTexts || other == null ? other : WITHHELD);
      }
    }
  }

  /** Each key is a definition without its text. Those of one name, or of none, count as one. */
  private static Map<Definition, String> texts(List<Definition> definitions) {
    var texts = new LinkedHashMap<Definition, String>();
    definitions.stream()
        .sorted(Comparator.comparing(Definition::toString))
        .forEach(
            part ->
                texts.merge(
                    new Definition(part.table(), part.kind(), part.name(), null),
                    Objects.requireNonNullElse(part.text(), UNREADABLE),
                    (first, next) -> first + "; " + next));
    return texts;
  }

  /** A name in the form in which both sides are matched. */
  public String matched(String name) {
    return sameEngine ? name : name.toLowerCase(Locale.ROOT);
  }

  private void compare(
      String table, String kind, Map<String, String> here, Map<String, String> there) {
    for (String name : union(here, there)) {
      note(table, kind, kind.equals("column") ? name : null, here.get(name), there.get(name));
    }
  }

  private void note(
      String table,
      String kind,
      @Nullable String name,
      @Nullable String here,
      @Nullable String there) {
    if (!Objects.equals(here, there)) {
      add(table, kind, name, here, there);
    }
  }

  private void add(
      @Nullable String table,
      String kind,
      @Nullable String name,
      @Nullable String here,
      @Nullable String there) {
    ObjectNode difference = differences.addObject().put("table", table).put("kind", kind);
    if (name != null) {
      difference.put("name", name);
    }
    difference.put("here", here).put("other", there);
  }

  private Map<String, String> columns(Table table) {
    var columns = new LinkedHashMap<String, String>();
    for (Table.Field column : table.columns()) {
      columns.put(
          matched(column.name()),
          matched(column.type())
              + (column.values().isEmpty() ? "" : " " + column.values())
              + (column.nullable() ? "" : " not null")
              + (column.generated() == Table.Generated.NO ? "" : " " + column.generated().label())
              + (column.defaultValue() == null || !sameEngine
                  ? ""
                  : " default " + column.defaultValue()));
    }
    return columns;
  }

  private @Nullable String key(Table table) {
    return table.primaryKey().isEmpty() ? null : matched(String.join(", ", table.primaryKey()));
  }

  private Map<String, String> indexes(Table table) {
    return matchedTexts(
        table.indexes().stream()
            .map(
                index ->
                    (index.unique() ? "unique " : "") + index.on() + Table.marked(index.flaw())));
  }

  private Map<String, String> foreignKeys(Table table) {
    return matchedTexts(table.foreignKeys().stream().map(key -> key.describe(", ")));
  }

  private Map<String, String> matchedTexts(Stream<String> texts) {
    return byName(texts.map(this::matched).toList(), text -> text);
  }

  private <T> Map<String, T> byName(List<T> items, Function<T, String> name) {
    var named = new LinkedHashMap<String, T>();
    items.forEach(item -> named.put(matched(name.apply(item)), item));
    return named;
  }

  private static <K> List<K> union(Map<K, ?> one, Map<K, ?> other) {
    return Stream.concat(one.keySet().stream(), other.keySet().stream()).distinct().toList();
  }
}
