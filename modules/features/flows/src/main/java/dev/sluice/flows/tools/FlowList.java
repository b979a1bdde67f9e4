package dev.sluice.flows.tools;

import dev.sluice.core.Json;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.flows.model.Flow;

@Tool(
    about = "List saved flows (runbooks) and their inputs.",
    audience = Audience.LISTED,
    listedIf = HasRunnableFlow.class,
    yieldsRows = true)
record FlowList() implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return Plan.answer(Json.listing("flows", scope.list(Flow.class), Flow::summary));
  }
}
