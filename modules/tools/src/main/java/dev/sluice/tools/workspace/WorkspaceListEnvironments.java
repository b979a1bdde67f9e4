package dev.sluice.tools.workspace;

import dev.sluice.core.Json;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;

@Tool(
    about = "List the workspace's environments: named sets of variables that override its own.",
    yieldsRows = true)
record WorkspaceListEnvironments() implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return Plan.answer(
        Json.listing(
            "environments",
            Variables.byEnvironment(scope).entrySet(),
            environment ->
                Json.object()
                    .put("name", environment.getKey())
                    .put("variables", environment.getValue().size())));
  }
}
