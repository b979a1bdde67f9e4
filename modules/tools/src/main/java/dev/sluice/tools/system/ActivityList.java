package dev.sluice.tools.system;

import static dev.sluice.core.tool.Syntax.TEXT;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.Json;
import dev.sluice.core.plan.ActivityFilter;
import dev.sluice.core.plan.CallOutcome;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.plan.SystemOperation;
import dev.sluice.core.text.Times;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    about =
        "List this workspace's calls from the activity log, newest first, with denials and failures.",
    example = "--since 2h --target shop --outcome denied",
    yieldsRows = true)
record ActivityList(
    @Arg(value = "How many, by default 50.", min = 1, max = 10_000) @Nullable Integer limit,
    @Arg(value = "Only calls of this tool.", syntax = TEXT) @Nullable String tool,
    @Arg(
            value = "Only calls from this time on: ISO 8601, or a span before now such as 2h.",
            syntax = TEXT)
        @Nullable String since,
    @Arg(value = "Only calls before this time.", syntax = TEXT) @Nullable String until,
    @Arg(value = "Only calls of this person and their agents.", syntax = TEXT)
        @Nullable String person,
    @Arg(
            value = "Only calls of this caller, such as shell, mcp, mcp:codex or token/ci.",
            syntax = TEXT)
        @Nullable String caller,
    @Arg(value = "Only calls that touched this connection or origin.", syntax = TEXT)
        @Nullable String target,
    @Arg(value = "Only the steps of this run of a flow.", syntax = TEXT) @Nullable String run,
    @Arg("Only calls that ended so.") @Nullable CallOutcome outcome,
    @Arg("Only calls that were refused or failed.") boolean failures,
    @Arg("Only events whose seq is below this, for paging.") @Nullable Long before,
    @Arg(value = "Every workspace's calls.", operatorOnly = true) boolean all)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    List<String> tools =
        tool == null ? List.of() : List.of(scope.tools().get(tool, scope.caller()).name());
    Instant from = Times.moment("since", since, scope.clock());
    Instant to = Times.moment("until", until, scope.clock());
    var filter =
        new ActivityFilter(tools, target, caller, person, run, false, failures, outcome, from, to);
    var query =
        new SystemOperation.ListActivity(
            requireNonNullElse(limit, 50), filter, all, requireNonNullElse(before, Long.MAX_VALUE));
    return Plan.run(query, events -> Json.object().set("events", Json.array().addAll(events)));
  }
}
