package dev.sluice.tools.workspace;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.Policy;
import dev.sluice.core.people.ApprovalRules;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.ConnectionNote;
import dev.sluice.core.saved.Kind;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.TargetConnection;
import dev.sluice.core.saved.Workspace;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;

@Tool(
    about = "Start here: the workspace, its policy, its connections and the notes on them.",
    audience = Audience.LISTED,
    alwaysOn = true,
    yieldsRows = true)
record WorkspaceCurrent() implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    ObjectNode result =
        scope.workspace().describe().put("allows", allowance(scope.workspace().effectivePolicy()));
    scope
        .find(ApprovalRules.class, ApprovalRules.NAME)
        .ifPresent(rules -> result.setAll(rules.value().describe()));
    if (scope.showsPseudonyms()) {
      result.put(
          "pseudonyms",
          "Personal values read [KIND:HANDLE]. Pass one as it is in SQL params, a log_search pattern or an API request, and Sluice puts the real value in.");
    }
    ArrayNode connections = result.putArray("connections");
    for (Saved<TargetConnection> saved : scope.list(TargetConnection.class)) {
      ObjectNode connection =
          connections
              .addObject()
              .put("name", saved.name())
              .put("area", saved.value().area())
              .setAll(saved.value().describe());
      scope
          .find(ConnectionNote.class, ConnectionNote.key(saved.value(), saved.name()))
          .ifPresent(note -> connection.setAll(note.value().describe()));
    }
    // A token that was given only some tools learns no more than those need.
    if (scope.caller().tools() == null) {
      addSurroundings(scope, result);
    }
    ObjectNode counts = Json.object();
    for (Class<?> type : scope.tools().kinds()) {
      if (!Kind.of(type).countedAs().isEmpty()) {
        counts.put(Kind.of(type).countedAs(), scope.list(type).size());
      }
    }
    if (counts.valueStream().anyMatch(count -> count.intValue() > 0)) {
      result.set("saved", counts);
    } else if (connections.isEmpty()) {
      result.put(
          "hint",
          "Nothing is set up in this workspace. Connections are added by db_create_connection and ssh_create_connection.");
    }
    return Plan.answer(result);
  }

  private static void addSurroundings(Scope scope, ObjectNode result) {
    for (Class<?> type : scope.tools().kinds()) {
      String field = Kind.of(type).namedAs();
      if (!field.isEmpty()) {
        scope.list(type).forEach(saved -> result.withArrayProperty(field).add(saved.name()));
      }
    }
    for (Workspace other : scope.workspaces()) {
      if (!other.id().equals(scope.workspace().id())) {
        result
            .withArrayProperty("otherWorkspaces")
            .add(other.describe().retain("name", "environmentType", "effectivePolicy"));
      }
    }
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
