package dev.sluice.sql.tools;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.net.Server;
import dev.sluice.core.net.TlsChoice;
import dev.sluice.core.net.TlsMode;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.saved.TunnelHost;
import dev.sluice.core.text.Names;
import dev.sluice.sql.dialect.Dialect;
import dev.sluice.sql.model.DbAddress;
import dev.sluice.sql.model.DbConnection;
import dev.sluice.sql.model.DbEngine;
import dev.sluice.sql.model.DbOptions;
import dev.sluice.sql.model.DbUrl;
import dev.sluice.sql.model.Trait;
import dev.sluice.sql.url.ServerUrl;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The arguments that say where a database is and how to log in. Each that is given overrides the
 * URL, or what was saved.
 */
record ConnectionFields(
    @Nullable String url,
    @Nullable String engine,
    @Nullable String host,
    @Nullable Integer port,
    @Nullable String database,
    @Nullable String username,
    @Nullable Secret password,
    @Nullable String passwordEnv,
    @Nullable String passwordCommand,
    @Nullable TlsChoice tls) {

  static String checkedName(String name) {
    if (name.equalsIgnoreCase(DbConnection.LOCAL)) {
      throw SluiceException.badParams(
              "'"
                  + DbConnection.LOCAL
                  + "' is the workspace's own database, which cannot be made, changed or deleted.")
          .hint("Choose another name.");
    }
    return Names.checked("a connection", name);
  }

  /** The address that these fields make of {@code saved}, and what else came with them. */
  DbUrl resolve(@Nullable DbAddress saved, Scope scope) {
    DbUrl base =
        url != null
            ? DbUrl.parse(url)
            : engine != null
                ? DbUrl.parse(urlOfFields(engine))
                : saved != null ? new DbUrl(saved, null) : null;
    if (base == null) {
      throw SluiceException.badParams("Give 'url', or 'engine' with 'host' and 'database'.")
          .detail("missing", "url");
    }
    DbAddress address = overridden(base.address(), saved);
    authorize(address, saved, scope);
    if (url != null) {
      DbOptions.of(address).requireAllHonoured();
    }
    if (base.readOnly() || base.keyPassword() != null) {
      scope.requireOperator("mark a connection read-only or give it a key");
    }
    Secret given = Secret.password(password, passwordEnv, passwordCommand);
    return new DbUrl(
        address, given != null ? given : base.password(), base.keyPassword(), base.readOnly());
  }

  /**
   * Where the engine's own client would find a password, if the operator chose this address. It is
   * saved as the connection's secret, so an agent that moves the connection loses it.
   */
  static @Nullable Secret operatorsPasswordFile(DbAddress address, Scope scope) {
    return Dialect.of(address.engine())
        .urls()
        .passwordFile()
        .filter(_ -> scope.caller().isOperator())
        .map(Secret::fromPasswordFile)
        .orElse(null);
  }

  private String urlOfFields(String scheme) {
    for (DbEngine each : DbEngine.values()) {
      if (Dialect.of(each).urls().schemes().contains(scheme.toLowerCase(Locale.ROOT))) {
        return scheme
            + ":"
            + (each.has(Trait.OWN_SOCKETS) ? "//localhost" : requireNonNullElse(database, ""));
      }
    }
    throw SluiceException.unknown(
        ErrorCode.BAD_PARAMS,
        "engine",
        scheme,
        Dialect.all().flatMap(dialect -> dialect.urls().schemes().stream()).toList());
  }

  private DbAddress overridden(DbAddress base, @Nullable DbAddress saved) {
    if (tls != null && !base.isTunnellable()) {
      throw SluiceException.badParams("This kind of database takes no TLS mode.");
    }
    String user = username != null ? username : base.user();
    if (base.host() == null) {
      if (host != null || port != null || (database != null && engine == null)) {
        throw SluiceException.badParams("This database is named by its 'url' alone.");
      }
      return DbAddress.local(base.engine(), base.database(), user, base.options());
    }
    List<Server> servers =
        base.servers().stream()
            .limit(host == null ? Long.MAX_VALUE : 1)
            .map(
                each ->
                    ServerUrl.server(
                        requireNonNullElse(host, each.host()),
                        requireNonNullElse(port, each.port())))
            .toList();
    return DbAddress.on(
        base.engine(),
        servers,
        requireNonNullElse(database, base.database()),
        user,
        base.isTunnellable() ? withTlsMode(base, saved) : base.options());
  }

  private SortedMap<String, String> withTlsMode(DbAddress base, @Nullable DbAddress saved) {
    SortedMap<String, String> options = DbOptions.unified(base.engine(), base.options());
    TlsMode kept =
        saved != null && saved.engine() == base.engine() ? DbOptions.of(saved).tlsMode() : null;
    if (tls == TlsChoice.DEFAULT) {
      options.remove(DbOptions.TLS_MODE);
    } else if (tls != null) {
      options.put(DbOptions.TLS_MODE, tls.label());
    } else if (kept != null && DbOptions.of(base).refused().isEmpty()) {
      options.putIfAbsent(DbOptions.TLS_MODE, kept.label());
    }
    return options;
  }

  private static void authorize(DbAddress address, @Nullable DbAddress saved, Scope scope) {
    Dialect.of(address.engine()).urls().check(address);
    if (!address.isTunnellable() && !address.equals(saved)) {
      scope.requireOperator(
          address.engine().has(Trait.OPERATORS_DRIVER)
              ? "connect through a driver of the home"
              : "connect to a local or embedded database");
    }
    DbOptions options = DbOptions.of(address);
    Map<String, String> special = options.operatorOnly();
    Map<String, String> before = saved == null ? Map.of() : DbOptions.of(saved).operatorOnly();
    boolean moved = saved == null || !address.isSameLogin(saved);
    for (String name :
        Stream.concat(special.keySet().stream(), before.keySet().stream()).toList()) {
      if (!Objects.equals(special.get(name), before.get(name))) {
        scope.requireOperator("set or drop the URL option '" + Names.abbreviate(name) + "'");
      }
    }
    // The server knows who the operator is from these, with no password.
    if (moved
        && (special.containsKey(DbOptions.CERTIFICATE)
            || address.servers().stream().anyMatch(Server::isUnixSocket))) {
      scope.requireOperator("log in through a Unix socket or with a client certificate");
    }
    TlsMode mode = options.tlsMode();
    if (saved != null && mode != DbOptions.of(saved).tlsMode()) {
      scope.requireOperator("change the TLS mode");
    }
    boolean local = address.servers().stream().allMatch(Server::isLocal);
    if (mode != null
        && !mode.isAtLeast(local ? TlsMode.PREFER : TlsMode.VERIFY_FULL)
        && (saved == null || !address.servers().equals(saved.servers()))) {
      scope.requireOperator(
          "choose the TLS mode " + mode.label() + ", which is laxer than having none");
    }
  }

  /** The SSH connection to go through; empty text means none. */
  static @Nullable String checkedVia(@Nullable String via, DbAddress address, Scope scope) {
    if (via == null || via.isEmpty()) {
      return null;
    }
    checkTunnel(via, address);
    return scope.get(TunnelHost.class, via).name();
  }

  static void checkTunnel(@Nullable String via, DbAddress address) {
    if (via != null && !address.isTunnellable()) {
      throw SluiceException.badParams("This kind of database cannot be reached through SSH.");
    }
    if (via != null && address.servers().stream().anyMatch(Server::isUnixSocket)) {
      throw SluiceException.badParams("A tunnel leads to a TCP port, not to a Unix socket.");
    }
  }
}
