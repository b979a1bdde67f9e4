package dev.sluice.transport;

import dev.sluice.core.call.Caller;
import dev.sluice.core.call.Gateway;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.text.Names;
import dev.sluice.core.tool.ToolCatalog;
import dev.sluice.core.tool.ToolSpec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Which tools {@code tools/list} shows. Any other that the caller may call still works by name. */
public record ToolSelection(Set<String> areas) {
  public static final ToolSelection DEFAULT = new ToolSelection(Set.of());

  private static final Set<String> ALWAYS =
      Set.of("workspace_current", "tool_find", "tool_call", "result_read");

  /** Reads {@code all}, or a list of areas such as {@code db,ssh}. */
  public static ToolSelection parse(String text, ToolCatalog tools) {
    var valid = new ArrayList<>(tools.areas());
    valid.add("all");
    var areas = new HashSet<String>();
    for (String area : text.strip().split("\\s*,\\s*")) {
      Names.requireAmong(valid, "area", area);
      areas.addAll(area.equals("all") ? valid : List.of(area));
    }
    return new ToolSelection(areas);
  }

  List<ToolSpec> listedFor(Caller caller, Gateway gateway) {
    List<ToolSpec> callable = gateway.tools().callableBy(caller);
    if (caller.tools() != null) {
      // A token is shown all of the tools that it was given.
      return callable;
    }
    if (!areas.isEmpty()) {
      return callable.stream()
          .filter(tool -> areas.contains(tool.area()) || ALWAYS.contains(tool.name()))
          .toList();
    }
    List<Scope> scopes = gateway.scopes(caller);
    return callable.stream()
        .filter(
            tool ->
                scopes.isEmpty()
                    ? ALWAYS.contains(tool.name())
                    : scopes.stream().anyMatch(tool::isListedIn))
        .toList();
  }
}
