package dev.sluice.gateway.api;

import dev.sluice.core.api.ApiOperation;
import dev.sluice.gateway.Action;
import dev.sluice.gateway.Actions;
import dev.sluice.gateway.Call;
import dev.sluice.gateway.Services;

/** Binds these operations to what runs them. */
public final class ApiActions {
  public ApiActions(Services services, Actions actions) {}

  public Action<?> bind(ApiOperation<?> operation, Call call) {
    throw new IllegalArgumentException("No tool plans " + operation);
  }

  public void close() {}
}
