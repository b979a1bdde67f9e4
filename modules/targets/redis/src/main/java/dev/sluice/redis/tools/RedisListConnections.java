package dev.sluice.redis.tools;

import dev.sluice.core.Json;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.redis.model.RedisConnection;

@Tool(about = "List the saved Redis connections.", yieldsRows = true)
record RedisListConnections() implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return Plan.answer(
        Json.listing(
            "connections",
            scope.list(RedisConnection.class),
            saved -> saved.heading().setAll(saved.value().describe())));
  }
}
