package dev.sluice.tools.change;

import static dev.sluice.core.tool.Syntax.TEXT;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    about =
        "List what was changed on databases, hosts and APIs, newest first, and whether each change can be undone.",
    example = "--since 2h --caller mcp",
    yieldsRows = true)
record ChangeList(
    @Arg(value = FindChanges.SINCE + " By default, 7d.", syntax = TEXT) @Nullable String since,
    FindChanges.Narrowing only,
    @Arg(value = "How many, by default 100.", min = 1, max = 10_000) @Nullable Integer limit)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return Plan.run(
        FindChanges.of(scope, since, only),
        changes -> {
          List<Change> page = changes.stream().limit(requireNonNullElse(limit, 100)).toList();
          ObjectNode result = Json.listing("changes", page, Change::describe);
          return result.put("truncated", page.size() < changes.size());
        });
  }
}
