package dev.sluice.sql.tools;

import dev.sluice.core.Json;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.sql.model.DbConnection;

@Tool(about = "List the saved database connections.", yieldsRows = true)
record DbListConnections() implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return Plan.answer(
        Json.listing(
            "connections",
            scope.list(DbConnection.class),
            saved -> saved.heading().setAll(saved.value().describe())));
  }
}
