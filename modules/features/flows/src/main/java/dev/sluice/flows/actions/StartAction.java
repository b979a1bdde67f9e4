package dev.sluice.flows.actions;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Ids;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Masker;
import dev.sluice.core.area.Preview;
import dev.sluice.core.call.Caller;
import dev.sluice.core.call.Consent;
import dev.sluice.core.saved.Vouchable;
import dev.sluice.flows.model.FlowOperation;
import dev.sluice.flows.model.RunStatus;
import dev.sluice.flows.template.Input;
import dev.sluice.policy.mask.SecretMasker;
import java.time.Instant;
import java.util.List;

/** A new run of a saved flow. */
final class StartAction extends RunAction {
  private final FlowOperation.Start start;
  private JsonNode shownInputs = Json.object();

  StartAction(FlowOperation.Start start, CallerRuns runs) {
    super(runs);
    this.start = start;
  }

  @Override
  PendingRun load() {
    Definition definition = Definition.of(start.flow().value().definition());
    Instant now = Instant.ofEpochMilli(call.clock().millis());
    var state = new Run.State(RunStatus.RUNNING, "", now, 0, false, null, null);
    var run =
        new Run(
            Ids.next(),
            start.flow().name(),
            start.flow().revision(),
            start.environment(),
            stepCaller(),
            call.caller().isOperator(),
            now,
            state);
    ObjectNode inputs = definition.bind(start.inputs());
    if (call.request().consent() instanceof Consent.Step step) {
      refuseExposing(step.secrets(), definition, inputs);
    }
    return new PendingRun(run, definition, inputs, List.of(), null, depth());
  }

  /** An inner run masks only its own secret inputs, so an outer secret may go into no other. */
  private void refuseExposing(List<String> outerSecrets, Definition definition, ObjectNode inputs) {
    Masker outer = SecretMasker.PATTERNS_ONLY.withInputs(outerSecrets);
    for (Input input : definition.inputs()) {
      if (!input.secret() && outer.holdsKnown(inputs.path(input.name()))) {
        throw SluiceException.denied(
                "The input '%s' of flow '%s' is not secret, and would be given a secret."
                    .formatted(input.name(), start.flow().name()))
            .hint("Declare it with secret: true.");
      }
    }
  }

  @Override
  boolean isVouched() {
    return Vouchable.isVouched(start.flow());
  }

  /** A read gets no preview and no consent, so here the run agrees to reads alone. */
  @Override
  RunConsent consent() {
    RunConsent consent = super.consent();
    if (isVouched()) {
      var _ = preview();
      consent.requireReads();
    }
    return consent;
  }

  @Override
  public Preview preview() {
    Preview preview = super.preview();
    shownInputs = call.masker().mask(preview.shown().path("inputs"));
    return preview;
  }

  @Override
  void prepare(RunStore store, PendingRun launched) {

    store.put(
        launched.run(),
        new RunStore.Source(
            start.flow().value().definition(), call.seal(launched.inputs()), shownInputs));
  }

  /** Agents can write flows, so a step never has the operator's authority. */
  private Caller stepCaller() {
    return call.caller().asAgentIn(call.workspace().id());
  }
}
