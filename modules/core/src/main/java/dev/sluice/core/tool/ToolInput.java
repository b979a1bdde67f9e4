package dev.sluice.core.tool;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;

/** The bound arguments of one call: a record that carries {@link Tool}. */
public interface ToolInput {
  /** Says what the call would do. It has no effect of its own. */
  Plan plan(Scope scope);
}
