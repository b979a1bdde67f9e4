package dev.sluice.tools.workspace;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.TargetConnection;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;

@Tool(
    about = "Start here: the workspace, its policy and its connections.",
    audience = Audience.LISTED,
    alwaysOn = true)
record WorkspaceCurrent() implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    ObjectNode result = scope.workspace().describe();
    ArrayNode connections = result.putArray("connections");
    for (var type : TargetConnection.TYPES) {
      for (Saved<? extends TargetConnection> saved : scope.list(type)) {
        connections
            .addObject()
            .put("name", saved.name())
            .put("area", saved.value().area())
            .setAll(saved.value().describe());
      }
    }
    return Plan.answer(result);
  }
}
