package dev.sluice.tools.home;

import dev.sluice.core.tool.ToolInput;
import java.util.List;

/** Workspaces as files. */
public final class HomeTools {
  public static final List<Class<? extends ToolInput>> ALL =
      List.of(WorkspaceExport.class, WorkspaceImport.class);

  private HomeTools() {}
}
