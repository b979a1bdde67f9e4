package dev.sluice.entities.actions;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/** The primary key of one entity: a value for each of its fields. */
record EntityKey(Dataclass dataclass, List<JsonNode> values) {
  static EntityKey of(Dataclass dataclass, JsonNode given) {
    List<Dataclass.Field> fields = dataclass.key();
    if (fields.isEmpty()) {
      throw SluiceException.badParams(
          "'" + dataclass.name() + "' has no primary key, so its entities can only be queried.");
    }
    // Command lines and MCP clients send a composite key as its JSON text.
    JsonNode key =
        fields.size() > 1 && given.isTextual() && given.textValue().matches("(?s)\\s*[\\[{].*")
            ? Json.parse(given.textValue(), "'key'")
            : given;
    List<JsonNode> values =
        key.isArray()
            ? key.valueStream().toList()
            : key.isObject()
                ? fields.stream().map(field -> key.path(field.name())).toList()
                : List.of(key);
    if (values.size() != fields.size()
        || (key.isObject() && key.size() != fields.size())
        || values.stream().anyMatch(value -> value.isNull() || !value.isValueNode())) {
      throw SluiceException.badParams(
          "The key of '"
              + dataclass.name()
              + "' is "
              + (fields.size() == 1 ? "the value of " : "a list of the values of ")
              + fields.stream().map(Dataclass.Field::name).collect(joining(", "))
              + ".");
    }
    return new EntityKey(dataclass, values);
  }

  /** The condition that finds the entity; {@code column} writes a field as SQL. */
  String condition(Bindings bindings, Function<Dataclass.Field, String> column) {
    var all = new StringJoiner(" and ");
    for (int i = 0; i < values.size(); i++) {
      Dataclass.Field field = dataclass.key().get(i);
      all.add(column.apply(field) + " = " + bindings.compared(field, values.get(i)));
    }
    return all.toString();
  }

  /** One value, or a list for a composite key. */
  JsonNode toJson() {
    ArrayNode shown = Json.array();
    for (int i = 0; i < values.size(); i++) {
      shown.add(dataclass.key().get(i).type().shown(values.get(i)));
    }
    return shown.size() == 1 ? shown.get(0) : shown;
  }

  SluiceException notFound() {
    return SluiceException.notFound("'" + dataclass.name() + "' has no entity with that key.");
  }
}
