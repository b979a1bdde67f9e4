package dev.sluice.flows.tools;

import static dev.sluice.core.tool.Syntax.CODE;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Effect;
import dev.sluice.core.Json;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.plan.StoreChange;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.Vouchable;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.flows.model.Flow;
import dev.sluice.flows.model.FlowOperation;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    about =
        "Check and save a flow: a runbook of tool calls. A definition is {name, inputs: [{name, type, default, secret}], "
            + "steps: [{id, tool, arguments, when, assert, until, forEach, waitMs, retries, timeoutMs}], cleanup: [steps], result}. "
            + "In arguments, an object whose one field $ref is a pointer such as /inputs/id or /steps/find/rows/0/0 is a value, and ${/inputs/id} is text. "
            + "SQL takes values only in params. A condition is {left, op, right}.",
    example =
        "--definition '{\"name\": \"pause\", \"steps\": [{\"id\": \"rest\", \"waitMs\": 500}]}'",
    atLeast = Effect.ORGANIZE,
    atMost = Effect.WRITE)
record FlowSave(
    @Arg(value = "The flow, in JSON or YAML.", sensitive = true, syntax = CODE) JsonNode definition,
    @Arg("Refuse unless the saved flow is at this revision; 0 for none.")
        @Nullable Long expectedRevision,
    @Arg(
            value =
                "Vouch that each step only reads. It then runs where changes are denied, until an agent edits it.",
            operatorOnly = true)
        @Nullable Boolean readOnly)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return Plan.prepare(new FlowOperation.Check(definition), flow -> vouch(flow, scope));
  }

  private Plan vouch(Flow checked, Scope scope) {
    Saved<Flow> before = scope.find(Flow.class, checked.name()).orElse(null);
    var flow =
        new Flow(
            checked.definition(),
            Vouchable.afterSave(readOnly, Vouchable.isVouched(before), scope.caller()));
    return flow.readOnly() == null
        ? save(flow, scope)
        : Plan.prepare(new FlowOperation.CheckReads(flow), reads -> save(reads, scope));
  }

  private Plan save(Flow flow, Scope scope) {
    var _ = scope.findAt(Flow.class, flow.name(), expectedRevision);
    var change =
        new StoreChange(
            List.of(scope.put(flow.name(), flow)),
            Json.object().set("definition", flow.definition()));
    return Plan.run(change, applied -> applied.saved().getFirst().heading());
  }
}
