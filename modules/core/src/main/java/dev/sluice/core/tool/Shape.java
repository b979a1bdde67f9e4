package dev.sluice.core.tool;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of a record: binds JSON to them and describes them as a schema. A component that is
 * a record and has no {@link Arg} stands for the arguments of that record, so tools can share them.
 */
public final class Shape<T> {
  private final Constructor<T> constructor;
  private final RecordComponent[] components;
  private final SequencedMap<String, Argument> arguments = new LinkedHashMap<>();

  /** By its component's name, each record whose arguments count as this one's own. */
  private final Map<String, Shape<?>> included = new HashMap<>();

  public Shape(Class<T> record) {
    components = record.getRecordComponents();
    var javaTypes = new Class<?>[components.length];
    for (int i = 0; i < components.length; i++) {
      RecordComponent component = components[i];
      javaTypes[i] = component.getType();
      if (javaTypes[i].isRecord() && !component.isAnnotationPresent(Arg.class)) {
        Shape<?> shared = new Shape<>(javaTypes[i]);
        included.put(component.getName(), shared);
        arguments.putAll(shared.arguments);
      } else {
        arguments.put(component.getName(), Argument.of(component));
      }
    }
    try {
      constructor = record.getDeclaredConstructor(javaTypes);
      constructor.setAccessible(true);
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(record + " is not a record", e);
    }
  }

  public List<Argument> arguments() {
    return List.copyOf(arguments.values());
  }

  public Set<String> names() {
    return Collections.unmodifiableSet(arguments.keySet());
  }

  public Optional<Argument> argument(String name) {
    return Optional.ofNullable(arguments.get(name));
  }

  /** Refuses a field that is neither an argument nor one of {@code alsoValid}. */
  public void refuseUnknown(ObjectNode given, Set<String> alsoValid) {
    for (var field : given.properties()) {
      if (!arguments.containsKey(field.getKey()) && !alsoValid.contains(field.getKey())) {
        var valid = new LinkedHashSet<>(arguments.keySet());
        valid.addAll(alsoValid);
        throw SluiceException.unknown(ErrorCode.BAD_PARAMS, "argument", field.getKey(), valid);
      }
    }
  }

  /** Builds the record from its own fields of {@code given}; errors name {@code prefix + field}. */
  public T bind(ObjectNode given, String prefix) {
    var values = new @Nullable Object[components.length];
    for (int i = 0; i < values.length; i++) {
      String name = components[i].getName();
      Shape<?> shared = included.get(name);
      JsonNode value = given.get(name);
      if (shared != null) {
        values[i] = shared.bind(given, prefix);
        continue;
      }
      Argument argument = requireNonNull(arguments.get(name));
      if (value != null && !value.isNull()) {
        values[i] = argument.type().bind(value, prefix + name);
      } else if (argument.required()) {
        throw SluiceException.badParams("Missing argument '" + prefix + name + "'.")
            .hint(argument.description())
            .detail("missing", prefix + name);
      } else if (components[i].getType() == boolean.class) {
        values[i] = false;
      }
    }
    try {
      return constructor.newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw e.getCause() instanceof SluiceException refusal
          ? refusal
          : new IllegalStateException(e);
    }
  }

  /** The JSON schema that agents get, in the plain subset that every MCP client accepts. */
  public ObjectNode schema() {
    ObjectNode schema = Json.object().put("type", "object");
    ObjectNode properties = schema.putObject("properties");
    for (Argument argument : arguments.values()) {
      if (!argument.operatorOnly()) {
        ObjectNode property = argument.type().schema();
        // Every word of a listed tool costs its agent context, and these only repeat the name.
        boolean obvious = argument.description().matches("Its name\\.|The \\w+\\.");
        properties.set(
            argument.name(),
            obvious ? property : property.put("description", argument.description()));
      }
      if (argument.required()) {
        schema.withArrayProperty("required").add(argument.name());
      }
    }
    return schema;
  }
}
