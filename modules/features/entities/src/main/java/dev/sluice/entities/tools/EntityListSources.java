package dev.sluice.entities.tools;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.entities.model.Exposure;
import dev.sluice.entities.model.RemoteEntities;
import dev.sluice.sql.model.DbConnection;

@Tool(
    about = "Show what each connection exposes, what stands behind each method, and the remotes.",
    audience = Audience.OPERATOR)
record EntityListSources() implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    ObjectNode result = Json.object();
    ArrayNode exposures = result.putArray("exposures");
    ArrayNode methods = result.putArray("methods");
    for (Saved<DbConnection> connection : scope.list(DbConnection.class)) {
      Exposure exposure = Exposure.of(connection, scope);
      if (!exposure.isEmpty()) {
        exposures.add(exposure.describe(connection.name()));
      }
      for (var method : exposure.methods().entrySet()) {
        ObjectNode row =
            methods.addObject().put("connection", connection.name()).put("name", method.getKey());
        row.setAll((ObjectNode) Json.tree(method.getValue()));
      }
    }
    return Plan.answer(
        result.set(
            "remotes",
            Json.array(
                scope.list(RemoteEntities.class),
                remote ->
                    Json.object().put("name", remote.name()).put("url", remote.value().url()))));
  }
}
