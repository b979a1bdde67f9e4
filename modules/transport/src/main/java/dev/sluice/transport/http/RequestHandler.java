package dev.sluice.transport.http;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.call.Deadline;
import dev.sluice.core.call.FairShare;
import dev.sluice.core.token.CapabilityToken;
import dev.sluice.core.token.TokenAuthenticator;
import dev.sluice.transport.oidc.ResourceServer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * Checks each request before its endpoint sees it: host, origin, method, size, rate, token and free
 * capacity.
 */
final class RequestHandler extends Handler.Abstract {
  private static final String BEARER = "Bearer ";
  private static final int ADMISSION_MILLIS = 5_000;

  private final ServerSettings settings;
  private final TokenAuthenticator authenticator;
  private final @Nullable ResourceServer resourceServer;
  private final ClientDeadlines clientDeadlines;
  private final HostAndOriginCheck hostsAndOrigins;
  private final Metrics metrics = new Metrics();
  private final SequencedMap<String, Endpoint> endpoints = new LinkedHashMap<>();
  private final Endpoint nowhere =
      new StatusPage("other", Endpoint.Access.OPEN, _ -> Reply.empty(404));
  private final Set<Cancellation> running = ConcurrentHashMap.newKeySet();
  private final FairShare capacity;

  RequestHandler(
      ServerSettings settings,
      TokenAuthenticator authenticator,
      @Nullable ResourceServer resourceServer,
      ClientDeadlines clientDeadlines,
      List<Endpoint> served) {
    this.settings = settings;
    this.authenticator = authenticator;
    this.resourceServer = resourceServer;
    this.clientDeadlines = clientDeadlines;
    hostsAndOrigins = new HostAndOriginCheck(settings);
    capacity = new FairShare(settings.maxCalls());
    Stream.concat(
            served.stream(),
            StatusPage.standard(authenticator, () -> metrics.text(running.size())).stream())
        .forEach(endpoint -> endpoints.put(endpoint.path(), endpoint));
    if (resourceServer != null) {
      StatusPage.describing(resourceServer).forEach(page -> endpoints.put(page.path(), page));
    }
  }

  private Endpoint endpointAt(String path) {
    Endpoint exact = endpoints.get(path.replaceFirst("(?<=.)/$", ""));
    return exact != null
        ? exact
        : endpoints.values().stream()
            .filter(parent -> parent.hasSubpaths() && path.startsWith(parent.path() + "/"))
            .findFirst()
            .orElse(nowhere);
  }

  void cancelRunning() {
    running.forEach(Cancellation::cancel);
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    clientDeadlines.suspend(request);
    // A call has a time limit of its own, however quiet its connection is.
    request.addIdleTimeoutListener(_ -> false);
    response.getHeaders().put("Cache-Control", "no-store").put("X-Content-Type-Options", "nosniff");
    hostsAndOrigins.crossOriginHeaders(request).forEach(response.getHeaders()::put);
    Endpoint endpoint = endpointAt(request.getHttpURI().getPath());
    new Handling(request, callback, endpoint, new HttpCall(request, response)).begin();
    return true;
  }

  /** The handling of one request, which always ends in exactly one reply. */
  private final class Handling {
    private final Request request;
    private final Callback callback;
    private final Endpoint endpoint;
    private final HttpCall httpCall;

    Handling(Request request, Callback callback, Endpoint endpoint, HttpCall httpCall) {
      this.request = request;
      this.callback = callback;
      this.endpoint = endpoint;
      this.httpCall = httpCall;
    }

    void begin() {
      Optional<Refusal> refusal = hostsAndOrigins.refusal(request);
      if (refusal.isEmpty() && request.getMethod().equals("OPTIONS")) {
        reply(Reply.empty(204).with("Allow", endpoint.method()));
        return;
      }
      refusal
          .or(() -> admitIf(Endpoint.Access.TOKEN))
          .or(() -> admitIf(Endpoint.Access.TOKEN_OR_SIGN_IN))
          .or(this::checkRoute)
          .ifPresentOrElse(
              this::refuse,
              new BodyReader(
                  request,
                  endpoint.maxBodyBytes(),
                  settings.clientTimeout(),
                  this::received,
                  this::refuse));
    }

    private Optional<Refusal> checkRoute() {
      if (!endpoints.containsKey(endpoint.path())) {
        return Optional.of(
            Refusal.of(
                SluiceException.notFound("There is no such path.")
                    .hint("Valid: " + String.join(", ", endpoints.keySet()) + ".")));
      }
      String method = request.getMethod().equals("HEAD") ? "GET" : request.getMethod();
      return endpoint.takes(method)
          ? Optional.empty()
          : Optional.of(
              new Refusal(
                  405,
                  ErrorCode.BAD_PARAMS,
                  endpoint.path() + " takes " + endpoint.method() + "."));
    }

    private Optional<Refusal> admitIf(Endpoint.Access stage) {
      return endpoint.access() == stage
          ? new Deadline(ADMISSION_MILLIS).run(() -> admit(stage))
          : Optional.empty();
    }

    private Optional<Refusal> admit(Endpoint.Access stage) {
      String header = httpCall.header("Authorization");
      String token =
          header.regionMatches(true, 0, BEARER, 0, BEARER.length())
              ? header.substring(BEARER.length()).strip()
              : "";
      ResourceServer signIn = stage == Endpoint.Access.TOKEN_OR_SIGN_IN ? resourceServer : null;
      try {
        if (signIn == null || token.isEmpty() || CapabilityToken.isOwn(token)) {
          httpCall.admitted(authenticator.authenticate(token, httpCall.clientAddress()));
        } else {
          httpCall.admitted(signIn.authenticate(token, httpCall.clientAddress()));
        }
        return Optional.empty();
      } catch (SluiceException refused) {
        Refusal refusal = Refusal.of(refused);
        return Optional.of(
            signIn == null ? refusal : refusal.challenging(signIn.challenge(!token.isEmpty())));
      }
    }

    private void received(byte[] body) {
      httpCall.received(body);
      httpCall.admittedAgainBy(() -> admitIf(endpoint.access()));
      reply(
          admitIf(Endpoint.Access.TOKEN_AFTER_BODY)
              .map(refusal -> refusal.from(endpoint))
              .orElseGet(() -> endpoint instanceof StatusPage ? serve() : serveIfCapacity()));
    }

    private Reply serveIfCapacity() {
      String holder = httpCall.holder();
      if (!capacity.tryTake(holder)) {
        return new Refusal(
                429,
                ErrorCode.RATE_LIMITED,
                "The server runs at most "
                    + settings.maxCalls()
                    + " calls at once, and keeps some of them free for other callers. Try again shortly.")
            .from(endpoint);
      }
      running.add(httpCall.cancellation());
      httpCall.cancelWhenClientLeaves();
      try {
        return serve();
      } finally {
        running.remove(httpCall.cancellation());
        capacity.release(holder);
      }
    }

    private Reply serve() {
      try {
        return endpoint.serve(httpCall);
      } catch (SluiceException failure) {
        return Refusal.of(failure).from(endpoint);
      } catch (RuntimeException | StackOverflowError | OutOfMemoryError fault) {
        return Refusal.internal(fault).from(endpoint);
      }
    }

    /**
     * The rest of the body is read afterwards: closing on a client that is sending would lose it
     * the reply.
     */
    private void refuse(Refusal refusal) {
      boolean hasBody =
          request.getLength() > 0 || request.getHeaders().contains("Transfer-Encoding");
      Reply reply = refusal.from(endpoint);
      if (hasBody && !request.getHeaders().contains("Expect")) {
        reply(
            reply.with("Connection", "close"),
            Callback.from(
                () -> Content.Source.consumeAll(request, Callback.from(callback::succeeded)),
                callback::failed));
      } else {
        reply(reply);
      }
    }

    private void reply(Reply reply) {
      reply(reply, callback);
    }

    private void reply(Reply reply, Callback sent) {
      metrics.record(
          endpoint.path(), reply.status(), System.nanoTime() - request.getHeadersNanoTime());
      clientDeadlines.restart(request);
      httpCall.finish(reply, sent);
    }
  }
}
