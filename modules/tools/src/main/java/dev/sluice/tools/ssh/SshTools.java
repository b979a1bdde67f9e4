package dev.sluice.tools.ssh;

import dev.sluice.core.tool.ToolInput;
import java.util.List;

/** This area's tools. */
public final class SshTools {
  public static final List<Class<? extends ToolInput>> ALL = List.of();

  private SshTools() {}
}
