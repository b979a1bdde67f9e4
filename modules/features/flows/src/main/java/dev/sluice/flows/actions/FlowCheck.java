package dev.sluice.flows.actions;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Effect;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Call;
import dev.sluice.core.area.StepPreview;
import dev.sluice.core.call.Caller;
import dev.sluice.core.call.Request;
import dev.sluice.core.text.Names;
import dev.sluice.core.tool.Argument;
import dev.sluice.core.tool.ToolSpec;
import dev.sluice.core.tool.ValueType;
import dev.sluice.flows.model.Flow;
import dev.sluice.flows.template.Arguments;
import dev.sluice.flows.template.DefinitionText;
import dev.sluice.flows.template.Fields;
import dev.sluice.flows.template.Input;
import dev.sluice.flows.template.References;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Everything that can be known to be wrong with a flow before it runs. */
final class FlowCheck {
  private final Call call;
  private final Arguments standIns;
  private final Set<String> inputs = new LinkedHashSet<>();
  private final Set<String> earlier = new LinkedHashSet<>();

  FlowCheck(Call call) {
    this.call = call;
    standIns =
        new Arguments(
            call.scope().tools(),
            Caller.agent("flow", List.of(call.workspace().id())),
            _ -> Optional.empty());
  }

  Flow check(JsonNode given) {
    ObjectNode json = DefinitionText.read(given, "flow");
    Definition definition = Definition.of(json);
    for (Input input : definition.inputs()) {
      Fields.check("Input '" + input.name() + "'", () -> check(input));
    }
    for (int i = 0; i < definition.allSteps().size(); i++) {
      Step step = definition.allSteps().get(i);
      boolean cleanup = i >= definition.steps().size();
      JsonNode source =
          cleanup
              ? json.path("cleanup").path(i - definition.steps().size())
              : json.path("steps").path(i);
      Fields.check("Step '" + step.id() + "'", () -> check(step, source, cleanup));
    }
    definition.cleanup().forEach(step -> earlier.remove(step.id()));
    Fields.check(
        "The result",
        () -> {
          References.refuseMistyped(json.path("result"));
          References.in(definition.result())
              .forEach(pointer -> checkReference(pointer, List.of("inputs", "steps")));
        });
    Fields.check("The definition", () -> refuseSecrets(json));
    return new Flow(json, null);
  }

  /** Refuses a flow with a step that is known to be more than a read. The run judges each again. */
  Flow requireReads(Flow flow) {
    for (Step step : Definition.of(flow.definition()).allSteps()) {
      if (step.tool() != null && effectOf(step.tool(), step.arguments()) != Effect.READ) {
        throw SluiceException.badParams(
            "Step '" + step.id() + "' is not a read, so the flow cannot be readOnly.");
      }
    }
    return flow;
  }

  private Effect effectOf(String tool, ObjectNode arguments) {
    try {
      return call.previewStep(
              standIns.caller(),
              Request.of(tool, standIns.fill(tool, arguments)),
              StepPreview.Depth.OUTLINE)
          .agreed()
          .effect();
    } catch (SluiceException unjudged) {
      return unjudged.code() == ErrorCode.POLICY_DENIED
          ? Effect.RISKY
          : standIns.tools().get(tool, standIns.caller()).declaration().atLeast();
    }
  }

  private void check(Input input) {
    if (!inputs.add(input.name())) {
      throw SluiceException.badParams("Two inputs have this name.");
    }
    refuseSecrets(Json.object().set(input.name(), input.fallback()));
  }

  private void check(Step step, JsonNode source, boolean cleanup) {
    References.refuseMistyped(source);
    refuseSecrets(source);
    var roots =
        new ArrayList<>(cleanup ? List.of("inputs", "steps", "error") : List.of("inputs", "steps"));
    if (step.forEach() != null) {
      if (!step.forEach().isArray() && References.pointerOf(step.forEach()) == null) {
        throw SluiceException.badParams("'forEach' takes a list, or a $ref to one.");
      }
      References.in(step.forEach()).forEach(pointer -> checkReference(pointer, roots));
      roots.addAll(List.of("item", "index"));
    }
    step.referencesBefore().forEach(pointer -> checkReference(pointer, roots));
    if (!earlier.add(step.id())) {
      throw SluiceException.badParams("Two steps have this id.");
    }
    step.referencesAfter().forEach(pointer -> checkReference(pointer, roots));
    if (step.tool() != null) {
      var _ = standIns.fill(step.tool(), step.arguments());
      checkCall(step, standIns.tools().get(step.tool(), standIns.caller()));
    }
  }

  private static void checkCall(Step step, ToolSpec tool) {
    if (step.repeats() && tool.declaration().atLeast() != Effect.READ) {
      throw SluiceException.badParams(
          "Only a read can be retried or polled, and " + tool.name() + " is not one.");
    }
    for (Argument argument : tool.shape().arguments()) {
      boolean secret =
          argument.type() instanceof ValueType.SecretText
              || (argument.name().equals("value") && step.arguments().path("secret").asBoolean());
      JsonNode value = step.arguments().path(argument.name());
      if (secret
          && value.isValueNode()
          && !value.isNull()
          && References.in(value).findAny().isEmpty()) {
        throw DefinitionText.inlineSecret();
      }
    }
  }

  private void checkReference(String pointer, List<String> roots) {
    String root = References.root(pointer);
    if (!roots.contains(root)) {
      throw SluiceException.badParams(
          "The reference %s must start with one of /%s."
              .formatted(Names.abbreviate(pointer), String.join(", /", roots)));
    }
    Set<String> names = root.equals("inputs") ? inputs : earlier;
    if ((root.equals("inputs") || root.equals("steps"))
        && !names.contains(References.name(pointer))) {
      throw SluiceException.unknown(
          ErrorCode.BAD_PARAMS,
          root.equals("inputs") ? "input" : "earlier step",
          References.name(pointer),
          names);
    }
  }

  private void refuseSecrets(JsonNode part) {
    DefinitionText.refuseSecrets(part, call.masker());
  }
}
