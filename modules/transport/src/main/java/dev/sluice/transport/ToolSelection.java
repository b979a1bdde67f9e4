package dev.sluice.transport;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.tool.Audience;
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
      if (!valid.contains(area)) {
        throw SluiceException.unknown(ErrorCode.BAD_PARAMS, "area", area, valid);
      }
      areas.addAll(area.equals("all") ? valid : List.of(area));
    }
    return new ToolSelection(areas);
  }

  boolean includes(ToolSpec tool) {
    return areas.isEmpty()
        ? tool.audience() == Audience.LISTED
        : areas.contains(tool.area()) || ALWAYS.contains(tool.name());
  }
}
