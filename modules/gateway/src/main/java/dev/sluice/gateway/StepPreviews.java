package dev.sluice.gateway;

import com.fasterxml.jackson.databind.node.NullNode;
import dev.sluice.core.Effect;
import dev.sluice.core.Json;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.Preview;
import dev.sluice.core.area.StepPreview;
import dev.sluice.core.call.AgreedStep;
import dev.sluice.core.call.Caller;
import dev.sluice.core.call.Request;
import dev.sluice.core.plan.Operation;
import dev.sluice.core.plan.Plan;
import dev.sluice.policy.Decision;
import java.util.List;

/** Judges a call as the pipeline would, and runs nothing. */
final class StepPreviews {
  private static final StepPreview ANSWER =
      new StepPreview(AgreedStep.of(Effect.READ), null, null, Json::object, NullNode.instance);

  private StepPreviews() {}

  static StepPreview of(
      GatewayParts parts, Caller caller, Request request, StepPreview.Depth depth) {
    Dispatch.Planned planned =
        Dispatch.plan(parts, caller, request, new Trace(parts, caller, request.tool()));
    return planned.call().request().preview() ? ANSWER : of(planned.judge(), planned.plan(), depth);
  }

  private static StepPreview of(Judge judge, Plan plan, StepPreview.Depth depth) {
    return switch (plan) {
      case Plan.Prepare<?> step -> prepare(judge, step, depth);
      case Plan.Run<?> step -> of(judge, step.operation(), depth);
      case Plan.Answer _, Plan.Forward _ -> ANSWER;
    };
  }

  private static <R> StepPreview prepare(
      Judge judge, Plan.Prepare<R> step, StepPreview.Depth depth) {
    StepPreview outline = of(judge, step.read(), StepPreview.Depth.OUTLINE);
    Action<R> read = judge.bind(step.read());
    return depth == StepPreview.Depth.FULL && read.classify().effect() == Effect.READ
        ? of(judge, step.next().apply(judge.read(read)), depth)
        : outline;
  }

  private static StepPreview of(Judge judge, Operation<?> operation, StepPreview.Depth depth) {
    Action<?> action = judge.bind(operation);
    Judge.Verdict verdict =
        depth == StepPreview.Depth.FULL
            ? judge.judge(operation, action, judge.classify(operation, action))
            : judge.classify(operation, action);
    if (verdict.decision() == Decision.DENY) {
      throw judge.refusal(verdict);
    }
    Preview preview = verdict.preview();
    return new StepPreview(
        StepConsent.agreedFor(operation, verdict.effect(), preview),
        operation.target(),
        preview == null ? null : judge.call().masker().mask(preview.shown()),
        () ->
            preview == null
                ? Json.object()
                : judge
                    .approverView(operation, verdict)
                    .preview()
                    .remove(List.of("workspace", "target", "effect")),
        Json.array()
            .add(StepConsent.digest(operation))
            .add(preview == null ? NullNode.instance : preview.findings()));
  }
}
