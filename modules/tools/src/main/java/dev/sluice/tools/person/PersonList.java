package dev.sluice.tools.person;

import dev.sluice.core.Json;
import dev.sluice.core.people.RoleGrant;
import dev.sluice.core.people.TeamRole;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;

@Tool(
    about = "List the addresses and groups that have a role in this workspace.",
    audience = Audience.OPERATOR,
    inConsole = TeamRole.ADMIN)
record PersonList() implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return Plan.answer(
        Json.listing(
            "people",
            scope.list(RoleGrant.class),
            grant ->
                Json.object()
                    .put("who", grant.name())
                    .put("role", grant.value().role().label())
                    .put("grantedBy", grant.value().grantedBy())
                    .put("grantedAt", grant.updatedAt().toString())));
  }
}
