package dev.sluice.tools.flow;

import dev.sluice.core.tool.ToolInput;
import java.util.List;

/** This area's tools. */
public final class FlowTools {
  public static final List<Class<? extends ToolInput>> ALL = List.of();

  private FlowTools() {}
}
