package dev.sluice.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.Ids;
import dev.sluice.core.call.Gateway;
import dev.sluice.core.people.People;
import dev.sluice.core.saved.Workspace;
import dev.sluice.transport.http.HttpCall;
import dev.sluice.transport.http.Reply;
import java.net.URI;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Sign-in for the operator alone, through a link that works once. */
public final class LinkSignIn extends SignIn {
  public static final Duration LINK_LIFE = Duration.ofMinutes(10);

  /**
   * Browsers send a cookie to every port of a host. A path that nobody can guess keeps it from the
   * other servers on this machine, which an agent may have written.
   */
  private final String root = Console.PATH + "/" + Ids.next() + Ids.next();

  private final String key = newSecret();
  private final AtomicBoolean linkUsed = new AtomicBoolean();
  private final Gateway gateway;
  private final Workspace workspace;
  private final Clock clock;
  private final Instant linkExpiry;
  private volatile @Nullable String session;

  /** {@code workspace} is the one that the pages show first. */
  public LinkSignIn(Gateway gateway, Workspace workspace, Clock clock) {
    this.gateway = gateway;
    this.workspace = workspace;
    this.clock = clock;
    linkExpiry = clock.instant().plus(LINK_LIFE);
  }

  /** Whoever opens it acts as the operator, so it must be shown at a terminal and nowhere else. */
  public String link(URI server) {
    return server + root + "/open?key=" + key;
  }

  @Override
  String root() {
    return root;
  }

  @Override
  @Nullable String home() {
    return null;
  }

  @Override
  Optional<Reply> serve(HttpCall http) {
    if (!http.path().equals(root + "/open")) {
      return Optional.empty();
    }
    if (!http.method().equals("GET")
        || !matches(http.parameter("key"), key)
        || clock.instant().isAfter(linkExpiry)
        || linkUsed.getAndSet(true)) {
      return Optional.of(visitor(http).isPresent() ? Reply.redirect(root) : begin(http));
    }
    session = newSecret();
    String cookie =
        "%s=%s; Path=%s; HttpOnly; SameSite=Lax".formatted(People.SESSION_COOKIE, session, root);
    return Optional.of(Reply.redirect(root).with("Set-Cookie", cookie));
  }

  @Override
  Optional<Visitor> visitor(HttpCall http) {
    return http.cookie(People.SESSION_COOKIE)
        .filter(sent -> matches(sent, session))
        .map(secret -> Visitor.operator(gateway, workspace, secret));
  }

  @Override
  Reply begin(HttpCall http) {
    return Notice.plain(
            "This console needs a new link",
            "A link works once. Run sluice console at a terminal for another.",
            null)
        .reply(401);
  }

  @Override
  Reply end(HttpCall http) {
    session = null;
    return Notice.plain(
            "You are signed out", "Run sluice console at a terminal for a new link.", null)
        .reply(200);
  }

  @Override
  boolean isOwnOrigin(HttpCall http) {
    return http.header("Origin").equals("http://" + http.header("Host"));
  }

  private static boolean matches(@Nullable String sent, @Nullable String secret) {
    return sent != null
        && secret != null
        && MessageDigest.isEqual(sent.getBytes(UTF_8), secret.getBytes(UTF_8));
  }
}
