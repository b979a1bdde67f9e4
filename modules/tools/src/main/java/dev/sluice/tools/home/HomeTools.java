package dev.sluice.tools.home;

import dev.sluice.core.tool.ToolInput;
import java.util.List;

/** This area's tools. */
public final class HomeTools {
  public static final List<Class<? extends ToolInput>> ALL = List.of();

  private HomeTools() {}
}
