package dev.sluice.ssh.engine;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.Lazy;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.net.Server;
import dev.sluice.core.net.Tunnel;
import dev.sluice.core.saved.Secret;
import dev.sluice.ssh.model.HostKey;
import dev.sluice.ssh.model.SshHost;
import dev.sluice.ssh.model.SshLogin;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.sshd.client.future.AuthFuture;
import org.apache.sshd.client.future.ConnectFuture;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.jspecify.annotations.Nullable;

/** Connects to one host, checks its key and logs in. */
final class Dialer implements AutoCloseable {

  private final Lazy<Client> client = new Lazy<>(Client::started);
  private final LocalUser user;

  Dialer(LocalUser user) {
    this.user = user;
  }

  /** {@code tunnel} leads to the host, unless it is reached directly. */
  ClientSession logIn(Route.Hop hop, Optional<Tunnel> tunnel, Cancellation cancellation) {
    Secret password = hop.host().login().password();
    return password == null
        ? logIn(hop, null, tunnel, cancellation)
        : hop.credential(password)
            .logIn(text -> logIn(hop, text, tunnel, cancellation), Dialer::isRefusal, cancellation);
  }

  private static boolean isRefusal(SluiceException failure) {
    return failure.getCause() instanceof SshException refusal
        && refusal.getDisconnectCode()
            == SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE;
  }

  private ClientSession logIn(
      Route.Hop hop,
      @Nullable String password,
      Optional<Tunnel> tunnel,
      Cancellation cancellation) {
    var check = new HostCheck.Trusted(hop, user);
    ClientSession session = connect(hop.host(), tunnel, check, cancellation);
    try {
      authenticate(session, hop, password, cancellation);
      return session;
    } catch (RuntimeException e) {
      session.close(true);
      throw check.refusal().isPresent() ? check.refusal().get() : e;
    }
  }

  /** The host's keys, up to the one with that fingerprint. It never logs in. */
  List<HostKey> keysOf(
      SshHost host, Optional<Tunnel> tunnel, String fingerprint, Cancellation cancellation) {
    var survey = new HostCheck.Survey(host, new CopyOnWriteArrayList<>());
    List<HostKey> seen = survey.seen();
    do {
      int before = seen.size();
      ClientSession session = connect(host, tunnel, survey, cancellation);
      var closed = new CompletableFuture<Boolean>();
      session.addCloseFutureListener(_ -> closed.complete(true));
      try {
        Waits.until(closed, cancellation);
      } finally {
        session.close(true);
      }
      if (seen.size() == before) {
        throw failed(host, "it closed the connection without showing a key");
      }
    } while (!seen.getLast().fingerprint().equals(fingerprint)
        && seen.stream().map(HostKey::keyType).distinct().count() == seen.size());
    return seen.stream().distinct().toList();
  }

  @Override
  public void close() {
    client.ifMade(made -> made.close(true));
  }

  private ClientSession connect(
      SshHost host, Optional<Tunnel> tunnel, HostCheck check, Cancellation cancellation) {
    try {
      return tunnel.isPresent()
          ? connectThrough(tunnel.get(), host, check, cancellation)
          : connectTo(
              InetAddress.getAllByName(host.name()), host.port(), host, check, cancellation);
    } catch (UnknownHostException e) {
      throw failed(host, "there is no host of that name");
    } catch (IOException e) {
      throw failed(host, reason(e));
    }
  }

  private ClientSession connectThrough(
      Tunnel tunnel, SshHost host, HostCheck check, Cancellation cancellation) throws IOException {
    Socket far = tunnel.connect(new Server(host.name(), host.port()), cancellation);
    try (var port = new JumpPort()) {
      InetSocketAddress near = port.address();
      ClientSession session =
          connectTo(
              new InetAddress[] {near.getAddress()}, near.getPort(), host, check, cancellation);
      port.join(session.getIoSession().getLocalAddress(), far);
      return session;
    } catch (IOException | RuntimeException e) {
      far.close();
      throw e;
    }
  }

  private ClientSession connectTo(
      InetAddress[] addresses, int port, SshHost host, HostCheck check, Cancellation cancellation)
      throws IOException {
    Throwable failure = null;
    for (InetAddress address : addresses) {
      ConnectFuture connecting =
          client.get().dial(host, new InetSocketAddress(named(address, host), port), check);
      try {
        Waits.until(Waits.done(connecting), cancellation);
      } finally {
        if (!connecting.isDone()) {
          connecting.cancel();
        }
      }
      if (connecting.isConnected()) {
        return connecting.getSession();
      }
      failure = connecting.getException();
    }
    throw failed(host, reason(failure));
  }

  private static InetAddress named(InetAddress address, SshHost host) throws UnknownHostException {
    return address instanceof Inet6Address && address.isLinkLocalAddress()
        ? address
        : InetAddress.getByAddress(
            requireNonNullElse(host.keyAlias(), host.name()), address.getAddress());
  }

  /** SSHD starts on this only once the host's key has been accepted. */
  private void authenticate(
      ClientSession session, Route.Hop hop, @Nullable String password, Cancellation cancellation) {
    SshHost host = hop.host();
    SshLogin login = host.login();
    try (var identities =
        new Identities(login, user, secret -> hop.credential(secret).text(cancellation), session)) {
      session.setAttribute(Client.IDENTITIES, identities);
      if (password != null) {
        session.addPasswordIdentity(password);
      }
      AuthFuture attempt = Waits.until(Waits.done(session.auth()), session, cancellation);
      if (attempt.getException() instanceof SshException refusal
          && refusal.getDisconnectCode()
              == SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE) {
        String tried =
            login.methods().isEmpty()
                ? "the connection has no password or key"
                : "authentication failed with " + String.join(", ", login.methods());
        var message =
            new StringJoiner(" ").add("Could not log in to " + host.address() + ": " + tried + ".");
        identities.problems().stream().distinct().forEach(message::add);
        throw new SluiceException(ErrorCode.CONNECTION_FAILED, message.toString(), refusal);
      }
      if (!attempt.isSuccess()) {
        throw failed(host, reason(attempt.getException()));
      }
    } catch (IOException | IllegalStateException e) {
      throw failed(host, reason(e));
    } finally {
      session.removeAttribute(Client.IDENTITIES);
    }
  }

  private static String reason(@Nullable Throwable failure) {
    if (failure == null) {
      return "the connection was closed";
    }
    return failure.getCause() != null
        ? reason(failure.getCause())
        : requireNonNullElse(failure.getMessage(), failure.toString());
  }

  private static SluiceException failed(SshHost host, String reason) {
    return SluiceException.connectionFailed(
        "Could not connect to " + host.address() + ": " + reason + ".");
  }
}
