package dev.sluice.tools.workspace;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Policy;
import dev.sluice.core.api.SavedRequest;
import dev.sluice.core.flow.Flow;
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
    ObjectNode result =
        scope.workspace().describe().put("allows", allowance(scope.workspace().effectivePolicy()));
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
    int requests = scope.list(SavedRequest.class).size();
    int flows = scope.list(Flow.class).size();
    if (requests + flows > 0) {
      result.putObject("saved").put("requests", requests).put("flows", flows);
    } else if (connections.isEmpty()) {
      result.put(
          "hint",
          "Nothing is set up in this workspace. Connections are added by db_create_connection and ssh_create_connection.");
    }
    return Plan.answer(result);
  }

  /** In words, so that an agent does not learn its policy from a refusal. */
  private static String allowance(Policy policy) {
    return switch (policy) {
      case FULL_ACCESS -> "reads and writes; risky calls need confirmation";
      case GUARDED -> "reads; writes need confirmation";
      case SUPERVISED -> "reads; writes need a person's approval";
      case READ_ONLY, AUTO -> "reads only";
      case DISABLED -> "nothing";
    };
  }
}
