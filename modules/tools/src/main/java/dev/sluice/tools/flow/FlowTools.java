package dev.sluice.tools.flow;

import dev.sluice.core.tool.ToolInput;
import java.util.List;

/** The tools of flows and approvals. */
public final class FlowTools {
  public static final List<Class<? extends ToolInput>> ALL =
      List.of(
          FlowList.class,
          FlowGet.class,
          FlowSave.class,
          FlowDelete.class,
          FlowRun.class,
          FlowGetRun.class,
          FlowListRuns.class,
          FlowCancelRun.class,
          FlowResumeRun.class,
          ApprovalGet.class,
          ApprovalList.class,
          ApprovalApprove.class,
          ApprovalDeny.class,
          ApprovalAllowElicitation.class);

  private FlowTools() {}
}
