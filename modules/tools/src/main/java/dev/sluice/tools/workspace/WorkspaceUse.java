package dev.sluice.tools.workspace;

import dev.sluice.core.Effect;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.ActiveWorkspace;
import dev.sluice.core.saved.Workspace;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;

@Tool(
    about =
        "Make a workspace the active one. Running MCP servers and other shells stay where they are.",
    example = "--name demo",
    atMost = Effect.WRITE,
    audience = Audience.OPERATOR)
record WorkspaceUse(@Arg(value = "The workspace.", names = Workspace.class) String name)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    Workspace chosen = scope.in(name).workspace();
    return Plan.change(
        chosen.describe(), scope.put(ActiveWorkspace.NAME, new ActiveWorkspace(chosen.id())));
  }
}
