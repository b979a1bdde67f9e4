package dev.sluice.transport.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.ExactNumber;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Caller;
import dev.sluice.core.call.Consent;
import dev.sluice.core.call.Gateway;
import dev.sluice.core.call.Outcome;
import dev.sluice.core.call.Progress;
import dev.sluice.core.call.Request;
import dev.sluice.core.text.Names;
import dev.sluice.core.tool.ToolSpec;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** {@code POST /data/v1}: the entity wire. Each action is a call of one entity tool. */
record EntityEndpoint(Gateway gateway, int maxBodyBytes) implements Endpoint {
  static final int VERSION = 1;
  private static final int MAX_REPLY_BYTES = 1_000_000;
  private static final List<String> META =
      List.of("count", "offset", "limit", "total", "truncated", "clamped");

  /** {@code data} is the result's field that is the reply's data, or null for all of it. */
  private record WireAction(String tool, @Nullable String data) {}

  private static final Map<String, WireAction> ACTIONS =
      Map.of(
          "get_schema_digest",
          new WireAction("entity_schema_digest", null),
          "query_entities",
          new WireAction("entity_query", "entities"),
          "get_entity",
          new WireAction("entity_get", "entity"),
          "create_entity",
          new WireAction("entity_create", null),
          "update_entity",
          new WireAction("entity_update", null),
          "delete_entity",
          new WireAction("entity_delete", null),
          "call_method",
          new WireAction("entity_call_method", null));

  /** Tools convert a value from text for the sake of command lines. The wire takes it as it is. */
  private static final Map<String, JsonNodeType> TYPES =
      Map.of(
          "dataclass",
          JsonNodeType.STRING,
          "name",
          JsonNodeType.STRING,
          "filter",
          JsonNodeType.STRING,
          "orderBy",
          JsonNodeType.STRING,
          "values",
          JsonNodeType.OBJECT,
          "params",
          JsonNodeType.ARRAY,
          "args",
          JsonNodeType.ARRAY);

  @Override
  public String path() {
    return "/data/v1";
  }

  @Override
  public Access access() {
    return Access.TOKEN_AFTER_BODY;
  }

  @Override
  public Reply serve(HttpCall httpCall) {
    ObjectNode envelope = httpCall.jsonBody();
    if (!envelope.path("v").isNumber() || envelope.path("v").doubleValue() != VERSION) {
      return failure(
          400,
          "BAD_VERSION",
          "This server speaks version " + VERSION + ": send \"v\":" + VERSION + ".");
    }
    WireAction action = ACTIONS.get(envelope.path("action").asText());
    if (action == null) {
      return failure(
          400,
          "UNKNOWN_ACTION",
          "'action' must be one of " + String.join(", ", new TreeSet<>(ACTIONS.keySet())) + ".");
    }
    Caller caller = httpCall.tokenHolder().entityCaller();
    ObjectNode arguments =
        checked(envelope.path("params"), gateway.tools().get(action.tool(), caller))
            .put("maxBytes", MAX_REPLY_BYTES);
    // This wire has no confirmation step. The operator's grant counts as the confirmation.
    Outcome outcome =
        gateway.call(
            caller,
            Request.of(action.tool(), arguments)
                .with(Consent.YES)
                .watchedBy(httpCall.cancellation(), Progress.NONE));
    return outcome instanceof Outcome.Done
        ? success(action, outcome.json())
        : failure(outcome.json());
  }

  @Override
  public Reply refusal(int status, SluiceException failure) {
    Reply reply = failure(failure.toJson());
    return status == 405 ? new Reply(status, reply.headers(), reply.body()) : reply;
  }

  /** The tool's own arguments only: nothing on this wire picks a connection or a workspace. */
  private static ObjectNode checked(JsonNode params, ToolSpec tool) {
    if (!params.isObject() && !params.isMissingNode() && !params.isNull()) {
      throw SluiceException.badParams("'params' must be an object.");
    }
    List<String> valid =
        tool.shape().names().stream().filter(name -> !name.equals("connection")).toList();
    ObjectNode arguments = Json.object();
    params.forEachEntry(
        (name, value) -> {
          Names.requireAmong(valid, "parameter", name);
          JsonNodeType type = TYPES.getOrDefault(name, value.getNodeType());
          if (type != value.getNodeType() && !value.isNull()) {
            throw SluiceException.badParams(
                "'" + name + "' must be a JSON " + type.name().toLowerCase(Locale.ROOT) + ".");
          }
          arguments.set(name, value);
        });
    return arguments;
  }

  private static Reply success(WireAction action, ObjectNode result) {
    // The gateway's hint says that it cut values, which this wire has no field to report.
    if (result.has("hint")) {
      return failure(
          422,
          "QUERY_ERROR",
          "The action ran, but its result is larger than "
              + MAX_REPLY_BYTES
              + " bytes. Ask for fewer attributes.");
    }
    JsonNode masked = result.remove("masked");
    // The contract has no undo. The operator finds it in the activity log.
    result.remove("undo");
    ObjectNode reply =
        Json.object()
            .put("v", VERSION)
            .put("ok", true)
            .set("data", withNumbers(action.data() == null ? result : result.path(action.data())));
    if (result.has("total")) {
      reply.set("meta", result.retain(META));
    }
    return Reply.json(200, masked == null ? reply : reply.set("masked", masked));
  }

  private static JsonNode withNumbers(JsonNode value) {
    return switch (value) {
      case ExactNumber digits -> new POJONode(new RawValue(digits.textValue()));
      case ArrayNode array -> Json.array(array.valueStream().toList(), EntityEndpoint::withNumbers);
      case ObjectNode object -> {
        ObjectNode copy = Json.object();
        object.forEachEntry((name, field) -> copy.set(name, withNumbers(field)));
        yield copy;
      }
      default -> value;
    };
  }

  private static Reply failure(ObjectNode failed) {
    JsonNode error = failed.path("error");
    ErrorCode code =
        switch (ErrorCode.valueOf(error.path("code").asText())) {
          case BAD_PARAMS, TOO_LARGE -> ErrorCode.BAD_PARAMS;
          case AUTH_DENIED -> ErrorCode.AUTH_DENIED;
          case CAP_DENIED, POLICY_DENIED, CONFIRMATION_REQUIRED, APPROVAL_REQUIRED ->
              ErrorCode.CAP_DENIED;
          case NOT_FOUND -> ErrorCode.NOT_FOUND;
          case QUERY_ERROR, CONFLICT, TIMEOUT -> ErrorCode.QUERY_ERROR;
          case RATE_LIMITED -> ErrorCode.RATE_LIMITED;
          case CONNECTION_FAILED, HOST_KEY_UNTRUSTED, CANCELLED, OUTCOME_UNKNOWN, INTERNAL ->
              ErrorCode.INTERNAL;
        };
    String message =
        error.path("code").asText().equals("INTERNAL")
            ? "The server failed. Its operator can see why."
            : error.path("message").asText();
    String more =
        failed.has("approval")
            ? " Its approval is " + failed.path("approval").asText() + "."
            : code != ErrorCode.INTERNAL
                    && error.has("hint")
                    && !error.path("hint").asText().contains("timeoutMs")
                ? " " + error.path("hint").asText()
                : "";
    return failure(Reply.statusOf(code), code.name(), message + more);
  }

  private static Reply failure(int status, String code, String message) {
    ObjectNode reply = Json.object().put("v", VERSION).put("ok", false);
    reply.putObject("error").put("code", code).put("message", message);
    return Reply.json(status, reply);
  }
}
