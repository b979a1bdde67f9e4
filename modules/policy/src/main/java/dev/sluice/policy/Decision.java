package dev.sluice.policy;

import dev.sluice.core.Effect;
import dev.sluice.core.Labelled;
import dev.sluice.core.Policy;
import dev.sluice.core.saved.Workspace;

/** What happens to a planned call: the policy table. */
public enum Decision implements Labelled {
  RUN,
  CONFIRM,
  APPROVE,
  DENY;

  /** The decision for an agent, and for the operator where a target is touched. */
  public static Decision of(Workspace workspace, Effect effect) {
    Policy policy = workspace.effectivePolicy();
    if (policy == Policy.DISABLED) {
      return DENY;
    }
    if (effect == Effect.READ) {
      return RUN;
    }
    return switch (policy) {
      case FULL_ACCESS -> effect == Effect.RISKY ? CONFIRM : RUN;
      case GUARDED -> effect == Effect.ORGANIZE ? RUN : CONFIRM;
      case SUPERVISED -> effect == Effect.ORGANIZE ? RUN : APPROVE;
      case READ_ONLY, DISABLED, AUTO -> DENY;
    };
  }

  /** The operator can always set up workspaces and saved items, and confirms what destroys many. */
  public static Decision forOperatorSetup(Effect effect) {
    return effect == Effect.RISKY ? CONFIRM : RUN;
  }
}
