package dev.sluice.gateway.flow;

import dev.sluice.core.flow.FlowOperation;
import dev.sluice.gateway.Action;
import dev.sluice.gateway.Actions;
import dev.sluice.gateway.ApprovalDesk;
import dev.sluice.gateway.Call;
import dev.sluice.gateway.Services;
import java.time.Duration;

/** Binds the operations of flows and approvals to what runs them. */
public final class FlowActions {
  private final Actions actions;
  private final Runners runners;

  public FlowActions(Services services, Actions actions) {
    this.actions = actions;
    runners = new Runners(services);
  }

  public Action<?> bind(FlowOperation<?> operation, Call call) {
    var runs = new RunDesk(call, runners);
    var approvals = new ApprovalDesk(call);
    return switch (operation) {
      case FlowOperation.Check(var definition) ->
          Action.reading(() -> new FlowCheck(call).check(definition));
      case FlowOperation.Start start -> new StartAction(start, runs, actions);
      case FlowOperation.Resume resume -> new ResumeAction(resume, runs, actions);
      case FlowOperation.Cancel(var id) -> new CancelAction(id, runs);
      case FlowOperation.GetRun wanted -> Action.reading(() -> runs.get(wanted));
      case FlowOperation.ListRuns query -> Action.reading(() -> runs.list(query));
      case FlowOperation.GetApproval(var id, var waitMs) ->
          Action.reading(() -> approvals.get(id, Duration.ofMillis(waitMs)));
      case FlowOperation.ListApprovals _ -> Action.reading(approvals::list);
      case FlowOperation.Approve(var id) ->
          new AnswerAction(approvals, id, () -> approvals.approve(id));
      case FlowOperation.Deny(var id, var reason) ->
          new AnswerAction(approvals, id, () -> approvals.deny(id, reason));
    };
  }

  public void close() {
    runners.close();
  }
}
