package dev.sluice.transport.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.Version;
import dev.sluice.core.call.Deadline;
import dev.sluice.core.token.TokenAuthenticator;
import dev.sluice.core.token.TokenHolder;
import dev.sluice.transport.oidc.ResourceServer;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** An endpoint that answers GET, and runs no tool. */
record StatusPage(String path, Access access, Function<HttpCall, Reply> content)
    implements Endpoint {
  private static final int HEALTH_MILLIS = 2_000;

  static List<Endpoint> standard(TokenAuthenticator authenticator, Supplier<String> metrics) {
    ObjectNode version = Json.object().put("name", "sluice").put("version", Version.current());
    version.put("entityWire", EntityEndpoint.VERSION);
    return List.of(
        new StatusPage("/health", Access.OPEN, _ -> health(authenticator)),
        new StatusPage("/version", Access.OPEN, _ -> Reply.json(200, version)),
        new StatusPage("/whoami", Access.TOKEN, httpCall -> whoami(httpCall.tokenHolder())),
        new StatusPage(
            "/metrics",
            Access.TOKEN,
            _ -> Reply.text("text/plain; version=0.0.4; charset=utf-8", metrics.get())));
  }

  /** Clients look for the metadata with the resource's path after its name, and without. */
  static List<Endpoint> describing(ResourceServer resourceServer) {
    Function<HttpCall, Reply> metadata = _ -> Reply.json(200, resourceServer.metadata());
    return List.of(
        new StatusPage(ResourceServer.METADATA_PATH + "/mcp", Access.OPEN, metadata),
        new StatusPage(ResourceServer.METADATA_PATH, Access.OPEN, metadata),
        new StatusPage("/", Access.OPEN, _ -> Reply.redirect("/console")));
  }

  private static Reply health(TokenAuthenticator authenticator) {
    try {
      return new Deadline(HEALTH_MILLIS)
          .run(
              () -> {
                authenticator.checkStore();
                return Reply.json(200, Json.object().put("status", "ok"));
              });
    } catch (SluiceException unreachable) {
      return Reply.json(
          503,
          Json.object().put("status", "unavailable").put("problem", "The store does not answer."));
    }
  }

  private static Reply whoami(TokenHolder tokenHolder) {
    return Reply.json(
        200,
        tokenHolder
            .token()
            .describe(tokenHolder.name())
            .put("workspace", tokenHolder.workspace().name())
            .put("policy", tokenHolder.workspace().effectivePolicy().label()));
  }

  @Override
  public String method() {
    return "GET";
  }

  @Override
  public int maxBodyBytes() {
    return 0;
  }

  @Override
  public Reply serve(HttpCall httpCall) {
    return content.apply(httpCall);
  }
}
