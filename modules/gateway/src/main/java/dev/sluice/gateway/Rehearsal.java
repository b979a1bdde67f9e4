package dev.sluice.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.sluice.core.Effect;
import dev.sluice.core.Json;
import dev.sluice.core.call.Caller;
import dev.sluice.core.call.Cover;
import dev.sluice.core.call.Request;
import dev.sluice.core.plan.Operation;
import dev.sluice.core.plan.Plan;
import dev.sluice.policy.Decision;
import org.jspecify.annotations.Nullable;

/**
 * How the pipeline would judge a step of a flow. Nothing is run, armed or logged.
 *
 * @param preview what the step would show, masked, if it is more than a read
 * @param findings what the run's fingerprint must cover
 */
public record Rehearsal(
    Cover cover, @Nullable String target, @Nullable JsonNode preview, JsonNode findings) {
  private static final Rehearsal ANSWER =
      new Rehearsal(Cover.of(Effect.READ), null, null, NullNode.instance);

  public enum Depth {
    /**
     * Classifies the call and leaves its target alone, so stand-ins may take the place of values.
     */
    OUTLINE,
    /** Also previews it, which reads the target. */
    FULL
  }

  /** Throws what the call would throw, up to the point of asking for consent. */
  public static Rehearsal of(
      Services services, Actions actions, Caller caller, Request request, Depth depth) {
    Dispatch.Planned planned =
        Dispatch.plan(services, caller, request, new Trace(services, caller, request.tool()));
    return planned.call().request().preview()
        ? ANSWER
        : of(planned.judge(actions), planned.plan(), depth);
  }

  private static Rehearsal of(Judge judge, Plan plan, Depth depth) {
    return switch (plan) {
      case Plan.Prepare<?> step -> prepare(judge, step, depth);
      case Plan.Run<?> step -> of(judge, step.operation(), depth);
      case Plan.Answer _, Plan.Forward _ -> ANSWER;
    };
  }

  private static <R> Rehearsal prepare(Judge judge, Plan.Prepare<R> step, Depth depth) {
    Rehearsal outline = of(judge, step.read(), Depth.OUTLINE);
    Action<R> read = judge.actions().bind(step.read(), judge.call());
    return depth == Depth.FULL && read.classify().effect() == Effect.READ
        ? of(judge, step.next().apply(read.run()), depth)
        : outline;
  }

  private static Rehearsal of(Judge judge, Operation<?> operation, Depth depth) {
    Action<?> action = judge.actions().bind(operation, judge.call());
    Judge.Verdict verdict =
        depth == Depth.FULL ? judge.judge(operation, action) : judge.classify(operation, action);
    if (verdict.decision() == Decision.DENY) {
      throw judge.refusal(verdict);
    }
    Preview preview = verdict.preview();
    return new Rehearsal(
        StepConsent.coverOf(operation, verdict.effect(), preview),
        operation.target(),
        preview == null ? null : judge.call().masker().mask(preview.shown()),
        Json.array()
            .add(StepConsent.digest(operation))
            .add(preview == null ? NullNode.instance : preview.findings()));
  }
}
