package dev.sluice.gateway.home;

import dev.sluice.core.home.HomeOperation;
import dev.sluice.gateway.Action;
import dev.sluice.gateway.Actions;
import dev.sluice.gateway.Call;
import dev.sluice.gateway.Services;

/** Binds these operations to what runs them. */
public final class HomeActions {
  public HomeActions(Services services, Actions actions) {}

  public Action<?> bind(HomeOperation<?> operation, Call call) {
    throw new IllegalArgumentException("No tool plans " + operation);
  }

  public void close() {}
}
