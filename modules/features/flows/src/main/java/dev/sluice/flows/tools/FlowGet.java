package dev.sluice.flows.tools;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.flows.model.Flow;

@Tool(
    about = "Show a flow's definition and revision.",
    example = "--flow restock",
    yieldsRows = true)
record FlowGet(@Arg(value = "Its name.", names = Flow.class) String flow) implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    Saved<Flow> saved = scope.get(Flow.class, flow);
    return Plan.answer(
        saved
            .heading()
            .put("savedBy", saved.agentEdited() ? "an agent" : "the operator")
            .put("updatedAt", saved.updatedAt().toString())
            .set("definition", saved.value().definition()));
  }
}
