package dev.sluice.flows.template;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.Json;
import dev.sluice.core.Labelled;
import dev.sluice.core.SluiceException;
import dev.sluice.core.text.Names;
import dev.sluice.core.tool.ValueType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A typed input of a flow or a model. It is required unless it has a default, which may be null.
 */
public record Input(String name, Kind type, @Nullable JsonNode fallback, boolean secret) {
  public enum Kind implements Labelled {
    STRING,
    NUMBER,
    BOOLEAN,
    JSON
  }

  public static Input of(JsonNode json) {
    Fields fields =
        Fields.of(json, "input", "name", "type", "default", "secret", "required", "description");
    Kind type = fields.choice("type", Kind.class).orElse(Kind.STRING);
    boolean secret = fields.flag("secret").orElse(false);
    if (secret && (type != Kind.STRING || fields.get("default").isPresent())) {
      throw SluiceException.badParams(
          "A secret is a string and has no default, which would be an inline secret.");
    }
    JsonNode fallback =
        fields
            .json()
            .optional("default")
            .orElse(fields.flag("required").orElse(true) ? null : NullNode.instance);
    var input = new Input(fields.identifier("name"), type, fallback, secret);
    fields.get("default").ifPresent(input::bind);
    return input;
  }

  /** A value for every input, of its declared type. */
  public static ObjectNode bindAll(List<Input> inputs, ObjectNode given) {
    List<String> names = inputs.stream().map(Input::name).toList();
    for (var field : given.properties()) {
      Names.requireAmong(names, "input", field.getKey());
    }
    ObjectNode bound = Json.object();
    inputs.forEach(input -> bound.set(input.name(), input.bind(given.path(input.name()))));
    return bound;
  }

  public JsonNode bind(JsonNode given) {
    JsonNode value = given.isMissingNode() || given.isNull() ? fallback : given;
    if (value == null) {
      throw SluiceException.badParams("Missing input '" + name + "' (" + type.label() + ").");
    }
    if (value.isNull()) {
      return value;
    }
    String label = "inputs." + name;
    return switch (type) {
      case STRING -> TextNode.valueOf(new ValueType.Text().bind(value, label));
      case BOOLEAN -> BooleanNode.valueOf(new ValueType.Flag().bind(value, label));
      case NUMBER ->
          References.asNumber(value)
              .map(number -> Json.parse(number.toString(), label))
              .orElseThrow(
                  () ->
                      SluiceException.badParams(
                          "'%s' must be a number, not %s."
                              .formatted(label, Names.abbreviate(value.toString()))));
      case JSON -> value;
    };
  }
}
