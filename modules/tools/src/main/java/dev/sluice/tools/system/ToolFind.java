package dev.sluice.tools.system;

import static java.util.Comparator.comparingInt;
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
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Tool(
    about =
        "Find the tools that are not listed, by name or purpose, with their schemas. With no query, names them all.",
    example = "--query 'create connection'",
    audience = Audience.LISTED)
record ToolFind(@Arg("Words, or a tool's name.") @Nullable String query) implements ToolInput {
  private static final int DESCRIBED = 5;
  private static final int NAMED = 20;
  private static final Set<String> FILLER =
      Set.of("a", "an", "the", "to", "of", "in", "on", "for", "and", "is", "my", "how");

  @Override
  public Plan plan(Scope scope) {
    List<ToolSpec> callable = scope.tools().callableBy(scope.caller());
    List<String> words =
        Stream.of(requireNonNullElse(query, "").toLowerCase(Locale.ROOT).split("[^a-z0-9]+"))
            .filter(word -> !word.isEmpty() && !FILLER.contains(word))
            .limit(32)
            .toList();
    record Match(ToolSpec tool, int score) {}
    List<ToolSpec> best =
        callable.stream()
            .map(tool -> new Match(tool, score(tool, words)))
            .filter(match -> match.score() > 0)
            .sorted(comparingInt(Match::score).reversed())
            .map(Match::tool)
            .toList();
    int described =
        !best.isEmpty() && best.getFirst().name().equals(query)
            ? 1
            : Math.min(DESCRIBED, best.size());
    List<ToolSpec> others =
        best.isEmpty() ? callable : best.stream().skip(described).limit(NAMED).toList();
    ObjectNode result =
        Json.object().set("tools", Json.array(best.subList(0, described), ToolFind::describe));
    return Plan.answer(
        result.set("more", Json.strings(others.stream().map(ToolSpec::name).toList())));
  }

  private static int score(ToolSpec tool, List<String> words) {
    String about = tool.declaration().about().toLowerCase(Locale.ROOT);
    int score = tool.name().equals(String.join("_", words)) ? 100 : 0;
    for (String word : words) {
      String stem =
          word.length() > 3 && word.endsWith("s") ? word.substring(0, word.length() - 1) : word;
      score += (tool.name().contains(stem) ? 3 : 0) + (about.contains(stem) ? 2 : 0);
    }
    return score;
  }

  private static ObjectNode describe(ToolSpec tool) {
    return Json.object()
        .put("name", tool.name())
        .put("description", tool.declaration().about())
        .set("inputSchema", tool.schema());
  }
}
