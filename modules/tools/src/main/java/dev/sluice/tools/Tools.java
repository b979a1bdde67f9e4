package dev.sluice.tools;

import dev.sluice.core.tool.ToolCatalog;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.tools.api.ApiTools;
import dev.sluice.tools.data.DataTools;
import dev.sluice.tools.db.DbTools;
import dev.sluice.tools.entity.EntityTools;
import dev.sluice.tools.flow.FlowTools;
import dev.sluice.tools.home.HomeTools;
import dev.sluice.tools.ssh.SshTools;
import dev.sluice.tools.system.SystemTools;
import dev.sluice.tools.workspace.WorkspaceTools;
import java.util.ArrayList;

/** Every area's tools. */
public final class Tools {
  private Tools() {}

  public static ToolCatalog catalog() {
    var all = new ArrayList<Class<? extends ToolInput>>();
    all.addAll(WorkspaceTools.ALL);
    all.addAll(HomeTools.ALL);
    all.addAll(DbTools.ALL);
    all.addAll(SshTools.ALL);
    all.addAll(ApiTools.ALL);
    all.addAll(FlowTools.ALL);
    all.addAll(EntityTools.ALL);
    all.addAll(DataTools.ALL);
    all.addAll(SystemTools.ALL);
    return new ToolCatalog(all);
  }
}
