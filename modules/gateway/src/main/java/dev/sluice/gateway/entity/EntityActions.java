package dev.sluice.gateway.entity;

import dev.sluice.core.entity.EntityOperation;
import dev.sluice.gateway.Action;
import dev.sluice.gateway.Actions;
import dev.sluice.gateway.Call;
import dev.sluice.gateway.Services;

/** Binds these operations to what runs them. */
public final class EntityActions {
  public EntityActions(Services services, Actions actions) {}

  public Action<?> bind(EntityOperation<?> operation, Call call) {
    throw new IllegalArgumentException("No tool plans " + operation);
  }

  public void close() {}
}
