package dev.sluice.entities.actions;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Action;
import dev.sluice.core.rows.Rows;
import dev.sluice.entities.model.EntityRequest;
import dev.sluice.sql.model.Sql;
import dev.sluice.sql.model.SqlOperation;
import dev.sluice.sql.model.SqlWriter;
import dev.sluice.sql.model.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Creates, updates and deletes one entity. */
record EntityWriter(EntityModel model, SqlRunner database) {
  /** A write, and how its outcome is told. */
  record Prepared(
      Action<SqlOperation.Executed> write, Function<SqlOperation.Executed, ObjectNode> result) {}

  /** Checks a change against the catalog. */
  Prepared prepare(EntityRequest.Change change) {
    Dataclass dataclass = model.dataclass(change.dataclass());
    var bindings = new Bindings(model.engine(), ErrorCode.BAD_PARAMS);
    return switch (change) {
      case EntityRequest.Create create ->
          create(dataclass, checked(dataclass, create.values()), bindings);
      case EntityRequest.Update update ->
          update(
              EntityKey.of(dataclass, update.key()), checked(dataclass, update.values()), bindings);
      case EntityRequest.Delete delete ->
          byKey(
              "delete from " + dataclass.sqlName(),
              EntityKey.of(dataclass, delete.key()),
              bindings,
              "deleted");
    };
  }

  private Prepared create(
      Dataclass dataclass, Map<Dataclass.Field, JsonNode> values, Bindings bindings) {
    String marks =
        values.entrySet().stream()
            .map(value -> bindings.stored(value.getKey(), value.getValue()))
            .collect(joining(", "));
    String insert =
        "insert into "
            + dataclass.sqlName()
            + (values.isEmpty()
                ? model.engine().writer().defaultValues()
                : " (" + columns(values.keySet()) + ") values (" + marks + ")");
    List<Dataclass.Field> unknown =
        dataclass.key().stream()
            .filter(field -> values.getOrDefault(field, NullNode.instance).isNull())
            .toList();
    List<Sql> statements = returningKey(insert, dataclass, unknown, bindings.values());
    return new Prepared(
        database.writingByKey(statements),
        executed -> created(dataclass, values, unknown, executed.returned()));
  }

  private static ObjectNode created(
      Dataclass dataclass,
      Map<Dataclass.Field, JsonNode> values,
      List<Dataclass.Field> unknown,
      @Nullable Rows returned) {
    ArrayNode made =
        returned == null || returned.rows().isEmpty() ? Json.array() : returned.rows().getFirst();
    List<Dataclass.Field> read = made.size() == dataclass.key().size() ? dataclass.key() : unknown;
    var key = new ArrayList<JsonNode>();
    for (Dataclass.Field field : dataclass.key()) {
      int at = read.indexOf(field);
      key.add(made.has(at) ? made.get(at) : values.getOrDefault(field, NullNode.instance));
    }
    JsonNode shown = key.isEmpty() ? NullNode.instance : new EntityKey(dataclass, key).toJson();
    return Json.object().<ObjectNode>set("key", shown).put("created", true);
  }

  /**
   * The statements of an insert. The last returns the new key or the part of it that the database
   * made.
   */
  private List<Sql> returningKey(
      String insert, Dataclass dataclass, List<Dataclass.Field> unknown, List<JsonNode> values) {
    if (dataclass.key().isEmpty()) {
      return List.of(new Sql(insert, values));
    }
    List<Sql> statements =
        model
            .engine()
            .writer()
            .returningKey(new Sql(insert, values), columns(dataclass.key()), source(unknown));
    if (statements.isEmpty()) {
      throw missingKey(unknown);
    }
    return statements;
  }

  private static SqlWriter.KeySource source(List<Dataclass.Field> unknown) {
    if (unknown.isEmpty()) {
      return SqlWriter.KeySource.GIVEN;
    }
    if (unknown.size() == 1 && unknown.getFirst().generated() == Table.Generated.IDENTITY) {
      return SqlWriter.KeySource.IDENTITY;
    }
    return unknown.stream().allMatch(Dataclass.Field::filledIn)
        ? SqlWriter.KeySource.DEFAULTS
        : SqlWriter.KeySource.UNKNOWN;
  }

  private static SluiceException missingKey(List<Dataclass.Field> unknown) {
    return SluiceException.badParams(
        "'values' must hold the key: "
            + unknown.stream().map(Dataclass.Field::name).collect(joining(", "))
            + ".");
  }

  /** An entity that was read may be sent back whole, so its own key may be among the values. */
  private Prepared update(EntityKey key, Map<Dataclass.Field, JsonNode> values, Bindings bindings) {
    List<Dataclass.Field> keyFields = key.dataclass().key();
    for (int i = 0; i < keyFields.size(); i++) {
      JsonNode restated = values.remove(keyFields.get(i));
      if (restated != null && !restated.asText().equals(key.values().get(i).asText())) {
        throw SluiceException.badParams("An entity's key cannot be changed.");
      }
    }
    if (values.isEmpty()) {
      throw SluiceException.badParams("'values' names no field to change.");
    }
    var assignments = new StringJoiner(", ");
    values.forEach(
        (field, value) -> assignments.add(column(field) + " = " + bindings.stored(field, value)));
    return byKey(
        "update " + key.dataclass().sqlName() + " set " + assignments, key, bindings, "updated");
  }

  private Prepared byKey(String statement, EntityKey key, Bindings bindings, String done) {
    var sql =
        new Sql(statement + " where " + key.condition(bindings, this::column), bindings.values());
    return new Prepared(
        database.writingByKey(List.of(sql)),
        executed -> {
          if (executed.affected().getFirst() == 0) {
            throw key.notFound();
          }
          return Json.object().<ObjectNode>set("key", key.toJson()).put(done, true);
        });
  }

  private static Map<Dataclass.Field, JsonNode> checked(Dataclass dataclass, ObjectNode given) {
    var values = new LinkedHashMap<Dataclass.Field, JsonNode>();
    for (var each : given.properties()) {
      Dataclass.Field field = dataclass.field(each.getKey(), ErrorCode.BAD_PARAMS);
      String it = "'" + field.name() + "' ";
      if (values.put(field, each.getValue()) != null) {
        throw SluiceException.badParams(it + "is given twice.");
      }
      if (field.generated() == Table.Generated.COMPUTED) {
        throw SluiceException.badParams(it + "is computed, and cannot be set.");
      }
      if (field.type() == FieldType.INTEGER
          && each.getValue().asText().matches("-?\\d*\\.\\d*[1-9]0*")) {
        throw SluiceException.badParams(it + "takes a whole number.");
      }
    }
    return values;
  }

  private String column(Dataclass.Field field) {
    return model.engine().quote(field.name());
  }

  private String columns(Collection<Dataclass.Field> fields) {
    return fields.stream().map(this::column).collect(joining(", "));
  }
}
