package dev.sluice.redis.engine;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Credential;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.net.ClientTls;
import dev.sluice.core.net.RefusedCertificate;
import dev.sluice.core.net.Server;
import dev.sluice.core.net.ServerCertificate;
import dev.sluice.core.net.Tunnel;
import dev.sluice.core.saved.Secret;
import dev.sluice.redis.model.Command;
import dev.sluice.redis.model.RedisAddress;
import dev.sluice.redis.model.RedisConnection;
import dev.sluice.redis.model.TlsSettings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** Connects to one server of a connection, checks its certificate and logs in. */
public record Dialer(
    String name,
    RedisConnection connection,
    Supplier<Optional<Tunnel>> tunnel,
    Function<Secret, Credential> secrets,
    Cancellation cancellation) {
  private static final Duration LOGIN_LIMIT = Duration.ofSeconds(10);

  Link toServer(Server server) {
    RedisAddress address = connection.address();
    Link link = logIn(server, address.user(), connection.password());
    Reply selected =
        address.database() == 0
            ? new Reply(null)
            : during(link, Command.of("SELECT", address.database()));
    if (selected.isError()) {
      link.close();
      throw failed(server, selected.text(), null);
    }
    return link;
  }

  /** A sentinel has a password of its own, or none, or else takes the server's login. */
  Link toSentinel(Server server) {
    try {
      return logIn(server, null, connection.sentinelPassword());
    } catch (SluiceException failure) {
      if (!isRefusal(failure)
          || connection.sentinelPassword() != null
          || connection.password() == null) {
        throw failure;
      }
      return logIn(server, connection.address().user(), connection.password());
    }
  }

  /** Sends no credential. */
  ServerCertificate certificateOf(Server server) {
    try {
      open(server, ClientTls.refusingAll(server)).close();
      throw new IllegalStateException("The handshake refuses every certificate");
    } catch (SluiceException failure) {
      if (failure.getCause() instanceof RefusedCertificate refused) {
        return refused.certificate();
      }
      throw failure;
    }
  }

  private Link logIn(Server server, @Nullable String user, @Nullable Secret password) {
    String who = requireNonNullElse(user, "default");
    if (password == null) {
      return greet(server, user == null ? List.of() : List.of("AUTH", who, ""));
    }
    return secrets
        .apply(password)
        .logIn(text -> greet(server, List.of("AUTH", who, text)), Dialer::isRefusal, cancellation);
  }

  private Link greet(Server server, List<String> login) {
    Link link = open(server, connection.address().tls() ? tls(server) : null);
    Reply hello = during(link, Command.of("HELLO", 3, login));
    if (hello.isMap()) {
      link.greeted(hello);
      return link;
    }
    link.close();
    if (hello.isError("NOAUTH") || hello.isError("WRONGPASS")) {
      throw failed(
              server,
              login.isEmpty() ? "it asks for a password" : "it refused the user or the password",
              null)
          .detail("loginRefused", true);
    }
    // Older servers repeat the words of a command that they do not know, the password among them.
    throw failed(
        server,
        hello.isError("ERR unknown") || !hello.isError()
            ? "it is not Redis 6 or later"
            : hello.text(),
        null);
  }

  private Reply during(Link link, Command login) {
    try (var _ = cancellation.onCancel(link::close)) {
      link.waitAtMost(LOGIN_LIMIT);
      return link.send(login);
    } catch (SluiceException lost) {
      link.close();
      cancellation.check();
      throw failed(link.server(), "it did not answer the login", lost)
          .hint(
              connection.address().tls()
                  ? "It may ask for a client certificate: give cert and key in the URL."
                  : "If it speaks TLS, use rediss://.");
    }
  }

  private static boolean isRefusal(SluiceException failure) {
    return failure.detail("loginRefused").asBoolean();
  }

  private ClientTls tls(Server server) {
    TlsSettings settings = connection.tls();
    Secret keyPassword = connection.keyPassword();
    ClientTls.Identity identity =
        settings.certificate() == null
            ? null
            : new ClientTls.Identity(
                settings.certificate(),
                settings.key(),
                keyPassword == null ? "" : secrets.apply(keyPassword).text(cancellation));
    return settings.mode() != null
        ? ClientTls.of(server, false, settings.mode(), settings.authorities(), null, identity)
        : new ClientTls(
            server,
            ClientTls.Encryption.ALWAYS,
            ClientTls.Trust.VERIFIED_OR_ACCEPTED,
            settings.authorities(),
            connection.certificates().get(server.toString()),
            identity);
  }

  private Link open(Server server, @Nullable ClientTls tls) {
    Socket socket =
        tunnel
            .get()
            .<Socket>map(way -> way.connect(server, cancellation))
            .orElseGet(() -> new Socket(Proxy.NO_PROXY));
    try (var _ = cancellation.onCancel(() -> Link.close(socket))) {
      if (!socket.isConnected()) {
        socket.setTcpNoDelay(true);
        socket.connect(
            new InetSocketAddress(server.host(), server.port()), (int) LOGIN_LIMIT.toMillis());
      }
      if (tls == null) {
        return new Link(server, socket, socket);
      }
      socket.setSoTimeout((int) LOGIN_LIMIT.toMillis());
      SSLSocket secured = tls.secure(socket);
      secured.startHandshake();
      return new Link(server, socket, secured);
    } catch (IOException e) {
      Link.close(socket);
      cancellation.check();
      throw e.getCause() instanceof RefusedCertificate refused
          ? refused.explain("redis_trust_certificate", name)
          : failed(
              server,
              e instanceof UnknownHostException
                  ? "its host name is not known"
                  : String.valueOf(e.getMessage()),
              e);
    } catch (SluiceException failure) {
      Link.close(socket);
      throw failure;
    }
  }

  private static SluiceException failed(Server server, String why, @Nullable Throwable cause) {
    return new SluiceException(
        ErrorCode.CONNECTION_FAILED, "Could not connect to " + server + ": " + why + ".", cause);
  }
}
