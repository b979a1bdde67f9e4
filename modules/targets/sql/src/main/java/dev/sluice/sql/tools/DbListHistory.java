package dev.sluice.sql.tools;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.plan.ActivityFilter;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.plan.SystemOperation;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.sql.model.DbConnection;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    about = "List the SQL that was run in this workspace, newest first, with secrets masked.",
    example = "--connection shop --limit 20",
    yieldsRows = true)
record DbListHistory(
    @Arg(value = "Only this connection's.", names = DbConnection.class) @Nullable String connection,
    @Arg(value = "How many, by default 50.", min = 1, max = 10_000) @Nullable Integer limit,
    @Arg("Only calls that were refused or failed.") boolean failures,
    @Arg("Only calls whose seq is below this, for paging.") @Nullable Long before)
    implements ToolInput {
  private static final List<String> TOOLS =
      List.of("db_query_readonly", "db_execute", "db_undo", "db_explain", "db_verify", "db_export");

  @Override
  public Plan plan(Scope scope) {
    var query =
        new SystemOperation.ListActivity(
            requireNonNullElse(limit, 50),
            ActivityFilter.of(TOOLS, connection, failures),
            false,
            requireNonNullElse(before, Long.MAX_VALUE));
    return Plan.run(query, events -> Json.listing("history", events, DbListHistory::entry));
  }

  private static ObjectNode entry(ObjectNode event) {
    JsonNode arguments = event.path("arguments");
    String target = event.path("target").asText(arguments.path("connection").asText());
    ObjectNode entry =
        event
            .deepCopy()
            .retain("seq", "time", "caller", "tool", "preview", "status", "code", "ms", "undo")
            .put("connection", target);
    return arguments instanceof ObjectNode given
        ? entry.setAll(given.deepCopy().retain("sql", "statements", "params"))
        : entry;
  }
}
