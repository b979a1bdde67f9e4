package dev.sluice.tools.workspace;

import dev.sluice.core.tool.ToolInput;
import dev.sluice.tools.home.WorkspaceExport;
import dev.sluice.tools.home.WorkspaceImport;
import java.util.List;

/** The tools for workspaces, their variables, their environments and their files. */
public final class WorkspaceTools {
  public static final List<Class<? extends ToolInput>> ALL =
      List.of(
          WorkspaceCurrent.class,
          WorkspaceList.class,
          WorkspaceCreate.class,
          WorkspaceRename.class,
          WorkspaceUse.class,
          WorkspaceNote.class,
          WorkspaceSetPolicy.class,
          WorkspaceDelete.class,
          WorkspaceListVariables.class,
          WorkspaceSetVariable.class,
          WorkspaceDeleteVariable.class,
          WorkspaceListEnvironments.class,
          WorkspaceDeleteEnvironment.class,
          WorkspaceExport.class,
          WorkspaceImport.class);

  private WorkspaceTools() {}
}
