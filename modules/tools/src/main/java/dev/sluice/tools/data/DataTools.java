package dev.sluice.tools.data;

import dev.sluice.core.tool.ToolInput;
import java.util.List;

/** This area's tools. */
public final class DataTools {
  public static final List<Class<? extends ToolInput>> ALL = List.of();

  private DataTools() {}
}
