package dev.sluice.sql.tools;

import dev.sluice.core.Json;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.sql.model.DbConnection;
import dev.sluice.sql.model.SavedSql;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(about = "List the saved SQL statements.", example = "--connection shop", yieldsRows = true)
record DbListSavedSql(
    @Arg(value = "Only those for this connection.", names = DbConnection.class)
        @Nullable String connection)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    List<Saved<SavedSql>> all =
        scope.list(SavedSql.class).stream()
            .filter(saved -> connection == null || connection.equals(saved.value().connection()))
            .toList();
    return Plan.answer(
        Json.listing(
            "savedSql", all, saved -> DbGetSavedSql.describe(saved).remove(List.of("sql"))));
  }
}
