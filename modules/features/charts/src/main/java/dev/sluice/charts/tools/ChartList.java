package dev.sluice.charts.tools;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.charts.model.Chart;
import dev.sluice.core.Json;
import dev.sluice.core.call.Principals;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;

@Tool(about = "List the saved charts and their layers.", yieldsRows = true)
record ChartList() implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    boolean seesOperators = Principals.sees(scope.caller().principal(), Principals.OPERATOR);
    return Plan.answer(
        Json.listing(
            "charts",
            scope.list(Chart.class),
            saved -> describe(saved, seesOperators || !saved.operatorMade())));
  }

  private static ObjectNode describe(Saved<Chart> saved, boolean withSql) {
    return Json.object()
        .put("name", saved.name())
        .put("title", saved.value().title())
        .set("layers", Json.array(saved.value().layers(), layer -> describe(layer, withSql)));
  }

  private static ObjectNode describe(Chart.Layer layer, boolean withSql) {
    var json = (ObjectNode) Json.tree(layer);
    return withSql ? json.put("sql", layer.sql().text()) : json.without("sql");
  }
}
