package dev.sluice.ssh.engine;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.net.Tunnel;
import dev.sluice.core.text.Names;
import dev.sluice.ssh.model.HostKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.common.SftpException;

/** Reaches SSH hosts. Every method connects, or reconnects, as it needs to. */
public final class SshEngine implements AutoCloseable {
  private final Links links;
  private final Commands commands;

  /** The host's software, and the key that it proved. */
  public record Greeting(String server, HostKey key) {}

  public SshEngine(LocalUser user) {
    Ed25519Registrar.install();
    links = new Links(new Dialer(user));
    commands = new Commands(links);
  }

  public Commands commands() {
    return commands;
  }

  public Jobs jobs() {
    return new Jobs(commands);
  }

  /** Logs in anew, so that it tests the credentials and not a link that is already there. */
  public Greeting greet(Route route, Cancellation cancellation) {
    return Waits.until(
        Waits.inBackground(
            () -> {
              Link link = links.dial(route);
              var greeting =
                  new Greeting(
                      link.session.getServerVersion(),
                      HostCheck.describe(link.host, link.session.getServerKey()));
              link.session.close(false);
              return greeting;
            }),
        cancellation);
  }

  /**
   * The key with that fingerprint, of the first jump host that is not trusted, or else of the
   * target.
   */
  public HostKey findKey(Route route, String fingerprint, Cancellation cancellation) {
    Route asked = route;
    for (int count = 1; count < route.hops().size() && asked.equals(route); count++) {
      try {
        Link jump = links.get(route.first(count), cancellation);
        if (HostCheck.describe(jump.host, jump.session.getServerKey())
            .fingerprint()
            .equals(fingerprint)) {
          asked = route.first(count);
        }
      } catch (SluiceException failure) {
        failure.rethrowUnless(ErrorCode.HOST_KEY_UNTRUSTED);
        asked = route.first(count);
      }
    }
    List<HostKey> keys = links.keysOf(asked, fingerprint, cancellation);
    for (HostKey key : keys) {
      if (key.fingerprint().equals(fingerprint)) {
        return key;
      }
    }
    String message =
        "%s has no key with the fingerprint %s, so nothing was trusted."
            .formatted(keys.getFirst().host(), Names.abbreviate(fingerprint));
    throw new SluiceException(ErrorCode.HOST_KEY_UNTRUSTED, message)
        .detail(
            "presented",
            keys.stream().map(key -> key.keyType() + " " + key.fingerprint()).toList());
  }

  /** A way to the servers that the route's target reaches. */
  public Tunnel tunnel(Route route, Cancellation cancellation) {
    // The call goes on through the tunnel, and its time-out may be the first sign of a stall.
    var _ = cancellation.onCancel(() -> links.probe(route));
    return links.tunnel(route, cancellation);
  }

  public FileReplacer replacer(Route route, String path, Cancellation cancellation) {
    return new FileReplacer(this, route, path, cancellation);
  }

  /** Works on files; {@code path} names the one that errors are about. */
  public <T> T withFiles(
      Route route, String path, Cancellation cancellation, RemoteFiles.Work<T> work) {
    return links.use(
        route,
        cancellation,
        link -> {
          try (var _ = link.reserveSession(cancellation)) {
            Sftp sftp = link.takeIdleSftp().orElseGet(() -> openSftp(link, cancellation));
            try (var _ = cancellation.onCancel(sftp::close)) {
              return work.on(new RemoteFiles(sftp));
            } catch (IOException | UncheckedIOException | IllegalStateException e) {
              cancellation.check();
              throw explain(e, path, link, sftp);
            } finally {
              link.keepIdle(sftp);
            }
          }
        });
  }

  @Override
  public void close() {
    links.close();
  }

  void discardLater(Route route, String staged) {
    var _ = links.cleanUp(limit -> withFiles(route, staged, limit, files -> files.discard(staged)));
  }

  private static SluiceException explain(Exception failure, String path, Link link, Sftp sftp) {
    if (failure instanceof SftpException refusal) {
      return switch (refusal.getStatus()) {
        case SftpConstants.SSH_FX_NO_SUCH_FILE, SftpConstants.SSH_FX_NO_SUCH_PATH ->
            SluiceException.notFound("There is no " + path + " on the host.");
        case SftpConstants.SSH_FX_PERMISSION_DENIED ->
            SluiceException.queryError(
                "Permission denied: %s may not do this to %s or its folder."
                    .formatted(link.host.username(), path));
        default ->
            SluiceException.queryError(
                    "The host failed on " + path + ": " + refusal.getMessage() + ".")
                .hint("SFTP says no more. The disk may be full or read-only.");
      };
    }
    // Answers may still be on their way, which the next user must not get.
    sftp.close();
    return new SluiceException(
            ErrorCode.CONNECTION_FAILED,
            "The link to %s failed (%s). %s is as it was."
                .formatted(link.host.address(), failure.getMessage(), path),
            failure)
        .hint("The next call reconnects.");
  }

  private static Sftp openSftp(Link link, Cancellation cancellation) {
    return link.openSession(
        () -> Sftp.open(link.session, cancellation), Sftp::getClientChannel, cancellation);
  }
}
