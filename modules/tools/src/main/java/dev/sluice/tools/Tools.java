package dev.sluice.tools;

import dev.sluice.core.tool.ToolCatalog;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.tools.db.DbTools;
import dev.sluice.tools.system.SystemTools;
import dev.sluice.tools.workspace.WorkspaceTools;
import java.util.ArrayList;

/** Every area's tools. */
public final class Tools {
  private Tools() {}

  public static ToolCatalog catalog() {
    var all = new ArrayList<Class<? extends ToolInput>>();
    all.addAll(WorkspaceTools.ALL);
    all.addAll(DbTools.ALL);
    all.addAll(SystemTools.ALL);
    return new ToolCatalog(all);
  }
}
