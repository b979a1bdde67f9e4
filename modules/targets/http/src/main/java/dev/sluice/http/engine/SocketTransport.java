package dev.sluice.http.engine;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Connects to the very address that was checked, so a second look-up cannot lead elsewhere. */
final class SocketTransport implements Transport {
  private static final int PROXY_WANTS_CREDENTIALS = 407;

  private record Destination(
      String origin,
      @Nullable InetAddress address,
      @Nullable ProxyServer proxy,
      @Nullable Tls tls) {}

  private final IdleConnections<Destination> idle = new IdleConnections<>();
  private final Map<Tls, SSLContext> contexts = new ConcurrentHashMap<>();

  @Override
  public WireResponse exchange(
      WireRequest request, Route route, boolean repeatable, Cancellation cancellation)
      throws Unanswered {
    var destination =
        new Destination(
            request.origin(),
            route.address(),
            route.proxy(),
            request.isSecure() ? Tls.of(route.settings()) : null);
    var exchange = new Exchange(request, route, destination, cancellation);
    Connection used = idle.take(destination).orElse(null);
    if (used != null && used.isQuiet()) {
      try {
        return exchange.over(used, true);
      } catch (Unanswered unanswered) {
        // The server may have closed the idle connection just as the request left.
        if (!repeatable) {
          throw unanswered;
        }
      }
    } else if (used != null) {
      used.close();
    }
    return exchange.over(new Connection(), false);
  }

  @Override
  public void close() {
    idle.close();
  }

  private final class Exchange {
    private final WireRequest request;
    private final Route route;
    private final Destination destination;
    private final Cancellation cancellation;

    Exchange(WireRequest request, Route route, Destination destination, Cancellation cancellation) {
      this.request = request;
      this.route = route;
      this.destination = destination;
      this.cancellation = cancellation;
    }

    WireResponse over(Connection connection, boolean wasOpen) throws Unanswered {
      boolean open = wasOpen;
      try (var _ = cancellation.onCancel(connection::close)) {
        open = open || open(connection);
        if (open) {
          send(connection);
        } else {
          connection.close();
        }
      } catch (IOException | SluiceException failure) {
        connection.close();
        SluiceException reason = explain(failure, open);
        // With TLS 1.3, a server refuses the client's certificate only after the handshake.
        if (!open || failure instanceof SSLHandshakeException) {
          throw reason;
        }
        return connection.takeResponse(reason).orElseThrow(() -> new Unanswered(reason));
      }
      WireResponse response = connection.takeResponse(null).orElseThrow();
      if (!connection.isClosed()) {
        idle.add(destination, connection);
      }
      return response;
    }

    /** False if a proxy asks for credentials, which is then the response. */
    private boolean open(Connection connection) throws IOException {
      URI uri = request.uri();
      ProxyServer proxy = route.proxy();
      Tls tls = destination.tls();
      SSLContext context =
          tls == null ? null : contexts.computeIfAbsent(tls, _ -> tls.context(route.reveal()));
      int port = uri.getPort() >= 0 ? uri.getPort() : tls == null ? 80 : 443;
      if (route.address() == null) {
        throw new UnknownHostException("its name is not known");
      }
      connection.connect(
          new InetSocketAddress(route.address(), proxy == null ? port : proxy.port()));
      if (context == null) {
        return true;
      }
      if (proxy != null) {
        int status = connection.tunnel(uri.getHost() + ":" + port, proxy.authorization());
        if (status == PROXY_WANTS_CREDENTIALS) {
          return false;
        }
        if (status / 100 != 2) {
          throw new IOException("Tunnel failed, got: " + status);
        }
      }
      connection.secure(context, uri.getHost(), port);
      return true;
    }

    private void send(Connection connection) throws IOException {
      ProxyServer relay = request.isSecure() ? null : route.proxy();
      WireRequest sent =
          relay == null || relay.authorization() == null
              ? request
              : request.withDefault("Proxy-Authorization", relay.authorization());
      connection.exchange(
          sent.method(),
          (relay == null ? "" : sent.origin()) + sent.target(),
          RequestHead.lines(sent),
          sent.body());
    }

    private SluiceException explain(Exception failure, boolean open) {
      try {
        cancellation.check();
      } catch (SluiceException stopped) {
        return stopped;
      }
      if (failure instanceof SluiceException known) {
        return known;
      }
      String target =
          request.origin() + (route.proxy() == null ? "" : " through the proxy " + route.proxy());
      Optional<String> said =
          Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
              .map(Throwable::getMessage)
              .filter(Objects::nonNull)
              .reduce((_, deeper) -> deeper)
              .map(text -> text.replaceFirst("\\.$", ""))
              .map(
                  text ->
                      failure instanceof ConnectException ? text.toLowerCase(Locale.ROOT) : text);
      if (open ? failure instanceof SSLHandshakeException : failure instanceof SSLException) {
        return new SluiceException(
                ErrorCode.CONNECTION_FAILED,
                "TLS with " + target + " failed: " + said.orElse("no handshake") + ".",
                failure)
            .hint(
                "The operator can name a private CA or a client certificate with api allow-origin.");
      }
      return new SluiceException(
          ErrorCode.CONNECTION_FAILED,
          open
              ? "The connection to " + target + " broke: " + said.orElse("it was closed") + "."
              : "Could not connect to " + target + ": " + said.orElse("connection refused") + ".",
          failure);
    }
  }
}
