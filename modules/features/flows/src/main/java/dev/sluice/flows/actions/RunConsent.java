package dev.sluice.flows.actions;

import dev.sluice.core.Effect;
import dev.sluice.core.Policy;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.AgreedStep;
import dev.sluice.core.saved.Workspace;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What was agreed to when a run was started or resumed.
 *
 * @param covers what was agreed for each step, by the name of a step or of one item's pass
 */
record RunConsent(Policy policy, Map<String, AgreedStep> covers) {
  static final AgreedStep NOTHING = AgreedStep.of(Effect.READ);

  AgreedStep agreedFor(Step step, @Nullable Integer index) {
    return covers.getOrDefault(step.key(index), covers.getOrDefault(step.id(), NOTHING));
  }

  void requireReads() {
    covers.forEach(
        (step, agreed) -> {
          if (agreed.effect() != Effect.READ) {
            throw SluiceException.denied(
                "The flow is vouched for as readOnly, but its step '" + step + "' is not a read.");
          }
        });
  }

  void refuseIfTightened(Workspace workspace) {
    if (workspace.effectivePolicy().compareTo(policy) > 0) {
      throw SluiceException.denied(
          "The workspace's policy has tightened from %s to %s since the run was agreed to."
              .formatted(policy.label(), workspace.effectivePolicy().label()));
    }
  }
}
