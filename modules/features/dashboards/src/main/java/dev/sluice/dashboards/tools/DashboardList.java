package dev.sluice.dashboards.tools;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.dashboards.model.Dashboard;
import dev.sluice.dashboards.model.Defined;

@Tool(about = "List the dashboards.", yieldsRows = true)
record DashboardList() implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return Plan.answer(
        Json.listing("dashboards", scope.list(Dashboard.class), saved -> describe(scope, saved)));
  }

  private static ObjectNode describe(Scope scope, Saved<Dashboard> saved) {
    ObjectNode summary =
        Defined.summary(saved, "title", "description")
            .put("panels", saved.value().definition().path("panels").size());
    Dashboard.linkTo(scope, saved.name()).ifPresent(link -> summary.put("link", link));
    return summary;
  }
}
