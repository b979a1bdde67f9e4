package dev.sluice.gateway;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.Effect;
import dev.sluice.core.Json;
import dev.sluice.core.Policy;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.Preview;
import dev.sluice.core.call.ApproverView;
import dev.sluice.core.call.Caller;
import dev.sluice.core.call.Consent;
import dev.sluice.core.plan.Operation;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.saved.Workspace;
import dev.sluice.core.tool.Audience;
import dev.sluice.policy.Decision;
import dev.sluice.policy.Fingerprint;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The second half of the pipeline: classify, decide, confirm, record the intent, run. */
record Judge(CallContext call, WorkspaceScope scope) {

  /** A classified operation and what the policy says to it. A denied one has no preview. */
  record Verdict(Classification classification, Decision decision, @Nullable Preview preview) {
    Effect effect() {
      return classification.effect();
    }
  }

  ObjectNode carryOut(Plan plan) {
    return switch (plan) {
      case Plan.Answer(var result) ->
          previewing() ? describe(new Verdict(Classification.READ, Decision.RUN, null)) : result;
      case Plan.Prepare<?> step -> prepare(step);
      case Plan.Run<?> step -> run(step);
      case Plan.Forward _ ->
          throw new IllegalStateException("Only a tool's first plan can forward");
    };
  }

  /** A call that will certainly be denied is refused before the reads that its plan needs. */
  private <R> ObjectNode prepare(Plan.Prepare<R> step) {
    Action<R> read = bind(step.read());
    Classification own = read.classify();
    call.trace().touching(step.read().target());
    if (own.effect() != Effect.READ) {
      throw beyondTool(own);
    }
    var verdict =
        new Verdict(
            atLeastDeclared(own), decide(step.read(), call.tool().declaration().atLeast()), null);
    if (verdict.decision() == Decision.DENY) {
      return refuse(verdict);
    }
    return carryOut(step.next().apply(read(read)));
  }

  private <R> ObjectNode run(Plan.Run<R> step) {
    Operation<R> operation = step.operation();
    call.trace().touching(operation.target());
    if (operation.makesCalls()) {
      call.trace().note("actsThrough", "steps");
    }
    Action<R> action = bind(operation);
    Verdict first = classify(operation, action);
    Optional<R> unpreviewed = runUnpreviewed(operation, action, first);
    if (unpreviewed.isPresent()) {
      return reply(step, unpreviewed.get());
    }
    Verdict verdict = judge(operation, action, first);
    call.trace().judged(verdict.effect());
    if (verdict.decision() == Decision.DENY) {
      return refuse(verdict);
    }
    if (previewing()) {
      return preview(operation, verdict);
    }
    if (verdict.effect() != Effect.READ) {
      obtainConsent(operation, action, verdict);
    }
    admit(verdict);
    return reply(step, action.run());
  }

  private <R> ObjectNode reply(Plan.Run<R> step, R result) {
    if (call.tool().isUndo()) {
      call.trace().undid(call.request().arguments().path("undo").asText());
    }
    return step.result().apply(result);
  }

  private <R> Optional<R> runUnpreviewed(Operation<R> operation, Action<R> action, Verdict first) {
    if (first.effect() != Effect.WRITE
        || first.decision() != Decision.RUN
        || previewing()
        || call.options().confirmation().isPresent()
        || call.request().consent() instanceof Consent.Step) {
      return Optional.empty();
    }
    call.clearance().toRead();
    return action.runUnpreviewed(
        found -> {
          Verdict verdict = verdict(operation, first.classification().orGraver(found), null);
          if (verdict.decision() == Decision.RUN) {
            call.trace().judged(verdict.effect());
            admit(verdict);
          }
          return verdict.decision() == Decision.RUN;
        });
  }

  private void admit(Verdict verdict) {
    call.cancellation().check();
    if (verdict.effect() != Effect.READ) {
      call.trace().recordIntent();
    }
    call.clearance().toRun(verdict.effect());
  }

  <R> Action<R> bind(Operation<R> operation) {
    call.clearance().toClassify(operation);
    return call.parts().binders().bind(operation, call);
  }

  /** Runs an action that has been classified as a read. */
  <R> R read(Action<R> read) {
    call.clearance().toRead();
    return read.run();
  }

  Verdict classify(Operation<?> operation, Action<?> action) {
    return verdict(operation, atLeastDeclared(action.classify()), null);
  }

  Verdict judge(Operation<?> operation, Action<?> action, Verdict first) {
    if (first.decision() == Decision.DENY || (first.effect() == Effect.READ && !previewing())) {
      return first;
    }
    if (!previewing()) {
      // This comes before the preview, which could fail because the write has already happened.
      Confirmations.refuseIfSpent(call);
    }
    call.clearance().toRead();
    Preview preview = action.preview();
    return verdict(operation, first.classification().orGraver(preview.found()), preview);
  }

  private Verdict verdict(
      Operation<?> operation, Classification classification, @Nullable Preview preview) {
    if (call.request().rows() != null && classification.effect() != Effect.READ) {
      throw SluiceException.denied(
          "A capture, feed or chart only reads, and this call is " + inWords(classification) + ".");
    }
    if (classification.effect().exceeds(call.tool().declaration().atMost())) {
      return new Verdict(classification, Decision.DENY, null);
    }
    return new Verdict(classification, decide(operation, classification.effect()), preview);
  }

  private Classification atLeastDeclared(Classification found) {
    return found.orGraver(
        new Classification(
            call.tool().declaration().atLeast(), "it is a call of " + call.tool().name()));
  }

  private Decision decide(Operation<?> operation, Effect effect) {
    if (call.tool().declaration().alwaysOn()) {
      return Decision.RUN;
    }
    // Whoever was admitted to an operator's tool acts for the operator in that call.
    boolean forOperator = call.caller().isOperator() || call.tool().audience() == Audience.OPERATOR;
    if (forOperator && operation.target() == null) {
      return Decision.forOperatorSetup(effect);
    }
    Decision decision = Decision.of(call.workspace(), effect);
    return decision == Decision.DENY && override().isPresent() ? Decision.CONFIRM : decision;
  }

  private Optional<String> override() {
    return call.caller().role() == Caller.Role.OPERATOR_AT_TERMINAL
            && call.request().consent() instanceof Consent.Overriding(String reason)
        ? Optional.of(reason)
        : Optional.empty();
  }

  private void obtainConsent(Operation<?> operation, Action<?> action, Verdict verdict) {
    if (call.request().consent() instanceof Consent.Step step) {
      StepConsent.require(this, step, operation, verdict);
      return;
    }
    if (verdict.decision() == Decision.RUN && call.options().confirmation().isEmpty()) {
      return;
    }
    String text = fingerprint(operation, verdict);
    call.trace().note("fingerprint", text);
    if (verdict.decision() == Decision.APPROVE) {
      action
          .standingApproval()
          .ifPresentOrElse(
              approval -> call.trace().note("approval", approval),
              () ->
                  Approvals.require(
                      call,
                      text,
                      verdict.classification(),
                      shown(operation, verdict),
                      approverView(operation, verdict)));
    } else if (!(call.request().consent() instanceof Consent.Yes)) {
      showAtTerminal(operation, verdict);
      Confirmations.require(
          call,
          text,
          verdict.decision() == Decision.CONFIRM,
          verdict.classification(),
          shown(operation, verdict));
    }
    override().ifPresent(reason -> call.trace().note("override", reason));
  }

  private ObjectNode preview(Operation<?> operation, Verdict verdict) {
    showAtTerminal(operation, verdict);
    ObjectNode result = describe(verdict).set("preview", shown(operation, verdict));
    if (verdict.effect().exceeds(Effect.ORGANIZE)) {
      String text = fingerprint(operation, verdict);
      Confirmations.arm(call, text);
      result.put("confirmation_text", text);
    }
    return result;
  }

  /** The decision is the one that an agent would get; the operator's own follows if it differs. */
  private ObjectNode describe(Verdict verdict) {
    Decision forAgent =
        verdict.decision() == Decision.DENY || scope.usedOperatorAuthority()
            ? Decision.DENY
            : call.tool().declaration().alwaysOn()
                ? Decision.RUN
                : Decision.of(call.workspace(), verdict.effect());
    ObjectNode result =
        Json.object()
            .put("tool", call.tool().name())
            .put("effect", verdict.effect().label())
            .put("reason", verdict.classification().reason())
            .put("decision", forAgent.label());
    return forAgent == verdict.decision()
        ? result
        : result.put("operatorDecision", verdict.decision().label());
  }

  ObjectNode shown(Operation<?> operation, Verdict verdict) {
    return heading(operation, verdict).setAll(requireNonNull(verdict.preview()).shown());
  }

  ApproverView approverView(Operation<?> operation, Verdict verdict) {
    return new ApproverView(
        (ObjectNode)
            call.trace()
                .pseudonyms()
                .reveal(
                    WholePreview.of(
                        call, heading(operation, verdict), requireNonNull(verdict.preview()))),
        call.options().reason());
  }

  private void showAtTerminal(Operation<?> operation, Verdict verdict) {
    if (call.caller().role() == Caller.Role.OPERATOR_AT_TERMINAL) {
      call.trace().showToApprover(approverView(operation, verdict));
    }
  }

  private ObjectNode heading(Operation<?> operation, Verdict verdict) {
    ObjectNode heading = Json.object().put("workspace", call.workspace().name());
    if (operation.target() != null) {
      heading.put("target", operation.target());
    }
    return heading.put("effect", verdict.effect().label());
  }

  String fingerprint(Operation<?> operation, Verdict verdict) {
    byte[] key = call.parts().vault().keyFor("confirmation");
    return Fingerprint.of(
        key,
        call.workspace(),
        call.tool().name(),
        operation,
        requireNonNull(verdict.preview()).findings());
  }

  private ObjectNode refuse(Verdict verdict) {
    if (previewing()) {
      return describe(verdict);
    }
    throw refusal(verdict);
  }

  SluiceException refusal(Verdict verdict) {
    return verdict.effect().exceeds(call.tool().declaration().atMost())
        ? beyondTool(verdict.classification())
        : denial(call.workspace(), verdict.classification());
  }

  private SluiceException beyondTool(Classification found) {
    return SluiceException.denied(
            call.tool().name() + " does not run this call, which is " + inWords(found) + ".")
        .hint(found.hint());
  }

  static SluiceException denial(Workspace workspace, Classification found) {
    String where =
        "Workspace '"
            + workspace.name()
            + "' ("
            + workspace.environmentType().label()
            + ") is "
            + workspace.effectivePolicy().label();
    String why =
        workspace.effectivePolicy() == Policy.DISABLED
            ? "."
            : ", and this call is " + inWords(found) + ".";
    return SluiceException.denied(where + why)
        .hint("No confirmation lifts a denial. Only the operator can change the policy.");
  }

  static String inWords(Classification found) {
    String effect =
        switch (found.effect()) {
          case READ -> "a read";
          case ORGANIZE -> "a change of saved items";
          case WRITE -> "a write";
          case RISKY -> "risky";
        };
    return effect + ": " + found.reason();
  }

  private boolean previewing() {
    return call.request().preview();
  }
}
