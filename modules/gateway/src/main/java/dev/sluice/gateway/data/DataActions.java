package dev.sluice.gateway.data;

import dev.sluice.core.data.DataOperation;
import dev.sluice.gateway.Action;
import dev.sluice.gateway.Actions;
import dev.sluice.gateway.Call;
import dev.sluice.gateway.Services;

/** Binds these operations to what runs them. */
public final class DataActions {
  public DataActions(Services services, Actions actions) {}

  public Action<?> bind(DataOperation<?> operation, Call call) {
    throw new IllegalArgumentException("No tool plans " + operation);
  }

  public void close() {}
}
