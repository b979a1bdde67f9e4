package dev.sluice.core.flow;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.plan.Operation;
import org.jspecify.annotations.Nullable;

/** Runs of flows, and approvals. */
public sealed interface FlowOperation<R> extends Operation<R> {
  @Override
  default @Nullable String target() {
    return null;
  }

  /** A request for approval, once it has been answered or {@code waitMs} have passed. */
  record GetApproval(String approval, int waitMs) implements FlowOperation<ObjectNode> {}

  record ListApprovals() implements FlowOperation<ObjectNode> {}

  record Approve(String approval) implements FlowOperation<ObjectNode> {}

  record Deny(String approval, @Nullable String reason) implements FlowOperation<ObjectNode> {}
}
