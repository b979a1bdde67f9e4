package dev.sluice.entities.actions;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.Lazy;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.Call;
import dev.sluice.core.area.Preview;
import dev.sluice.core.call.Caller;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.token.CapabilityToken;
import dev.sluice.entities.model.EntityMethod;
import dev.sluice.flows.model.Flow;
import dev.sluice.flows.model.FlowOperation;
import dev.sluice.flows.model.RunStatus;
import java.util.List;

/**
 * A method over a flow. Its run has the reach of an agent, and an owner of its own, so only the
 * operator can read its steps.
 */
final class FlowMethodAction implements Action<ObjectNode> {
  private final MethodCall methodCall;
  private final ErrorRedactor errors;
  private final Call inner;
  private final Lazy<Action<ObjectNode>> start = new Lazy<>(this::bindStart);

  FlowMethodAction(MethodCall methodCall, Call call) {
    this.methodCall = methodCall;
    errors = new ErrorRedactor(call, List.of());
    var runner =
        new Caller(
                Caller.Role.TOKEN,
                call.caller().name() + "/" + methodCall.name(),
                CapabilityToken.methodSession(call.caller()),
                List.of(call.workspace().id()),
                null)
            .onBehalfOf(call.caller().person());
    inner =
        call.detached(
            call.gateway().scope(call.scope().showsPseudonyms() ? runner : runner.asProgram()));
  }

  @Override
  public Classification classify() {
    return Classification.risky("its method can change data");
  }

  @Override
  public Preview preview() {
    Action<ObjectNode> pinned = start.get();
    Preview run = errors.redacting(pinned::preview);
    return new Preview(
        methodCall.shown(),
        run.findings(),
        Classification.READ,
        () -> methodCall.shown().set("runs", requireNonNull(run.whole()).get()));
  }

  @Override
  public ObjectNode run() {
    String id = errors.redacting(start.get()::run).path("run").asText();
    ObjectNode run =
        errors.redacting(inner.nested(new FlowOperation.GetRun(id, null, Integer.MAX_VALUE))::run);
    String status = run.path("status").asText();
    if (status.equals(RunStatus.FAILED.label())) {
      throw SluiceException.queryError(
          "The method failed, and may have done part of its work. The operator can see why in the activity log.");
    }
    if (!status.equals(RunStatus.SUCCEEDED.label())) {
      throw new SluiceException(
          ErrorCode.OUTCOME_UNKNOWN,
          "The method has not finished, and may yet. Do not call it again; the operator can see how it stands.");
    }
    return shaped(run.path("result"));
  }

  private Action<ObjectNode> bindStart() {
    EntityMethod.PinnedFlow pin = requireNonNull(methodCall.method().flow());
    Saved<Flow> flow = inner.scope().find(Flow.class, pin.name()).orElse(null);
    if (flow == null || !pin.matches(flow, inner.scope())) {
      throw new SluiceException(
          ErrorCode.CAP_DENIED,
          "This method has changed since the operator vetted it, and must be defined again.");
    }
    return inner.nested(new FlowOperation.Start(flow, methodCall.arguments(), null));
  }

  private ObjectNode shaped(JsonNode result) {
    if (result.has("columns") && result.has("rows")) {
      return methodCall.returningRows(result);
    }
    ArrayNode all =
        result instanceof ArrayNode list
            ? list
            : result.isMissingNode() ? Json.array() : Json.array().add(result);
    return methodCall.returning(
        methodCall.method().returns() == EntityMethod.Returns.COLLECTION
            ? all
            : all.isEmpty() ? NullNode.instance : all.get(0));
  }
}
