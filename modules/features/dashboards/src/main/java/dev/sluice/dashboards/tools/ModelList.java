package dev.sluice.dashboards.tools;

import dev.sluice.core.Json;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.dashboards.model.Defined;
import dev.sluice.dashboards.model.Model;

@Tool(about = "List the models and their inputs.", yieldsRows = true)
record ModelList() implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return Plan.answer(
        Json.listing(
            "models",
            scope.list(Model.class),
            saved -> Defined.summary(saved, "description", "inputs")));
  }
}
