package dev.sluice.redis.tools;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.SluiceException;
import dev.sluice.core.net.Server;
import dev.sluice.core.net.TlsChoice;
import dev.sluice.core.net.TlsMode;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.saved.TunnelHost;
import dev.sluice.core.tool.Arg;
import dev.sluice.redis.model.RedisAddress;
import dev.sluice.redis.model.RedisConnection;
import dev.sluice.redis.model.RedisUrl;
import dev.sluice.redis.model.TlsSettings;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The arguments that say how to reach Redis and log in. Each overrides what was saved. */
record ConnectionFields(
    @Arg("The password, if it is not in the URL.") @Nullable Secret password,
    @Arg(value = "An environment variable to read the password from.", operatorOnly = true)
        @Nullable String passwordEnv,
    @Arg(value = "A command that prints the password. No shell runs it.", operatorOnly = true)
        @Nullable String passwordCommand,
    @Arg("The sentinels' password, if they have one of their own.")
        @Nullable Secret sentinelPassword,
    @Arg(
            value =
                "How a rediss:// server is checked. By default its certificate must verify or have been accepted.",
            operatorOnly = true)
        @Nullable TlsChoice tls,
    @Arg(value = "Unlocks the key of the client's certificate.", operatorOnly = true)
        @Nullable Secret keyPassword,
    @Arg(value = "Refuse every change through it, whatever the policy.", operatorOnly = true)
        @Nullable Boolean readOnly,
    @Arg(
            value = "An SSH connection to reach it through, or empty for none.",
            operatorOnly = true,
            names = TunnelHost.class)
        @Nullable String via) {
  RedisConnection applyTo(@Nullable String url, @Nullable RedisConnection old, Scope scope) {
    RedisUrl given =
        url != null
            ? RedisUrl.parse(url)
            : new RedisUrl(requireNonNull(old).address(), null, old.tls());
    RedisAddress address = given.address();
    String tunnel =
        via == null
            ? (old == null ? null : old.via())
            : via.isEmpty() ? null : scope.get(TunnelHost.class, via).name();
    // Secrets stay only with the address that they were given for.
    RedisConnection same =
        old != null && old.address().equals(address) && Objects.equals(old.via(), tunnel)
            ? old
            : null;
    Secret secret = Secret.password(password, passwordEnv, passwordCommand);
    secret = secret != null ? secret : given.password();
    var connection =
        new RedisConnection(
            address,
            secret != null || same == null ? secret : same.password(),
            sentinelPassword != null || same == null ? sentinelPassword : same.sentinelPassword(),
            settings(given),
            keyPassword != null || old == null ? keyPassword : old.keyPassword(),
            requireNonNullElse(readOnly, old != null && old.readOnly()),
            tunnel,
            old != null && old.address().servers().equals(address.servers())
                ? old.certificates()
                : Map.of());
    authorize(connection, old, same == null, scope);
    return connection;
  }

  private TlsSettings settings(RedisUrl given) {
    if (tls == TlsChoice.DISABLE || tls == TlsChoice.PREFER) {
      throw SluiceException.badParams(
          "Redis does not negotiate TLS. The URL chooses it: rediss:// with, redis:// without.");
    }
    TlsSettings settings =
        tls == null ? given.tls() : given.tls().withMode(TlsMode.named(tls.label()).orElse(null));
    if (!given.address().tls() && !settings.equals(TlsSettings.DEFAULT)) {
      throw SluiceException.badParams("TLS settings need a rediss:// URL.");
    }
    return settings;
  }

  private static void authorize(
      RedisConnection next, @Nullable RedisConnection old, boolean moved, Scope scope) {
    if (!next.tls().equals(old == null ? TlsSettings.DEFAULT : old.tls())
        || (old != null && old.address().tls() && !next.address().tls())) {
      scope.requireOperator("change how a connection uses TLS");
    }
    if (moved
        && old != null
        && (old.restricted() || old.via() != null || !old.tls().equals(TlsSettings.DEFAULT))) {
      scope.requireOperator(
          "repoint a connection that the operator has restricted, tunnelled or given TLS settings");
    }
    if (moved
        && !next.address().tls()
        && !next.address().servers().stream().allMatch(Server::isLocal)) {
      scope.requireOperator("connect across the network without TLS, which rediss:// would use");
    }
  }
}
