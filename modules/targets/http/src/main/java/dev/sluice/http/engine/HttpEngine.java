package dev.sluice.http.engine;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.saved.Secret;
import dev.sluice.http.model.AllowedOrigin;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sends one request to an address that it has checked. It follows no redirect. */
public final class HttpEngine implements AutoCloseable {
  /** The most that a response may hold, before or after it is unpacked. */
  public static final int MAX_BODY_BYTES = 64 << 20;

  interface Resolver {
    List<InetAddress> resolve(String host) throws UnknownHostException;
  }

  private final Resolver resolver;
  private final Transport transport;
  private final Map<String, String> environment;

  /** {@code environment} may name a proxy. */
  public HttpEngine(Map<String, String> environment) {
    this(host -> List.of(InetAddress.getAllByName(host)), new SocketTransport(), environment);
  }

  HttpEngine(Resolver resolver, Transport transport, Map<String, String> environment) {
    this.resolver = resolver;
    this.transport = transport;
    this.environment = environment;
  }

  /**
   * @param writes whether it may change the target, so that no answer means an unknown outcome
   */
  public WireResponse send(
      WireRequest request,
      AllowedOrigin settings,
      boolean writes,
      Function<Secret, String> reveal,
      Cancellation cancellation) {
    ForbiddenAddresses.refuseByName(request.uri().getHost());
    ProxyServer proxy =
        ProxyServer.forRequest(request.uri(), settings, environment, reveal).orElse(null);
    var route =
        new Transport.Route(
            checkedAddress(request.uri().getHost(), proxy, cancellation), proxy, settings, reveal);
    boolean repeatable = !writes && List.of("GET", "HEAD").contains(request.method());
    try {
      return ContentCoding.undo(
          transport.exchange(request, route, repeatable, cancellation), MAX_BODY_BYTES);
    } catch (Transport.Unanswered unanswered) {
      throw writes
          ? new SluiceException(
                  ErrorCode.OUTCOME_UNKNOWN,
                  unanswered.reason.getMessage() + " The request may have taken effect.",
                  unanswered)
              .hint("Check the target before you send it again.")
          : unanswered.reason;
    }
  }

  private @Nullable InetAddress checkedAddress(
      String host, @Nullable ProxyServer proxy, Cancellation cancellation) {
    List<InetAddress> addresses = addresses(host, cancellation);
    addresses.forEach(address -> ForbiddenAddresses.refuse(host, address));
    if (proxy != null) {
      return addresses(proxy.host(), cancellation).stream().findFirst().orElse(null);
    }
    if (addresses.isEmpty()) {
      throw new SluiceException(ErrorCode.CONNECTION_FAILED, "The host " + host + " is not known.");
    }
    return addresses.getFirst();
  }

  private List<InetAddress> addresses(String host, Cancellation cancellation) {
    return ForbiddenAddresses.literal(host)
        .map(List::of)
        .orElseGet(() -> resolve(host, cancellation));
  }

  /** A look-up cannot be stopped, so a cancelled call returns without waiting for it. */
  private List<InetAddress> resolve(String host, Cancellation cancellation) {
    var found = new CompletableFuture<List<InetAddress>>();
    try (var _ = cancellation.onCancel(() -> found.complete(List.of()))) {
      Thread.startVirtualThread(
          () -> {
            try {
              found.complete(resolver.resolve(host));
            } catch (UnknownHostException | IllegalArgumentException unknown) {
              found.complete(List.of());
            }
          });
      List<InetAddress> addresses = found.join();
      cancellation.check();
      return addresses;
    }
  }

  @Override
  public void close() {
    transport.close();
  }
}
