package dev.sluice.tools.approval;

import dev.sluice.core.SluiceException;
import dev.sluice.core.plan.ApprovalOperation;
import dev.sluice.core.plan.Plan;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the request that a person means by the start of its id, or by naming none. */
final class ApprovalIds {
  private static final int LENGTH = 12;

  private ApprovalIds() {}

  /** Waiting requests count before answered ones. */
  static Plan plan(@Nullable String typed, Function<String, ApprovalOperation> operation) {
    if (typed != null && typed.length() >= LENGTH) {
      return Plan.run(operation.apply(typed));
    }
    if (typed != null && typed.isBlank()) {
      throw SluiceException.badParams("'approval' is empty.");
    }
    return among(
        false,
        typed,
        waiting -> {
          if (!waiting.isEmpty() || typed == null) {
            return Plan.run(operation.apply(only(waiting)));
          }
          return among(
              true,
              typed,
              answered -> Plan.run(operation.apply(answered.isEmpty() ? typed : only(answered))));
        });
  }

  private static Plan among(
      boolean answered, @Nullable String start, Function<List<String>, Plan> next) {
    return Plan.prepare(
        new ApprovalOperation.ListApprovals(answered),
        listed -> {
          Stream<String> ids =
              listed.path("approvals").valueStream().map(each -> each.path("approval").asText());
          return next.apply(ids.filter(id -> start == null || id.startsWith(start)).toList());
        });
  }

  private static String only(List<String> ids) {
    if (ids.isEmpty()) {
      throw SluiceException.notFound("No call waits for approval.");
    }
    if (ids.size() > 1) {
      throw SluiceException.badParams(
              "That could mean any of " + ids.size() + " requests. Name one by its id.")
          .hint("See them with: approval list");
    }
    return ids.getFirst();
  }
}
