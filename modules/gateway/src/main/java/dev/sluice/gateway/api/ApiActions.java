package dev.sluice.gateway.api;

import dev.sluice.core.api.AllowedOrigin;
import dev.sluice.core.api.ApiOperation;
import dev.sluice.core.saved.Saved;
import dev.sluice.gateway.Action;
import dev.sluice.gateway.Actions;
import dev.sluice.gateway.Call;
import dev.sluice.gateway.Services;
import dev.sluice.http.HttpEngine;
import dev.sluice.http.WireRequest;
import dev.sluice.http.WireResponse;

/** Binds API operations to the HTTP engine. */
public final class ApiActions {
  private final HttpEngine engine;

  public ApiActions(Services services, Actions actions) {
    engine = new HttpEngine(services.home().environment(), services.vault()::reveal);
  }

  public Action<?> bind(ApiOperation<?> operation, Call call) {
    throw new IllegalArgumentException("No tool plans " + operation);
  }

  /**
   * Sends one request that its caller has already judged, with the engine's address checks and size
   * cap, the call's cancellation, and the origin's CA, certificate and proxy. It follows no
   * redirect, and any status is a response.
   *
   * @param writes whether it may change the target, so that no answer is {@code OUTCOME_UNKNOWN}
   */
  public WireResponse send(Call call, WireRequest request, boolean writes) {
    AllowedOrigin settings =
        call.scope()
            .find(AllowedOrigin.class, request.origin())
            .map(Saved::value)
            .orElse(AllowedOrigin.PLAIN);
    return engine.send(request, settings, writes, call.cancellation()).whole();
  }

  public void close() {
    engine.close();
  }
}
