package dev.sluice.flows.template;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.Labelled;
import dev.sluice.core.SluiceException;
import dev.sluice.core.text.Names;
import dev.sluice.core.tool.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The fields of one object in a definition, converted as a tool's arguments are. */
public record Fields(ObjectNode json) {
  public static Fields of(JsonNode value, String what, String... valid) {
    if (!(value instanceof ObjectNode json)) {
      throw SluiceException.badParams(
          "Write the %s as an object, with fields among: %s."
              .formatted(what, String.join(", ", valid)));
    }
    for (var field : json.properties()) {
      Names.requireAmong(List.of(valid), "field", field.getKey());
    }
    return new Fields(json);
  }

  /** Runs {@code work}; a failure names {@code place} before its own message. */
  public static <T> T within(String place, Supplier<T> work) {
    try {
      return work.get();
    } catch (SluiceException fault) {
      throw placed(place, fault);
    }
  }

  public static SluiceException placed(String place, SluiceException fault) {
    return new SluiceException(fault.code(), place + ": " + fault.getMessage(), fault)
        .hint(fault.toJson().at("/error/hint").textValue());
  }

  public static void check(String place, Runnable check) {
    var _ =
        within(
            place,
            () -> {
              check.run();
              return true;
            });
  }

  public Optional<JsonNode> get(String name) {
    return json.optional(name).filter(value -> !value.isNull());
  }

  public Optional<String> text(String name) {
    return get(name).map(value -> new ValueType.Text().bind(value, name));
  }

  public String required(String name) {
    return text(name).orElseThrow(() -> SluiceException.badParams("'" + name + "' is missing."));
  }

  /** A name that can stand in a reference. */
  public String identifier(String name) {
    String text = required(name);
    if (!text.matches("[\\w-]{1,64}")) {
      throw SluiceException.badParams(
          "'" + name + "' takes up to 64 letters, digits, dashes and underscores.");
    }
    return text;
  }

  public <T extends Enum<T> & Labelled> Optional<T> choice(String name, Class<T> type) {
    var choice = new ValueType.Choice(List.of(type.getEnumConstants()));
    return get(name).map(value -> type.cast(choice.bind(value, name)));
  }

  /** An object, which may be given as JSON text. One that is left out is empty. */
  public ObjectNode object(String name) {
    return get(name)
        .map(value -> new ValueType.AnyObject().bind(value, name))
        .orElseGet(Json::object);
  }

  public Optional<Boolean> flag(String name) {
    return get(name).map(value -> new ValueType.Flag().bind(value, name));
  }

  public Optional<Integer> whole(String name, int min, int max) {
    return get(name).map(value -> (Integer) new ValueType.Whole(min, max, true).bind(value, name));
  }

  /** Reads each element of a list. A fault names the element by its {@code key} field. */
  public <T> List<T> list(String name, String what, String key, Function<JsonNode, T> element) {
    JsonNode list = get(name).orElseGet(Json::array);
    if (!list.isArray()) {
      throw SluiceException.badParams("'" + name + "' must be a list.");
    }
    var read = new ArrayList<T>();
    for (JsonNode item : list) {
      String label =
          item.hasNonNull(key)
              ? "'" + Names.abbreviate(item.get(key).asText()) + "'"
              : String.valueOf(read.size() + 1);
      read.add(within(what + " " + label, () -> element.apply(item)));
    }
    return List.copyOf(read);
  }
}
