package dev.sluice.console;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.people.People;
import dev.sluice.core.text.Names;
import dev.sluice.transport.http.HttpCall;
import dev.sluice.transport.http.Reply;
import dev.sluice.transport.oidc.BrowserSignIn;
import dev.sluice.transport.oidc.IdentityProvider;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;

/** Sign-in on a server, through its identity provider. */
public final class ProviderSignIn extends SignIn {
  private static final String CALLBACK = Console.PATH + "/callback";
  private static final Duration TIME_TO_SIGN_IN = Duration.ofMinutes(10);

  /** A path of the console, with nothing in it that a cookie or a header cannot hold. */
  private static final Pattern RETURN_PATH =
      Pattern.compile(Console.PATH + "([/?][\\w/?=&%+.:@*-]{0,1000})?");

  private final IdentityProvider provider;
  private final People people;
  private final String origin;

  public ProviderSignIn(IdentityProvider provider, People people) {
    this.provider = provider;
    this.people = people;
    origin = provider.settings().publicUrl();
  }

  @Override
  String root() {
    return Console.PATH;
  }

  @Override
  String home() {
    return Console.PATH;
  }

  @Override
  Optional<Visitor> visitor(HttpCall http) {
    return sessionSecret(http)
        .flatMap(
            secret ->
                people.session(secret).map(person -> Visitor.of(people.admit(person), secret)));
  }

  /** Each attempt has a cookie of its own, so that several tabs can sign in at once. */
  @Override
  Reply begin(HttpCall http) {
    BrowserSignIn attempt = attempt(newSecret());
    String kept = attempt.secret() + "|" + returnPath(http.pathAndQuery());
    return Reply.redirect(attempt.start().toString())
        .with("Set-Cookie", cookie(attemptCookie(attempt.state()), kept, TIME_TO_SIGN_IN));
  }

  @Override
  Optional<Reply> serve(HttpCall http) {
    return http.path().equals(CALLBACK) ? Optional.of(finish(http)) : Optional.empty();
  }

  private Reply finish(HttpCall http) {
    people.admitStranger(http.clientAddress());
    String state = requireNonNullElse(http.parameter("state"), "");
    String[] kept = http.cookie(fullName(attemptCookie(state))).orElse("").split("\\|", 2);
    if (kept.length < 2 || kept[0].isEmpty() || !attempt(kept[0]).state().equals(state)) {
      throw new SluiceException(
          ErrorCode.AUTH_DENIED, "This sign-in took too long, or began in another browser.");
    }
    String code = http.parameter("code");
    if (code == null || code.isBlank()) {
      throw new SluiceException(
          ErrorCode.AUTH_DENIED,
          "The identity provider did not sign you in: "
              + Names.abbreviate(requireNonNullElse(http.parameter("error"), "it sent no code"))
              + ".");
    }
    String secret = people.startSession(attempt(kept[0]).finish(code));
    return Reply.redirect(origin + returnPath(kept[1]))
        .with("Set-Cookie", cookie(People.SESSION_COOKIE, secret, People.SESSION_LIFE));
  }

  @Override
  Reply end(HttpCall http) {
    sessionSecret(http).ifPresent(people::endSession);
    return Notice.plain(
            "You are signed out", "You may still be signed in at your identity provider.", home())
        .reply(200)
        .with("Set-Cookie", cookie(People.SESSION_COOKIE, "", Duration.ZERO));
  }

  @Override
  boolean isOwnOrigin(HttpCall http) {
    return http.header("Origin").equals(origin);
  }

  private BrowserSignIn attempt(String secret) {
    return new BrowserSignIn(provider, URI.create(origin + CALLBACK), secret);
  }

  private Optional<String> sessionSecret(HttpCall http) {
    return http.cookie(fullName(People.SESSION_COOKIE));
  }

  private static String attemptCookie(String state) {
    return "sluice-sign-in-" + state.substring(0, Math.min(8, state.length()));
  }

  private static String returnPath(String wanted) {
    return RETURN_PATH.matcher(wanted).matches() ? wanted : Console.PATH;
  }

  /** Lax, so that a link in a chat message opens its page. Forms have checks of their own. */
  private String cookie(String name, String value, Duration life) {
    return "%s=%s; Path=/; HttpOnly; SameSite=Lax; Max-Age=%s%s"
        .formatted(fullName(name), value, life.toSeconds(), isHttps() ? "; Secure" : "");
  }

  /** Browsers let no other host, such as a sibling subdomain, set a cookie with this prefix. */
  private String fullName(String name) {
    return isHttps() ? "__Host-" + name : name;
  }

  private boolean isHttps() {
    return origin.startsWith("https:");
  }
}
