package dev.sluice.entities.actions;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.token.Grants;
import dev.sluice.entities.model.Exposure;
import dev.sluice.entities.model.NameMatcher;
import dev.sluice.sql.model.DbEngine;
import dev.sluice.sql.model.Table;
import dev.sluice.sql.model.Trait;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The exposed part of a catalog, as far as one caller's grants let it follow relations. */
record EntityModel(DbEngine engine, SequencedMap<String, Dataclass> dataclasses, Grants grants) {
  private static final Pattern ID_SUFFIX = Pattern.compile("(?<=.)(_[iI][dD]|(?<=\\p{Ll})I[dD])$");

  static EntityModel of(DbEngine engine, List<Table> catalog, Exposure exposure) {
    var model = new EntityModel(engine, new LinkedHashMap<>(), Grants.ALL);
    List<Table> exposed =
        catalog.stream()
            .filter(table -> exposure.tables().containsKey(table.qualifiedName()))
            .toList();
    exposed.forEach(
        table -> model.add(table, requireNonNull(exposure.tables().get(table.qualifiedName()))));
    // To-one relations are named first, so they get the shorter names.
    for (boolean toMany : List.of(false, true)) {
      exposed.forEach(
          table -> table.foreignKeys().forEach(key -> model.relate(table, key, toMany)));
    }
    return model;
  }

  EntityModel limitedTo(Grants granted) {
    return new EntityModel(engine, dataclasses, granted);
  }

  Dataclass dataclass(String written) {
    return NameMatcher.find(dataclasses.keySet(), written)
        .map(dataclasses::get)
        .orElseThrow(
            () ->
                new SluiceException(ErrorCode.CAP_DENIED, "That dataclass is no longer exposed."));
  }

  /** A relation is listed only if the caller may read both of its tables. */
  List<Dataclass.Relation> relations(Dataclass from) {
    return from.relations().values().stream()
        .filter(relation -> grants.reads(from.name()) && grants.reads(relation.target()))
        .toList();
  }

  /** A relation by its name or, failing that, by its one column's. */
  Optional<Dataclass.Relation> relation(Dataclass from, String written) {
    List<Dataclass.Relation> reachable = relations(from);
    return NameMatcher.find(reachable.stream().map(Dataclass.Relation::name).toList(), written)
        .map(from.relations()::get)
        .or(
            () ->
                reachable.stream()
                    .filter(
                        relation -> !relation.toMany() && relation.own().equals(List.of(written)))
                    .findFirst());
  }

  ArrayNode digest() {
    return Json.array(
        dataclasses.values().stream()
            .filter(each -> grants.reads(each.name()) || grants.writes(each.name()))
            .toList(),
        this::describe);
  }

  private ObjectNode describe(Dataclass dataclass) {
    List<String> key = dataclass.key().stream().map(Dataclass.Field::name).toList();
    ObjectNode description = Json.object().put("name", dataclass.name());
    description.set(
        "primaryKey",
        key.size() > 1
            ? Json.strings(key)
            : key.isEmpty() ? NullNode.instance : TextNode.valueOf(key.getFirst()));
    ArrayNode fields = description.putArray("fields");
    for (Dataclass.Field field : dataclass.fields().values()) {
      ObjectNode shown = fields.addObject().put("name", field.name());
      shown.put("type", field.type().wireName).put("key", key.contains(field.name()));
    }
    ArrayNode relations = description.putArray("relations");
    for (Dataclass.Relation relation : relations(dataclass)) {
      ObjectNode shown = relations.addObject().put("name", relation.name());
      shown
          .put("target", relation.target())
          .put("kind", relation.toMany() ? "relatedEntities" : "relatedEntity");
    }
    return description;
  }

  private void add(Table table, List<String> visible) {
    var fields = new LinkedHashMap<String, Dataclass.Field>();
    for (Table.Field column : table.columns()) {
      if (visible.contains(column.name())) {
        fields.put(
            column.name(),
            new Dataclass.Field(
                column.name(),
                FieldType.of(column.type()),
                column.nullable(),
                column.generated(),
                column.generated() != Table.Generated.NO || column.defaultValue() != null));
      }
    }
    List<Dataclass.Field> key =
        fields.keySet().containsAll(table.primaryKey())
            ? table.primaryKey().stream().map(fields::get).toList()
            : List.of();
    if (!fields.isEmpty()) {
      dataclasses.put(
          table.qualifiedName(),
          new Dataclass(
              table.qualifiedName(), engine.quote(table), fields, key, new LinkedHashMap<>()));
    }
  }

  /** A relation exists only where both tables, and all the columns that join them, are exposed. */
  private void relate(Table table, Table.ForeignKey key, boolean toMany) {
    Dataclass child = dataclasses.get(table.qualifiedName());

    Dataclass parent =
        (engine.has(Trait.KEYS_IN_ANY_CASE)
                ? NameMatcher.find(dataclasses.keySet(), key.table())
                : Optional.of(key.table()))
            .map(dataclasses::get)
            .orElse(null);
    if (child == null || parent == null || !child.fields().keySet().containsAll(key.columns())) {
      return;
    }
    List<String> referenced =
        key.references().stream()
            .flatMap(column -> parent.findField(column).stream())
            .map(Dataclass.Field::name)
            .toList();
    if (referenced.size() != key.columns().size()) {
      return;
    }
    String by = "_by_" + String.join("_", key.columns());
    if (toMany) {
      boolean alone =
          table.foreignKeys().stream().filter(other -> other.table().equals(key.table())).count()
              == 1;
      String name = freeName(parent, plain(child) + (alone ? "" : by), plain(child) + by);
      parent
          .relations()
          .put(name, new Dataclass.Relation(name, child.name(), true, referenced, key.columns()));
    } else {
      String stem =
          key.columns().size() == 1
              ? ID_SUFFIX.matcher(key.columns().getFirst()).replaceFirst("")
              : plain(parent);
      String name = freeName(child, stem, plain(parent), plain(parent) + by);
      child
          .relations()
          .put(name, new Dataclass.Relation(name, parent.name(), false, key.columns(), referenced));
    }
  }

  private static String plain(Dataclass dataclass) {
    return dataclass.name().replace('.', '_');
  }

  private static String freeName(Dataclass owner, String... candidates) {
    return Stream.concat(
            Stream.of(candidates),
            Stream.iterate(2, n -> n + 1).map(n -> candidates[candidates.length - 1] + n))
        .filter(
            name ->
                owner.findField(name).isEmpty()
                    && NameMatcher.find(owner.relations().keySet(), name).isEmpty())
        .findFirst()
        .orElseThrow();
  }
}
