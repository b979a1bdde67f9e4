package dev.sluice.tools.home;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.Lazy;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.Call;
import dev.sluice.core.area.Preview;

/**
 * Reads a workspace file. What was previewed is what is saved, even if the file changes meanwhile.
 */
public final class ImportAction implements Action<ObjectNode> {
  private final Call call;
  private final Lazy<ImportPlan> plan;

  public ImportAction(HomeOperation.Import wanted, Call call) {
    this.call = call;
    plan = new Lazy<>(() -> new ImportPlan(wanted, call));
  }

  @Override
  public Classification classify() {
    return Classification.write("it saves items");
  }

  @Override
  public Preview preview() {
    ImportPlan planned = plan.get();
    return new Preview(
        planned.summary(),
        planned.findings(),
        planned.changesNothing()
            ? Classification.READ
            : Classification.risky(
                planned.bringsCommands()
                    ? "the commands in runsCommands will run on this machine, as the operator"
                    : "it gives a file's connections and permissions the operator's authority"),
        // A mask could hide a part of a command.
        planned.bringsCommands() ? planned::summary : null);
  }

  @Override
  public ObjectNode run() {
    ImportPlan planned = plan.get();
    call.apply(planned.operatorEdits(), planned.agentEdits());
    return planned.summary();
  }
}
