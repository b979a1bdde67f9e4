package dev.sluice.entities.model;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.Labelled;
import dev.sluice.core.SluiceException;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.flows.model.Flow;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A vetted action: SQL, or a flow at one revision. Callers see only {@link #describe}.
 *
 * @param writes whether its SQL needs a session that can write
 */
public record EntityMethod(
    List<Parameter> args,
    Returns returns,
    @Nullable String purpose,
    @Nullable String sql,
    boolean writes,
    @Nullable PinnedFlow flow) {
  public enum Returns implements Labelled {
    OBJECT,
    COLLECTION
  }

  public enum ArgumentType implements Labelled {
    TEXT,
    NUMBER,
    BOOLEAN,
    OBJECT,
    COLLECTION
  }

  /**
   * A flow as the operator vetted it.
   *
   * @param parts the {@link FlowParts} that it had then; a method from release 0.1.0 has none
   */
  public record PinnedFlow(String name, long revision, @Nullable Map<String, String> parts) {
    public static PinnedFlow of(Saved<Flow> flow, Scope scope) {
      return new PinnedFlow(flow.name(), flow.revision(), FlowParts.of(flow.value(), scope));
    }

    public boolean matches(Saved<Flow> flow, Scope scope) {
      try {
        return flow.revision() == revision
            && FlowParts.of(flow.value(), scope).equals(requireNonNullElse(parts, Map.of()));
      } catch (SluiceException cannotBeVetted) {
        return false;
      }
    }
  }

  public record Parameter(
      String name, ArgumentType type, boolean required, @Nullable String purpose) {
    /** The value, of this type. Command lines and MCP clients send each type as text. */
    JsonNode bind(JsonNode given) {
      if (given.isNull()) {
        if (required) {
          throw SluiceException.badParams("Missing argument '" + name + "'.");
        }
        return given;
      }
      JsonNode value = given.isTextual() && type != ArgumentType.TEXT ? parsed(given) : given;
      boolean fits =
          switch (type) {
            case TEXT -> value.isTextual();
            case NUMBER -> value.isNumber();
            case BOOLEAN -> value.isBoolean();
            case OBJECT -> value.isObject();
            case COLLECTION -> value.isArray();
          };
      if (!fits) {
        throw SluiceException.badParams(
            "The argument '" + name + "' must be of type " + type.label() + ".");
      }
      return value;
    }

    ObjectNode describe() {
      return Json.object()
          .put("name", name)
          .put("type", type.label())
          .put("required", required)
          .put("purpose", requireNonNullElse(purpose, ""));
    }

    private static JsonNode parsed(JsonNode text) {
      try {
        return Json.MAPPER.readTree(text.textValue());
      } catch (JsonProcessingException notJson) {
        return text;
      }
    }
  }

  /** A value for each parameter, in order; null for an optional one that was left out. */
  public List<JsonNode> bind(List<JsonNode> given) {
    if (given.size() > args.size()) {
      throw SluiceException.badParams(
          "The method takes " + args.size() + " arguments, not " + given.size() + ".");
    }
    return IntStream.range(0, args.size())
        .mapToObj(i -> args.get(i).bind(i < given.size() ? given.get(i) : NullNode.instance))
        .toList();
  }

  public ObjectNode describe(String name) {
    return Json.object()
        .put("name", name)
        .<ObjectNode>set("args", Json.array(args, Parameter::describe))
        .put("return", returns.label())
        .put("purpose", requireNonNullElse(purpose, ""));
  }
}
