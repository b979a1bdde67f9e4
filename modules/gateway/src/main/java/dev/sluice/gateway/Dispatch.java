package dev.sluice.gateway;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.Json;
import dev.sluice.core.Policy;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Caller;
import dev.sluice.core.call.Consent;
import dev.sluice.core.call.Deadline;
import dev.sluice.core.call.Request;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.tool.Argument;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.CallOptions;
import dev.sluice.core.tool.ToolSpec;

/** The first half of the pipeline: finds the tool and the workspace, binds, and plans. */
record Dispatch(
    GatewayParts parts, Deadlines deadlines, Caller caller, Request request, Trace trace) {
  private static final int MAX_FORWARDS = 4;
  private static final int MAX_REASON_CHARACTERS = 1_000;

  /** A bound call and what its tool wants done. */
  record Planned(CallContext call, WorkspaceScope scope, Plan plan) {
    Judge judge() {
      return new Judge(call, scope);
    }
  }

  ObjectNode run(Deadline deadline) {
    Planned planned = plan(parts, caller, request, trace);
    deadline.allow(
        requireNonNullElse(planned.call().options().timeoutMs(), CallOptions.DEFAULT_TIMEOUT_MS));
    try (var _ = deadlines.watch(request.cancellation(), deadline)) {
      ObjectNode result = planned.judge().carryOut(planned.plan());
      planned.call().finishRows();
      return result;
    }
  }

  static Planned plan(GatewayParts parts, Caller caller, Request request, Trace trace) {
    if (request.consent() instanceof Consent.Step step) {
      step.secrets().forEach(trace::hideInput);
      trace.note("run", step.run());
      trace.note("step", step.step());
    }
    Request current = request;
    for (int forwards = 0; forwards <= MAX_FORWARDS; forwards++) {
      trace.calling(current);
      CallOptions options = CallOptions.SHAPE.bind(current.arguments(), "");
      WorkspaceScope scope = WorkspaceScope.of(parts, caller, options.workspace());
      trace.within(scope.workspace(), options);
      ToolSpec tool = parts.tools().get(current.tool(), caller);
      admit(parts, tool, scope, current.arguments());
      Plan plan = tool.bind(current.arguments()).plan(scope);
      if (!(plan instanceof Plan.Forward forward)) {
        return new Planned(
            new CallContext(
                parts,
                scope,
                tool,
                options,
                withMaskedRows(current, trace),
                trace,
                new Clearance()),
            scope,
            plan);
      }
      current = forwarded(current, forward);
    }
    throw SluiceException.tooLarge("Calls of tool_call nest at most " + MAX_FORWARDS + " deep.");
  }

  /** Rows that are streamed bypass the reply, so they are masked on their way. */
  private static Request withMaskedRows(Request request, Trace trace) {
    RowSink sink = request.rows();
    return sink == null ? request : request.streamingTo(new MaskedRows(trace::masker, sink));
  }

  /** The refusals that need no plan. */
  private static void admit(
      GatewayParts parts, ToolSpec tool, WorkspaceScope scope, ObjectNode arguments) {
    if (!tool.declaration().alwaysOn()) {
      if (!scope.caller().isOperator() && scope.workspace().effectivePolicy() == Policy.DISABLED) {
        throw Judge.denial(scope.workspace(), Classification.READ);
      }
      var _ = parts.maskers().current();
    }
    if (tool.audience() == Audience.OPERATOR && scope.caller().role() == Caller.Role.IN_BROWSER) {
      scope.requireRole(tool.declaration().inConsole()[0]);
    } else if (tool.audience() == Audience.OPERATOR) {
      scope.requireOperator("call " + tool.name());
    }
    arguments.forEachEntry(
        (name, value) -> {
          if (!value.isNull()
              && tool.shape().argument(name).filter(Argument::operatorOnly).isPresent()) {
            scope.requireOperator("set '" + name + "'");
          }
        });
    MarkerCheck.refuseIn(tool, arguments);
    if (arguments.path("reason").asText().length() > MAX_REASON_CHARACTERS
        && !tool.shape().names().contains("reason")) {
      throw SluiceException.badParams("'reason' is a sentence, of at most 1,000 characters.");
    }
  }

  /** The inner call takes the outer one's common arguments, unless it has its own. */
  private static Request forwarded(Request outer, Plan.Forward forward) {
    ObjectNode arguments = Json.object().setAll(outer.arguments());
    arguments.retain(CallOptions.SHAPE.names()).setAll(forward.arguments());
    return new Request(
        forward.tool(),
        arguments,
        outer.preview() || forward.preview(),
        outer.consent(),
        outer.cancellation(),
        outer.progress(),
        outer.rows(),
        outer.operatorsText());
  }
}
