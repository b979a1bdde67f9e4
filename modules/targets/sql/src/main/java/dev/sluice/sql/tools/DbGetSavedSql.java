package dev.sluice.sql.tools;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.sql.model.SavedSql;

@Tool(
    about = "Show a saved SQL statement and its revision.",
    example = "--name late-orders",
    yieldsRows = true)
record DbGetSavedSql(@Arg(value = "Its name.", names = SavedSql.class) String name)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return Plan.answer(describe(scope.get(SavedSql.class, name)));
  }

  static ObjectNode describe(Saved<?> saved) {
    return saved.heading().setAll((ObjectNode) Json.tree(saved.value()));
  }
}
