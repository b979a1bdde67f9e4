package dev.sluice.tools;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.area.Area;
import dev.sluice.core.area.AreaContext;
import dev.sluice.core.area.Binder;
import dev.sluice.core.plan.Operation;
import dev.sluice.core.saved.ActiveWorkspace;
import dev.sluice.core.saved.ConnectionNote;
import dev.sluice.core.saved.Variable;
import dev.sluice.core.saved.Workspace;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.tools.home.ExportAction;
import dev.sluice.tools.home.HomeOperation;
import dev.sluice.tools.home.ImportAction;
import dev.sluice.tools.workspace.WorkspaceTools;
import java.util.List;

/** Workspaces, their variables, and workspaces as files. */
public final class WorkspaceArea implements Area {
  @Override
  public int position() {
    return 10;
  }

  @Override
  public List<Class<? extends ToolInput>> tools() {
    return WorkspaceTools.ALL;
  }

  @Override
  public List<Class<? extends Record>> kinds() {
    return List.of(Workspace.class, ActiveWorkspace.class, Variable.class, ConnectionNote.class);
  }

  @Override
  public ObjectNode loggable(ObjectNode arguments) {
    return arguments;
  }

  @Override
  public boolean binds(Operation<?> operation) {
    return operation instanceof HomeOperation;
  }

  @Override
  public Binder open(AreaContext context) {
    return (operation, call) ->
        switch ((HomeOperation) operation) {
          case HomeOperation.Export export -> new ExportAction(export, call);
          case HomeOperation.Import wanted -> new ImportAction(wanted, call);
        };
  }
}
