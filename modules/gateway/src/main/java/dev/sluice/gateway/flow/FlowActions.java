package dev.sluice.gateway.flow;

import dev.sluice.core.flow.FlowOperation;
import dev.sluice.gateway.Action;
import dev.sluice.gateway.Actions;
import dev.sluice.gateway.Call;
import dev.sluice.gateway.Services;

/** Binds these operations to what runs them. */
public final class FlowActions {
  public FlowActions(Services services, Actions actions) {}

  public Action<?> bind(FlowOperation<?> operation, Call call) {
    throw new IllegalArgumentException("No tool plans " + operation);
  }

  public void close() {}
}
