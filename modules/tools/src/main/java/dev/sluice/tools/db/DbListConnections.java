package dev.sluice.tools.db;

import dev.sluice.core.Json;
import dev.sluice.core.db.DbConnection;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;

@Tool(about = "List the saved database connections.")
record DbListConnections() implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return Plan.answer(
        Json.object()
            .set(
                "connections",
                Json.array(
                    scope.list(DbConnection.class),
                    saved ->
                        Json.object()
                            .put("name", saved.name())
                            .put("revision", saved.revision())
                            .setAll(saved.value().describe()))));
  }
}
