package dev.sluice.gateway.api;

import dev.sluice.core.api.ApiOperation;
import dev.sluice.core.api.BoundSecret;
import dev.sluice.core.api.RequestSpec;
import dev.sluice.core.saved.Secret;
import dev.sluice.gateway.Action;
import dev.sluice.gateway.Actions;
import dev.sluice.gateway.Call;
import dev.sluice.gateway.Services;
import dev.sluice.http.HttpEngine;
import dev.sluice.http.WireRequest;
import dev.sluice.http.WireResponse;
import dev.sluice.policy.http.Credentials;
import dev.sluice.policy.mask.Masker;

/** Binds API operations to the HTTP engine. */
public final class ApiActions {
  private final HttpEngine engine;
  private final OAuthTokens tokens = new OAuthTokens();

  public ApiActions(Services services, Actions actions) {
    engine = new HttpEngine(services.home().environment(), services.vault()::reveal);
  }

  public Action<?> bind(ApiOperation<?> operation, Call call) {
    return switch (operation) {
      case ApiOperation.Send send -> new SendAction(send, call, engine, tokens);
      case ApiOperation.FindCredentials(RequestSpec spec) ->
          Action.reading(() -> sealed(spec, call));

      case ApiOperation.ReadImport source ->
          Action.reading(() -> new ImportReader(call).read(source));
      case ApiOperation.ResultSize _ -> Action.reading(call.trace()::maxBytes);
      case ApiOperation.ListHistory query -> Action.reading(() -> new History(call).list(query));
      case ApiOperation.GetHistory(String id) -> Action.reading(() -> new History(call).get(id));
    };
  }

  /**
   * The request with its credentials as secrets, which this call's log records will not show
   * either.
   */
  static RequestSpec sealed(RequestSpec spec, Call call) {
    Masker masker = call.masker();
    RequestSpec sealed = new Credentials(masker).seal(spec);
    sealed
        .templates()
        .flatMap(template -> template.secrets().stream())
        .filter(BoundSecret::isNew)
        .map(secret -> secret.secret().value())
        .distinct()
        .filter(text -> !masker.mask(text).equals(Secret.MASK))
        .forEach(call.trace()::hide);
    return sealed;
  }

  /**
   * Sends one request that its caller has already judged, with the engine's address checks and size
   * cap, the call's cancellation, and the origin's CA, certificate and proxy. It follows no
   * redirect, and any status is a response.
   *
   * @param writes whether it may change the target, so that no answer is {@code OUTCOME_UNKNOWN}
   */
  public WireResponse send(Call call, WireRequest request, boolean writes) {
    return new Destinations(engine, call, null).send(request, writes).whole();
  }

  public void close() {
    engine.close();
  }
}
