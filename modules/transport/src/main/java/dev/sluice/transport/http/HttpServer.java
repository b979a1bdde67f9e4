package dev.sluice.transport.http;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Gateway;
import dev.sluice.core.token.TokenAuthenticator;
import dev.sluice.transport.oidc.ResourceServer;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/** The embedded Jetty, with the entity wire, {@code /query} and the status pages. */
public final class HttpServer implements AutoCloseable {
  private static final int MAX_CONNECTIONS = 1024;
  private static final int SPARE_THREADS = 32;

  private final ServerSettings settings;
  private final Server jetty;
  private final ServerConnector connector;
  private final ClientDeadlines clientDeadlines;
  private final RequestHandler handler;

  public HttpServer(
      ServerSettings settings, Gateway gateway, TokenAuthenticator authenticator, Endpoint mcp) {
    this(settings, authenticator, null, apis(settings, gateway, mcp));
  }

  /** {@code resourceServer} is null where nobody signs in. */
  public HttpServer(
      ServerSettings settings,
      TokenAuthenticator authenticator,
      @Nullable ResourceServer resourceServer,
      List<Endpoint> endpoints) {
    this.settings = settings;
    // Platform threads: DuckDB blocks in native code, which would pin a virtual thread's carrier.
    var threads = new QueuedThreadPool(settings.maxCalls() + SPARE_THREADS, 4);
    threads.setName("sluice-http");
    jetty = new Server(threads);
    connector = newConnector(jetty, settings);
    clientDeadlines = new ClientDeadlines(connector, settings.clientTimeout());
    handler =
        new RequestHandler(settings, authenticator, resourceServer, clientDeadlines, endpoints);
    jetty.addConnector(connector);
    jetty.addBean(new NetworkConnectionLimit(MAX_CONNECTIONS, jetty));
    jetty.setHandler(new GracefulHandler(handler));
    jetty.setErrorHandler(HttpServer::refuseMalformed);
  }

  /** The endpoints that programs call. */
  public static List<Endpoint> apis(ServerSettings settings, Gateway gateway, Endpoint mcp) {
    return List.of(
        new EntityEndpoint(gateway, settings.maxEntityBytes()),
        mcp,
        new QueryEndpoint(gateway, settings.enableQuery()));
  }

  /** Starts to listen, and returns the server's address. */
  public URI start() {
    try {
      jetty.start();
      clientDeadlines.sweep();
      return new URI(
          settings.tls() == null ? "http" : "https",
          null,
          settings.address().getHostString(),
          connector.getLocalPort(),
          null,
          null,
          null);
    } catch (Exception e) {
      String place = settings.address().getHostString() + ":" + settings.address().getPort();
      String why = requireNonNullElse(e.getCause(), e).getMessage();
      throw new SluiceException(
              ErrorCode.CONNECTION_FAILED, "Could not listen on " + place + ": " + why + ".", e)
          .hint("Choose another with --port or --bind.");
    }
  }

  /**
   * Takes no more requests and lets those in flight finish. What outlasts the drain is cancelled,
   * and told so.
   */
  @Override
  public void close() {
    CompletableFuture<Void> drained = jetty.getDescendant(GracefulHandler.class).shutdown();
    connector.close();
    if (!endsWithin(drained, settings.drain())) {
      handler.cancelRunning();
      var _ = endsWithin(drained, Duration.ofSeconds(3));
    }
    LifeCycle.stop(jetty);
  }

  private static boolean endsWithin(CompletableFuture<Void> work, Duration time) {
    return work.handle((_, _) -> true)
        .completeOnTimeout(false, time.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  private static ServerConnector newConnector(Server jetty, ServerSettings settings) {
    var http = new HttpConfiguration();
    http.setSendServerVersion(false);
    // Otherwise a token could be taken for an earlier one that differs from it in case.
    http.setHeaderCacheCaseSensitive(true);
    SslContextFactory.Server tls = null;
    if (settings.tls() != null) {
      tls = new SslContextFactory.Server();
      tls.setSslContext(settings.tls().context());
      // HostAndOriginCheck checks the host instead, since it knows the names that the operator has
      // added.
      http.addCustomizer(new SecureRequestCustomizer(false));
    }
    var connector = new ServerConnector(jetty, tls, new HttpConnectionFactory(http));
    connector.setHost(settings.address().getAddress().getHostAddress());
    connector.setPort(settings.address().getPort());
    connector.setAcceptQueueSize(MAX_CONNECTIONS);
    connector.setIdleTimeout(settings.clientTimeout().multipliedBy(6).toMillis());
    return connector;
  }

  /** What Jetty refuses by itself gets the same shape of error, in place of its HTML. */
  private static boolean refuseMalformed(Request request, Response response, Callback callback) {
    int status = response.getStatus();
    var failure =
        status == HttpStatus.SERVICE_UNAVAILABLE_503
            ? new SluiceException(ErrorCode.CANCELLED, "The server is stopping. Nothing was run.")
            : new SluiceException(
                HttpStatus.isServerError(status) ? ErrorCode.INTERNAL : ErrorCode.BAD_PARAMS,
                HttpStatus.getMessage(status) + ".");
    new HttpCall(request, response).finish(Reply.json(status, failure.toJson()), callback);
    return true;
  }
}
