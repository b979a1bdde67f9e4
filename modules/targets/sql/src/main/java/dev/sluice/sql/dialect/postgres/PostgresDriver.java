package dev.sluice.sql.dialect.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Lazy;
import dev.sluice.core.SluiceException;
import dev.sluice.sql.change.ChangeSupport;
import dev.sluice.sql.diagnosis.Diagnostics;
import dev.sluice.sql.dialect.postgres.migration.PostgresMigrations;
import dev.sluice.sql.engine.DbDriver;
import dev.sluice.sql.engine.Failures;
import dev.sluice.sql.engine.Guard;
import dev.sluice.sql.engine.Page;
import dev.sluice.sql.engine.PrintedSink;
import dev.sluice.sql.engine.Queries;
import dev.sluice.sql.engine.QueryPlan;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.engine.Values;
import dev.sluice.sql.engine.Wire;
import dev.sluice.sql.engine.WireSockets;
import dev.sluice.sql.migration.MigrationSupport;
import dev.sluice.sql.model.DbAddress;
import dev.sluice.sql.model.Mentions;
import dev.sluice.sql.model.ServerRole;
import dev.sluice.sql.model.Sql;
import dev.sluice.sql.model.TableFilter;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.core.Parser;
import org.postgresql.util.PGPropertyMaxResultBufferParser;
import org.postgresql.util.PSQLException;

/** PostgreSQL, through pgJDBC in text mode. */
public final class PostgresDriver implements DbDriver {
  private static final Lazy<Queries> QUERIES = new Lazy<>(() -> Queries.load(PostgresDriver.class));
  static final int BUFFER_MIB = 200;
  private static final String SEARCH_PATH = "currentSchema";

  private final DbAddress address;
  private final PostgresTypes types = new PostgresTypes();
  private final PostgresTransactions transactions = new PostgresTransactions();
  private final PostgresGuard guard = new PostgresGuard(transactions);
  private volatile String dateStyle = PostgresDateStyle.PLAIN;

  PostgresDriver(DbAddress address) {
    this.address = address;
  }

  @Override
  public Connection connect(Wire wire, String password, boolean readOnly) throws SQLException {
    String sent = dateStyle;
    Connection session = logIn(wire, password);
    Map<String, String> options = wire.options().driver();
    // The URL's own date style counts before the login's.
    if (!options.getOrDefault("options", "").matches("(?is).*datestyle.*")) {
      dateStyle = PostgresDateStyle.of(session);
    }
    if (!dateStyle.equals(sent)) {
      session.close();
      session = logIn(wire, password);
    }
    requireRole(session, wire.destination().role());
    transactions.meet(session, options.get(SEARCH_PATH));
    session.setNetworkTimeout(Runnable::run, wire.silenceMillis());
    session.setReadOnly(readOnly);
    return session;
  }

  private Connection logIn(Wire wire, String password) throws SQLException {
    Properties properties = properties(wire, password);
    try {
      return logIn(wire, properties);
    } catch (SQLException refused) {
      // PgBouncer takes no search path at login. Behind it, each transaction sets its own.
      if (!String.valueOf(refused.getMessage()).contains("startup parameter: search_path")) {
        throw refused;
      }
      properties.remove(SEARCH_PATH);
      return logIn(wire, properties);
    }
  }

  private Connection logIn(Wire wire, Properties properties) throws SQLException {
    String url =
        "jdbc:postgresql://"
            + wire.destination().host()
            + ":"
            + wire.destination().server().port()
            + "/"
            + URLEncoder.encode(address.database(), UTF_8);
    Connection session = new org.postgresql.Driver().connect(url, properties);
    if (session == null) {
      throw new SQLException("the driver does not accept this address");
    }
    return session;
  }

  private static void requireRole(Connection session, ServerRole role) throws SQLException {
    if (role == ServerRole.ANY) {
      return;
    }
    try (Statement statement = session.createStatement();
        ResultSet state =
            statement.executeQuery(
                "select pg_catalog.pg_is_in_recovery(), pg_catalog.current_setting('transaction_read_only')")) {
      if (state.next() && role.fits(state.getBoolean(1), state.getBoolean(2))) {
        return;
      }
    }
    session.close();
    throw new SQLException(
        "it is not " + role.label() + ", which target_session_attrs asks for.", "08004");
  }

  @Override
  public OutputStream outgoing(OutputStream socket) {
    return new PostgresStartup(socket, dateStyle);
  }

  @Override
  public boolean lacksTls(SQLException failure) {
    return "The server does not support SSL.".equals(failure.getMessage());
  }

  private Properties properties(Wire wire, String password) {
    var properties = new Properties();
    // Without these the driver would borrow the operator's own Kerberos ticket.
    properties.putAll(
        Map.of(
            "ApplicationName",
            "sluice",
            "gssEncMode",
            "disable",
            "jaasLogin",
            "false",
            "assumeMinServerVersion",
            "9.6",
            "tcpKeepAlive",
            "true"));
    properties.putAll(wire.options().driver());
    properties.put("sslfactory", PostgresTls.class.getName());
    properties.put(
        "sslmode",
        switch (wire.destination().tls().encryption()) {
          case NEVER -> "disable";
          case IF_OFFERED -> "prefer";
          case ALWAYS -> "require";
        });
    properties.put("connectTimeout", String.valueOf(wire.loginLimit().toSeconds()));
    // Even an empty password keeps the driver from reading the operator's .pgpass.
    properties.putAll(
        Map.of(
            "password",
            password,
            "binaryTransfer",
            "false",
            "stringtype",
            "unspecified",
            "prepareThreshold",
            "0",
            "preferQueryMode",
            "extended",
            "readOnlyMode",
            "transaction",
            "socketFactory",
            WireSockets.class.getName(),
            "socketTimeout",
            String.valueOf(wire.loginLimit().toSeconds()),
            "loginTimeout",
            "0",
            "maxResultBuffer",
            String.valueOf(BUFFER_MIB << 20)));
    if (address.user() != null) {
      properties.put("user", address.user());
    }
    return properties;
  }

  @Override
  public void begin(Session session) throws SQLException {
    transactions.begin(session, hasStandardStrings(session));
  }

  @Override
  public void commit(Session session) throws SQLException {
    transactions.commit(session);
  }

  @Override
  public void leaveTransaction(Session session) throws SQLException {
    transactions.refuseToLoseSearchPath();
    DbDriver.super.leaveTransaction(session);
  }

  @Override
  public boolean recycle(Session session) {
    return true;
  }

  @Override
  public void stop(Session session) throws SQLException {
    session.jdbc().unwrap(PGConnection.class).cancelQuery();
  }

  /**
   * The driver cuts SQL at semicolons by rules that differ a little from the server's, and sends
   * each part.
   */
  @Override
  public void checkReading(Session session, Sql sql) throws SQLException {
    // Outside a transaction nothing is set, and only a backslash could be read otherwise.
    if (!hasStandardStrings(session)
        && (!session.jdbc().getAutoCommit() || sql.text().contains("\\"))) {
      session.spoil();
      throw SluiceException.badParams(
          "standard_conforming_strings must stay on, or SQL would not be read as it was judged.");
    }
    if (sql.text().indexOf(';') >= 0
        && Parser.parseJdbcSql(sql.text(), true, !sql.params().isEmpty(), true, false, false).size()
            > 1) {
      throw SluiceException.badParams(
              "The driver would cut this statement at a semicolon inside a string.")
          .hint("Pass that text in params, or quote it with $$.");
    }
  }

  @Override
  public boolean readAtOnce(Session session, Sql sql, Guard given, Page page) throws SQLException {
    if (!hasStandardStrings(session)) {
      return false;
    }
    checkReading(session, sql);
    return guard.readAtOnce(session, sql, given, page);
  }

  @Override
  public String catalogVersion(Session session, TableFilter tables) throws SQLException {
    return transactions.askAlone(session, CATALOG_VERSION).toString();
  }

  @Override
  public boolean print(Session session, Sql sql, PrintedSink sink) throws SQLException {
    return new PostgresCopy(session, types).run(sql, sink);
  }

  private static boolean hasStandardStrings(Session session) throws SQLException {
    return "on".equals(reported(session, "standard_conforming_strings"));
  }

  private static @Nullable String reported(Session session, String setting) throws SQLException {
    return session.jdbc().unwrap(PGConnection.class).getParameterStatus(setting);
  }

  /** Each literal carries its offset, so the session's own zone loses nothing. */
  @Override
  public @Nullable String literalZone(Session session) throws SQLException {
    return reported(session, "TimeZone");
  }

  @Override
  public void expectLiterals(Session session, @Nullable String zone) throws SQLException {
    if (zone == null || !zone.equals(literalZone(session))) {
      session.command("set local timezone = " + Values.quoted(zone == null ? "UTC" : zone));
    }
  }

  @Override
  public List<Suspect> suspects(Session session, Mentions mentions, boolean hiding) {
    return guard.suspects(session, mentions, hiding);
  }

  @Override
  public void bind(PreparedStatement statement, int index, JsonNode value) throws SQLException {
    statement.setString(
        index,
        switch (value) {
          case NullNode _ -> null;
          case BinaryNode bytes -> "\\x" + HexFormat.of().formatHex(bytes.binaryValue());
          default -> Values.text(value);
        });
  }

  @Override
  public List<Column> columns(Session session, ResultSet rows) throws SQLException {
    return types.columns(session, rows);
  }

  @Override
  public CellReader literals(Session session, Column column) {
    boolean whole = column.type().matches("int[248]");
    return (row, i) -> {
      String text = row.getString(i);
      return text == null
          ? Values.NULL_LITERAL
          : TextNode.valueOf(whole ? text : Values.quoted(text));
    };
  }

  @Override
  public ChangeSupport changes() {
    return new PostgresChanges(transactions);
  }

  @Override
  public Optional<MigrationSupport> migrations() {
    return Optional.of(new PostgresMigrations(transactions::isPooled));
  }

  @Override
  public Diagnostics diagnostics() {
    return new PostgresDiagnostics();
  }

  @Override
  public Queries queries() {
    return QUERIES.get();
  }

  /** Asking for the result's columns sends Parse and Describe, and no Execute. */
  @Override
  public void prepare(Session session, String sql) throws SQLException {
    try (PreparedStatement statement = session.jdbc().prepareStatement(sql)) {
      var _ = statement.getMetaData();
    }
  }

  @Override
  public QueryPlan plan(Session session, Sql sql, boolean analyze) {
    String explain = analyze ? "explain (format json, analyze) " : "explain (format json) ";
    return PostgresPlan.of(
        session.list(new Sql(explain + sql.text(), sql.params())).getFirst().get(0).path(0));
  }

  @Override
  public SluiceException explain(SQLException failure) {
    var server =
        failure instanceof PSQLException postgres ? postgres.getServerErrorMessage() : null;
    if (server == null) {
      String message = String.valueOf(failure.getMessage());
      return message.contains("maxResultBuffer") || "53200".equals(failure.getSQLState())
          ? new SluiceException(
                  ErrorCode.TOO_LARGE,
                  "The rows are too large to fetch: over " + BUFFER_MIB + " MiB at once.",
                  failure)
              .hint("Lower the limit, or select part of each large value.")
          : Failures.of(failure, message);
    }
    return Failures.of(failure, String.valueOf(server.getMessage()))
        .detail("position", server.getPosition() > 0 ? server.getPosition() : null)
        .detail("detail", server.getDetail())
        .detail("where", server.getWhere())
        .hint(server.getHint());
  }

  public static void preload() {
    var _ = new org.postgresql.Driver();
    try {
      // The driver asks the JVM's management beans whether this size fits the heap.
      var _ = PGPropertyMaxResultBufferParser.parseProperty(String.valueOf(BUFFER_MIB << 20));
    } catch (PSQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
