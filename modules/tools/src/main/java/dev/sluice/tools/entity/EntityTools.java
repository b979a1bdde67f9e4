package dev.sluice.tools.entity;

import dev.sluice.core.tool.ToolInput;
import java.util.List;

/** This area's tools. */
public final class EntityTools {
  public static final List<Class<? extends ToolInput>> ALL = List.of();

  private EntityTools() {}
}
