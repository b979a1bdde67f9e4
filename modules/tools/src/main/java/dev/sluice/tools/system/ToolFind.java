package dev.sluice.tools.system;

import static dev.sluice.core.tool.Syntax.TEXT;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.core.tool.ToolSpec;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Tool(
    about = "Find unlisted tools and their schemas, by name or purpose. With no query, names all.",
    example = "--query 'create connection'",
    audience = Audience.LISTED,
    yieldsRows = true)
record ToolFind(@Arg(value = "Words, or a tool's name.", syntax = TEXT) @Nullable String query)
    implements ToolInput {
  private static final int DESCRIBED = 4;
  private static final int NAMED = 15;

  /**
   * A tool that scores below this share of the best one is only named, to spare the caller's
   * context.
   */
  private static final double CLOSE = 0.6;

  @Override
  public Plan plan(Scope scope) {
    List<ToolSpec> callable = scope.tools().callableBy(scope.caller());
    String wanted = requireNonNullElse(query, "").strip();
    List<ToolSearch.Match> matches = ToolSearch.rank(wanted, callable);
    List<String> words = List.of(wanted.split("[\\s,]+"));
    List<ToolSpec> named = callable.stream().filter(tool -> words.contains(tool.name())).toList();
    List<ToolSpec> described =
        !named.isEmpty()
            ? named
            : matches.stream()
                .limit(DESCRIBED)
                .filter(match -> match.score() >= CLOSE * matches.getFirst().score())
                .map(ToolSearch.Match::tool)
                .toList();
    Stream<ToolSpec> others =
        matches.isEmpty()
            ? callable.stream()
            : matches.stream()
                .map(ToolSearch.Match::tool)
                .filter(tool -> !described.contains(tool))
                .limit(NAMED);
    ObjectNode result = Json.listing("tools", described, ToolFind::describe);
    return Plan.answer(result.set("more", Json.strings(others.map(ToolSpec::name).toList())));
  }

  private static ObjectNode describe(ToolSpec tool) {
    return Json.object()
        .put("name", tool.name())
        .put("description", tool.declaration().about())
        .set("inputSchema", tool.schema());
  }
}
