package dev.sluice.launcher;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.console.Console;
import dev.sluice.console.NoSignIn;
import dev.sluice.console.ProviderSignIn;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Gateway;
import dev.sluice.core.call.Outcome;
import dev.sluice.core.people.People;
import dev.sluice.core.people.PublicUrl;
import dev.sluice.core.text.Origins;
import dev.sluice.core.tool.ValueType;
import dev.sluice.shell.Exit;
import dev.sluice.shell.line.Flags;
import dev.sluice.shell.line.Invocation;
import dev.sluice.store.StoreMove;
import dev.sluice.transport.McpEndpoint;
import dev.sluice.transport.http.HttpServer;
import dev.sluice.transport.http.ServerSettings;
import dev.sluice.transport.http.TlsIdentity;
import dev.sluice.transport.oidc.IdentityProvider;
import dev.sluice.transport.oidc.OidcSettings;
import dev.sluice.transport.oidc.ResourceServer;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jline.utils.Signals;

/**
 * {@code sluice serve}: HTTP for tokens and for people who sign in, until the process is told to
 * end.
 */
final class Serve {
  static final String USAGE =
      "serve [--port N] [--bind ADDRESS] [--tls-cert FILE --tls-key FILE | --behind-proxy] [--allow-host NAME]... [--allow-origin ORIGIN]... [--enable-query] [--max-body BYTES] [--max-calls N] [--drain SECONDS] [--log-json [--log-after SEQ]] "
          + SignInFlags.USAGE;
  private static final int DEFAULT_PORT = 8044;
  private static final Duration CLIENT_TIMEOUT = Duration.ofSeconds(10);

  /** How long the calls that were cancelled after the drain have to send their replies. */
  private static final Duration CANCELLED_REPLY_TIME = Duration.ofSeconds(4);

  private Serve() {}

  static Exit run(App app, List<String> words) {
    var log = new LogStream.Flagged();
    var signIn = new SignInFlags();
    ServerSettings settings = settings(words, log, signIn);
    var stop = new Semaphore(0);
    // Handled, and not left to a shutdown hook, so that a drained server ends with status 0.
    List.of("TERM", "INT").forEach(signal -> Signals.register(signal, stop::release));
    try (var _ = log.start(app.gateway(), app.screen());
        var server = server(app, settings, signIn)) {
      log.announce(app.screen(), "Listening on " + server.start());
      app.gateway().startBackgroundWork();
      stop.acquireUninterruptibly();
      // Closing waits for running flows. Exiting leaves them interrupted, for any process to
      // resume.
      CompletableFuture.delayedExecutor(
              settings.drain().plus(CANCELLED_REPLY_TIME).toMillis(), TimeUnit.MILLISECONDS)
          .execute(() -> System.exit(Exit.DONE.status()));
    }
    return Exit.DONE;
  }

  private static HttpServer server(App app, ServerSettings settings, SignInFlags signIn) {
    OidcSettings oidc = signIn.settings(app.home().environment()).orElse(null);
    Gateway gateway = app.gateway();
    var endpoints = new ArrayList<>(HttpServer.apis(settings, gateway, new McpEndpoint(gateway)));
    People people = gateway.people();
    signIn.publicUrl().map(PublicUrl::new).ifPresent(people::savePublicUrl);
    if (oidc == null) {
      signIn.publicUrl().ifPresent(_ -> endpoints.add(new Console(gateway, new NoSignIn())));
      return new HttpServer(settings, gateway.authenticator(), null, endpoints);
    }
    var provider = new IdentityProvider(oidc);
    try {
      provider.check();
    } catch (SluiceException unusable) {
      app.screen()
          .warn(
              List.of(
                  String.valueOf(unusable.getMessage()),
                  "Tokens work. Each sign-in tries the provider again."));
    }
    endpoints.add(new Console(gateway, new ProviderSignIn(provider, people)));
    return new HttpServer(
        settings,
        gateway.authenticator(),
        new ResourceServer(provider, people, app.clock()),
        endpoints);
  }

  /** The defaults, on one port of loopback. */
  static ServerSettings onPort(String port) {
    return settings(List.of("--port", port), new LogStream.Flagged(), new SignInFlags());
  }

  private static ServerSettings settings(
      List<String> words, LogStream.Flagged log, SignInFlags signIn) {
    var flags = new Flags(words);
    String bind = "127.0.0.1";
    int port = DEFAULT_PORT;
    Path certificate = null;
    Path key = null;
    boolean behindProxy = false;
    boolean enableQuery = false;
    var hosts = new HashSet<String>();
    var origins = new HashSet<String>();
    int maxBody = ServerSettings.DEFAULT_ENTITY_BYTES;
    int maxCalls = ServerSettings.DEFAULT_CALLS;
    int drain = 25;
    while (flags.hasNext()) {
      String flag = flags.next();
      switch (flag) {
        case "--port" -> port = number(flag, flags, 0, 65_535);
        case "--bind" -> bind = flags.value();
        case "--tls-cert" -> certificate = Path.of(flags.value());
        case "--tls-key" -> key = Path.of(flags.value());
        case "--behind-proxy" -> behindProxy = true;
        case "--allow-host" -> hosts.add(flags.value().replaceFirst(":\\d+$", ""));
        case "--allow-origin" -> origins.add(Origins.normalized(flags.value()));
        case "--enable-query" -> enableQuery = true;
        case "--max-body" -> maxBody = number(flag, flags, 1024, 16 << 20);
        case "--max-calls" -> maxCalls = number(flag, flags, 1, 1000);
        case "--log-json" -> log.fromNow();
        case "--log-after" -> log.after(number(flag, flags, 0, Integer.MAX_VALUE));
        case "--public-url",
            "--oidc-issuer",
            "--oidc-client-id",
            "--oidc-audience",
            "--oidc-groups-claim" ->
            signIn.take(flag, flags);
        case "--drain" -> drain = number(flag, flags, 0, 3600);
        default ->
            throw flags.unknown(
                Pattern.compile("--[a-z-]+")
                    .matcher(USAGE)
                    .results()
                    .map(MatchResult::group)
                    .toList());
      }
    }
    signIn
        .publicUrl()
        .ifPresent(
            origin -> {
              origins.add(origin);
              hosts.add(URI.create(origin).getHost());
            });
    if ((certificate == null) != (key == null)) {
      throw SluiceException.badParams("Give both --tls-cert and --tls-key.");
    }
    return new ServerSettings(
        new InetSocketAddress(bind, port),
        certificate == null || key == null ? null : TlsIdentity.read(certificate, key),
        behindProxy,
        hosts,
        origins,
        enableQuery,
        maxBody,
        maxCalls,
        CLIENT_TIMEOUT,
        Duration.ofSeconds(drain));
  }

  private static int number(String flag, Flags flags, int min, int max) {
    return (Integer)
        new ValueType.Whole(min, max, true).bind(TextNode.valueOf(flags.value()), flag);
  }

  /**
   * {@code sluice store move}. It comes before any gateway, which would put a first workspace into
   * the empty store.
   */
  static Exit store(App app, List<String> words) {
    if (!words.equals(List.of("move"))) {
      throw SluiceException.badParams("Usage: sluice store move");
    }
    return app.screen()
        .show(new Outcome.Done(StoreMove.run(app.home())), Invocation.Format.TEXT, "");
  }
}
