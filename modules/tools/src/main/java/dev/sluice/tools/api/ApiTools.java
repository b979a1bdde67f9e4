package dev.sluice.tools.api;

import dev.sluice.core.tool.ToolInput;
import java.util.List;

/** This area's tools. */
public final class ApiTools {
  public static final List<Class<? extends ToolInput>> ALL = List.of();

  private ApiTools() {}
}
