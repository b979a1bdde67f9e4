package dev.sluice.tools.workspace;

import dev.sluice.core.Json;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;

@Tool(about = "List the workspaces that you can reach.", yieldsRows = true)
record WorkspaceList() implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return Plan.answer(
        Json.listing(
            "workspaces",
            scope.workspaces(),
            workspace -> workspace.describe().put("current", workspace.equals(scope.workspace()))));
  }
}
