package dev.sluice.tools.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.api.SavedRequest;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

@Tool(
    about = "List saved HTTP requests.",
    example = "--collection Shop --search orders",
    audience = Audience.LISTED)
record ApiListRequests(
    @Arg("Words in name or URL.") @Nullable String search,
    @Arg("Only this one.") @Nullable String collection,
    @Arg("Only this one.") @Nullable String folder,
    @Arg(value = "Default 100.", min = 1) @Nullable Integer limit,
    @Arg("To skip.") @Nullable Integer offset)
    implements ToolInput {
  /** What a page may take of an agent's default 24,000 bytes. */
  private static final int PAGE_CHARACTERS = 20_000;

  @Override
  public Plan plan(Scope scope) {
    var tree = new Tree(scope);
    List<String> words =
        List.of(requireNonNullElse(search, "").toLowerCase(Locale.ROOT).split("\\s+"));
    List<SavedRequest> found =
        tree.requestsUnder(tree.place(collection, folder))
            .map(Saved::value)
            .filter(request -> search == null || mentions(tree, request, words))
            .toList();
    int first = Math.min(requireNonNullElse(offset, 0), found.size());
    int most = requireNonNullElse(limit, scope.caller().isOperator() ? Integer.MAX_VALUE : 100);
    long room = limit != null || scope.caller().isOperator() ? Long.MAX_VALUE : PAGE_CHARACTERS;
    ArrayNode page = Json.array();
    while (first + page.size() < found.size() && page.size() < most && room > 0) {
      SavedRequest request = found.get(first + page.size());
      ObjectNode row =
          page.addObject()
              .put("name", request.name())
              .put("method", request.spec().method())
              .put("url", request.spec().url().text())
              .put("path", tree.path(request));
      room -= 45 + row.valueStream().mapToInt(value -> value.asText().length()).sum();
    }
    boolean more = first + page.size() < found.size();
    ObjectNode result =
        Json.object()
            .<ObjectNode>set("requests", page)
            .put("total", found.size())
            .put("truncated", more);
    return Plan.answer(more ? result.put("nextOffset", first + page.size()) : result);
  }

  private static boolean mentions(Tree tree, SavedRequest request, List<String> words) {
    String text =
        String.join(
                " ",
                tree.path(request),
                request.spec().method(),
                request.spec().url().text(),
                requireNonNullElse(request.description(), ""))
            .toLowerCase(Locale.ROOT);
    return words.stream().allMatch(text::contains);
  }
}
