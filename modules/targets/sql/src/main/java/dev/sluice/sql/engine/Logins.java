package dev.sluice.sql.engine;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.net.ClientTls;
import dev.sluice.core.net.RefusedCertificate;
import dev.sluice.core.net.Server;
import dev.sluice.core.net.ServerCertificate;
import dev.sluice.core.net.TlsMode;
import dev.sluice.core.net.Tunnel;
import dev.sluice.core.saved.Secret;
import dev.sluice.sql.model.DbConnection;
import dev.sluice.sql.model.DbOptions;
import dev.sluice.sql.model.ServerRole;
import dev.sluice.sql.model.Trait;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Logs in to the first of a connection's servers that will do, or says why none did. */
final class Logins {
  private final Database database;
  private final DbConnection connection;
  private final DbOptions options;
  private final DbDriver driver;

  Logins(Database database, DbDriver driver) {
    this.database = database;
    this.driver = driver;
    connection = database.connection();
    options = DbOptions.of(connection.address());
  }

  Session open(boolean readOnly) {
    options.requireDecisiveHonoured();
    if (!connection.address().isTunnellable()) {
      return withPassword(null, readOnly);
    }
    Tunnel tunnel = tunnel();
    var servers = new ArrayList<>(connection.address().servers());
    if (options.triesHostsAtRandom()) {
      Collections.shuffle(servers);
    }
    var failures = new LinkedHashMap<Server, SluiceException>();
    for (ServerRole role : options.role().passes()) {
      for (Server server : servers) {
        ClientTls tls = tls(server);
        try {
          return withPassword(new Wire.Destination(tls, tunnel, role), readOnly);
        } catch (SluiceException failure) {
          // A refused certificate or password is for the operator to see, not to go around.
          if (failure.code() != ErrorCode.CONNECTION_FAILED || isRefusal(failure)) {
            throw failure;
          }
          failures.put(server, failure);
        }
      }
    }
    throw failures.size() == 1
        ? failures.firstEntry().getValue()
        : new SluiceException(
            ErrorCode.CONNECTION_FAILED,
            failures.values().stream()
                .map(Throwable::getMessage)
                .collect(Collectors.joining("\n")));
  }

  /** The certificates of those servers that answer. It never logs in. */
  List<ServerCertificate> certificates() {
    Tunnel tunnel = tunnel();
    var shown = new ArrayList<ServerCertificate>();
    var failures = new ArrayList<SluiceException>();
    for (Server server : connection.address().servers()) {
      ClientTls tls = ClientTls.refusingAll(server);
      try {
        logIn(new Wire.Destination(tls, tunnel, ServerRole.ANY), "", true).close();
      } catch (SQLException e) {
        cause(e, RefusedCertificate.class)
            .ifPresentOrElse(
                refusal -> shown.add(refusal.certificate()), () -> failures.add(explain(e, tls)));
      }
    }
    if (shown.isEmpty()) {
      throw failures.getFirst();
    }
    return shown;
  }

  private Session withPassword(Wire.@Nullable Destination destination, boolean readOnly) {
    Function<String, Session> attempt =
        password -> {
          try {
            return logIn(destination, password, readOnly);
          } catch (SQLException e) {
            throw explain(e, destination == null ? null : destination.tls());
          }
        };
    Secret secret = connection.password();
    return secret == null
        ? attempt.apply("")
        : database
            .secrets()
            .apply(
                destination == null ? secret : secret.forLogin(loginAt(destination.tls().server())))
            .logIn(attempt, Logins::isRefusal, database.cancellation());
  }

  /** The host, port, database and user, as a password file spells them. */
  private List<String> loginAt(Server server) {
    String user = requireNonNullElse(connection.address().user(), System.getProperty("user.name"));
    String name = connection.address().database();
    return List.of(
        server.isUnixSocket() ? "localhost" : server.host().replaceAll("[\\[\\]]", ""),
        String.valueOf(server.port()),
        name.isEmpty() ? user : name,
        user);
  }

  private static boolean isRefusal(SluiceException failure) {
    return Failures.state(failure).startsWith("28");
  }

  private Session logIn(Wire.@Nullable Destination destination, String password, boolean readOnly)
      throws SQLException {
    var wire = new Wire(destination, options, driver::outgoing);
    try (var _ = database.cancellation().onCancel(wire::cut)) {
      return new Session(
          wire.dial(() -> driver.connect(wire, password, readOnly)),
          driver,
          wire,
          readOnly,
          database);
    } catch (SQLException | RuntimeException e) {
      wire.cut();
      database.cancellation().check();
      throw e;
    }
  }

  private @Nullable Tunnel tunnel() {
    Supplier<Tunnel> tunnel = database.tunnel();
    return tunnel == null ? null : tunnel.get();
  }

  private ClientTls tls(Server server) {
    String certificate = options.own().get(DbOptions.CERTIFICATE);
    Secret keyPassword = connection.keyPassword();

    boolean plain = server.isUnixSocket() && connection.engine().has(Trait.PLAIN_UNIX_SOCKETS);
    return ClientTls.of(
        server,
        connection.via() != null,
        plain ? TlsMode.DISABLE : options.tlsMode(),
        options.own().get(DbOptions.AUTHORITIES),
        connection.certificates().get(server.toString()),
        certificate == null
            ? null
            : new ClientTls.Identity(
                certificate,
                options.own().get(DbOptions.KEY),
                keyPassword != null
                    ? database.secrets().apply(keyPassword).text(database.cancellation())
                    : options.own().getOrDefault(DbOptions.KEY_PASSWORD, "")));
  }

  private SluiceException explain(SQLException failure, @Nullable ClientTls tls) {
    return cause(failure, RefusedCertificate.class)
        .map(refusal -> refusal.explain("db_trust_certificate", database.name()))
        .or(() -> cause(failure, SluiceException.class))
        .orElseGet(
            () ->
                driver.isLockedOut(failure) ? driver.explain(failure) : unreachable(failure, tls));
  }

  private SluiceException unreachable(SQLException failure, @Nullable ClientTls tls) {
    boolean lacksTls = driver.lacksTls(failure);
    SluiceException told = driver.explain(failure);
    String reason =
        lacksTls
            ? "the server offers no TLS. No credential was sent."
            : switch (failure.getCause()) {
              case UnknownHostException _ -> "its host name is not known";
              case SocketTimeoutException _ -> "it did not answer in time";
              case null, default -> told.getMessage();
            };
    String target =
        tls == null || connection.address().fallbacks().isEmpty()
            ? connection.address().url()
            : tls.server().toString();
    return new SluiceException(
            ErrorCode.CONNECTION_FAILED, "Could not connect to " + target + ": " + reason, failure)
        .detail("sqlState", failure.getSQLState())
        .hint(
            lacksTls
                ? "Switch TLS on in the server, or reach it through SSH with 'via'. The operator can also allow plain text: sluice db update-connection --name "
                    + database.name()
                    + " --tls disable"
                : told.toJson().at("/error/hint").textValue());
  }

  private static <T extends Throwable> Optional<T> cause(Throwable failure, Class<T> type) {
    Throwable cause = failure.getCause();
    return type.isInstance(failure)
        ? Optional.of(type.cast(failure))
        : cause == null ? Optional.empty() : cause(cause, type);
  }
}
