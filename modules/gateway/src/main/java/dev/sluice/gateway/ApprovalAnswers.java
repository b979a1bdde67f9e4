package dev.sluice.gateway;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Notices;
import dev.sluice.core.call.Caller;
import dev.sluice.core.call.Consent;
import dev.sluice.core.saved.Workspace;
import dev.sluice.core.text.Names;
import dev.sluice.store.Snapshot;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The answering side of approval: shows requests, and records what a person decides. */
record ApprovalAnswers(CallContext call, Snapshot snapshot) {
  ApprovalAnswers(CallContext call) {
    this(call, call.parts().store().snapshot());
  }

  private record Filed(Workspace workspace, Approval approval) {}

  ObjectNode get(String id, Duration wait) {
    Filed filed = locate(id);
    if (filed.approval().status() == Approval.Status.PENDING && wait.isPositive()) {
      filed =
          notices(filed)
              .await(
                  () -> locate(id),
                  now -> now.approval().status() != Approval.Status.PENDING,
                  call.atMostUntilTimeout(wait),
                  call.cancellation());
    }
    Approval approval = filed.approval();
    ApprovalQueue.Shown shown = inQueue(filed.workspace(), queue -> queue.previewOf(approval));
    Approvers approvers = approversOf(filed.workspace());
    ObjectNode json =
        describe(filed)
            .put("environmentType", filed.workspace().environmentType().label())
            .set("preview", shown.preview());
    if (approvers.includeCaller()) {
      shown.open(call.parts().vault()).ifPresent(call.trace()::showToApprover);
    }
    if (approvers.includeCaller() || call.caller().role() == Caller.Role.IN_BROWSER) {
      if (approval.status() == Approval.Status.PENDING) {
        approvers.objection(approval).ifPresent(why -> json.put("cannotApprove", why));
        inQueue(filed.workspace(), queue -> queue.ranBefore(approval))
            .ifPresent(earlier -> json.put("ranBefore", earlier.id()));
      }
      inQueue(filed.workspace(), queue -> queue.outcomeOf(approval.id(), call.parts().vault()))
          .ifPresent(outcome -> json.set("outcome", outcome));
    }
    return call.caller().seesPseudonymsIn(filed.workspace()) || !filed.workspace().usesPseudonyms()
        ? json
        : (ObjectNode)
            call.parts().maskers().pseudonyms(filed.workspace().id(), false).reveal(json);
  }

  ObjectNode list(boolean answered) {
    ArrayNode listed = Json.array();
    for (Workspace workspace :
        call.options().workspace() == null
            ? call.scope().workspaces()
            : List.of(call.workspace())) {
      inQueue(workspace, answered ? ApprovalQueue::answered : ApprovalQueue::waiting).stream()
          .filter(approversOf(workspace)::callerSees)
          .forEach(
              request ->
                  listed.add(
                      describe(new Filed(workspace, request))
                          .remove(List.of("why", "fingerprint", "expiresAt"))));
    }
    return Json.object().set("approvals", listed);
  }

  /** Refuses unless the front end vouches that a person agreed to this very request. */
  ObjectNode approve(String id) {
    Filed filed = locate(id);
    requireStatus(filed.approval(), Set.of(Approval.Status.PENDING));
    requireConsent(filed.approval());
    Approvers approvers = approversOf(filed.workspace());
    return answer(
        filed,
        (queue, current) -> {
          requireStatus(current, Set.of(Approval.Status.PENDING));
          approvers
              .objection(current)
              .ifPresent(
                  why -> {
                    throw SluiceException.denied(why);
                  });
          return queue.approve(current, approvers.person(), approvers.rules().approvers());
        });
  }

  private void requireConsent(Approval request) {
    String id = request.id();
    Consent consent = call.request().consent();
    if (consent instanceof Consent.ApprovingInBrowser(var approval, var fingerprint)) {
      if (!approval.equals(id) || !fingerprint.equals(request.fingerprint())) {
        throw SluiceException.conflict(
            "The page showed another plan than this request's. Nothing was approved.");
      }
    } else if (call.caller().role() != Caller.Role.OPERATOR_AT_TERMINAL
        || !consent.equals(new Consent.Approving(id))) {
      throw new SluiceException(
              ErrorCode.APPROVAL_REQUIRED,
              "Approving takes a y typed at a terminal, after the preview. Nothing was approved.")
          .hint("At a terminal, run: sluice approval approve " + id)
          .attach(Json.object().put("approval", id));
    }
  }

  /** An approval that has not been used yet can still be taken back. */
  ObjectNode deny(String id, @Nullable String reason) {
    String by = requireNonNull(call.caller().person()).name();
    String note = reason == null ? null : call.masker().mask(reason);
    return answer(
        locate(id),
        (queue, current) -> {
          requireStatus(current, Set.of(Approval.Status.PENDING, Approval.Status.APPROVED));
          return queue.answer(current, Approval.Status.DENIED, by, note, List.of());
        });
  }

  /** Logs the answer in the request's workspace, whichever one the operator is in. */
  void trace(String id) {
    Filed filed = locate(id);
    call.trace().within(filed.workspace(), call.options());
    call.trace().touching(filed.approval().target());
    call.trace().note("approval", id);
    call.trace().note("fingerprint", filed.approval().fingerprint());
  }

  /** {@code decide} gets the request as it is inside the transaction. */
  private ObjectNode answer(Filed filed, BiFunction<ApprovalQueue, Approval, Approval> decide) {
    Approval answered =
        inQueue(
            filed.workspace(),
            queue ->
                decide.apply(queue, queue.find(filed.approval().id()).orElse(filed.approval())));
    notices(filed).publish();
    return describe(new Filed(filed.workspace(), answered))
        .retain("approval", "status", "reason", "expiresAt", "approvedBy", "approversNeeded");
  }

  private static void requireStatus(Approval approval, Set<Approval.Status> allowed) {
    if (!allowed.contains(approval.status())) {
      throw SluiceException.conflict(
          "The request " + approval.id() + " is already " + approval.status().label() + ".");
    }
  }

  /** Another's request is as good as missing, except to the operator and to approvers. */
  private Filed locate(String id) {
    return call.allEntries(
            entries ->
                call.scope().workspaces().stream()
                    .flatMap(
                        workspace ->
                            new ApprovalQueue(entries.in(workspace.id()))
                                    .find(id)
                                    .filter(approversOf(workspace)::callerSees)
                                    .map(found -> new Filed(workspace, found))
                                    .stream())
                    .findFirst())
        .orElseThrow(
            () ->
                SluiceException.notFound(
                    "There is no request for approval '"
                        + Names.abbreviate(id)
                        + "'. Requests are kept for a day."));
  }

  private ObjectNode describe(Filed filed) {
    ObjectNode json = filed.approval().describe().put("workspace", filed.workspace().name());
    int needed = approversOf(filed.workspace()).rules().approvers();
    return needed > 1 ? json.put("approversNeeded", needed) : json;
  }

  private Approvers approversOf(Workspace workspace) {
    return new Approvers(call.caller(), workspace, snapshot);
  }

  private <T> T inQueue(Workspace workspace, Function<ApprovalQueue, T> work) {
    return call.parts()
        .store()
        .entries(workspace.id(), entries -> work.apply(new ApprovalQueue(entries)));
  }

  private Notices notices(Filed filed) {
    return new StoreNotices(call.parts().store(), filed.workspace().id());
  }
}
