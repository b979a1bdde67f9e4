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
  public FlowActions(Services services, Actions actions) {}

  public Action<?> bind(FlowOperation<?> operation, Call call) {
    var desk = new ApprovalDesk(call);
    return switch (operation) {
      case FlowOperation.GetApproval(var id, var waitMs) ->
          Action.reading(() -> desk.get(id, Duration.ofMillis(waitMs)));
      case FlowOperation.ListApprovals _ -> Action.reading(desk::list);
      case FlowOperation.Approve(var id) -> new AnswerAction(desk, id, () -> desk.approve(id));
      case FlowOperation.Deny(var id, var reason) ->
          new AnswerAction(desk, id, () -> desk.deny(id, reason));
    };
  }

  public void close() {}
}
