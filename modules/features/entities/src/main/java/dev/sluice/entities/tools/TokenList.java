package dev.sluice.entities.tools;

import dev.sluice.core.Json;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.token.CapabilityToken;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;

@Tool(
    about = "List this workspace's tokens with their grants. Their texts are not kept.",
    audience = Audience.OPERATOR)
record TokenList() implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return Plan.answer(
        Json.listing(
            "tokens",
            scope.list(CapabilityToken.class),
            saved ->
                saved
                    .value()
                    .describe(saved.name())
                    .put("expired", saved.value().hasExpired(scope.clock()))));
  }
}
