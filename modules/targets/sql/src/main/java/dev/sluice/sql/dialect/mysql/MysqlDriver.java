package dev.sluice.sql.dialect.mysql;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.Lazy;
import dev.sluice.core.SluiceException;
import dev.sluice.core.net.ClientTls;
import dev.sluice.core.net.Server;
import dev.sluice.sql.change.ChangeSupport;
import dev.sluice.sql.diagnosis.Diagnostics;
import dev.sluice.sql.diagnosis.Misestimates;
import dev.sluice.sql.dialect.mysql.migration.MysqlMigrations;
import dev.sluice.sql.engine.Catalog;
import dev.sluice.sql.engine.DbDriver;
import dev.sluice.sql.engine.Failures;
import dev.sluice.sql.engine.Queries;
import dev.sluice.sql.engine.QueryPlan;
import dev.sluice.sql.engine.Reads;
import dev.sluice.sql.engine.Reports;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.engine.Values;
import dev.sluice.sql.engine.Wire;
import dev.sluice.sql.engine.WireSockets;
import dev.sluice.sql.migration.MigrationSupport;
import dev.sluice.sql.model.DbAddress;
import dev.sluice.sql.model.Mentions;
import dev.sluice.sql.model.Sql;
import dev.sluice.sql.model.TableFilter;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** MySQL and MariaDB, through MariaDB's driver in text mode. */
final class MysqlDriver implements DbDriver {
  private static final Lazy<Queries> QUERIES = new Lazy<>(() -> Queries.load(MysqlDriver.class));

  /** Reading a few more rows costs less than the new login that stopping the query leads to. */
  private static final int DRAINED_ROWS = 2000;

  private static final Set<String> CREDENTIAL_TABLES =
      Set.of("user", "servers", "slave_master_info", "password_history");
  private static final int CONNECTION_KILLED = 1927;
  private static final int TLS_REQUIRED = 3159;

  private final DbAddress address;
  private final Set<Server> withoutTls = ConcurrentHashMap.newKeySet();
  private final MysqlResults results = new MysqlResults();
  private volatile boolean mariadb;
  private volatile String password = "";
  private volatile String sqlMode = "";

  MysqlDriver(DbAddress address) {
    this.address = address;
    System.setProperty("mariadb.logging.disable", "true");
  }

  @Override
  public Connection connect(Wire wire, String secret, boolean readOnly) throws SQLException {
    password = secret;
    Connection session = logIn();
    try (Statement setup = session.createStatement()) {
      if (readOnly) {
        setup.execute("set session transaction read only");
      }
      ResultSet mode = setup.executeQuery("select @@sql_mode");
      sqlMode = mode.next() ? mode.getString(1) : "";
    }
    mariadb = session.getMetaData().getDatabaseProductName().equals("MariaDB");
    session.setNetworkTimeout(Runnable::run, wire.silenceMillis());
    return session;
  }

  /**
   * The driver has no mode that prefers TLS, so that one tries it and remembers a server that has
   * none.
   */
  private Connection logIn() throws SQLException {
    Wire wire = Wire.dialling();
    Server server = wire.destination().server();
    ClientTls.Encryption encryption = wire.destination().tls().encryption();
    boolean preferred = encryption == ClientTls.Encryption.IF_OFFERED;
    boolean secured =
        preferred ? !withoutTls.contains(server) : encryption == ClientTls.Encryption.ALWAYS;
    var properties = new Properties();
    // Without TLS, MySQL 8 takes a password under a key that it sends, and that a stranger on the
    // network could swap.
    properties.put(
        "allowPublicKeyRetrieval", String.valueOf(preferred && wire.destination().isPrivate()));
    properties.putAll(wire.options().driver());
    if (server.isUnixSocket()) {
      // There the server takes the password as it is, which the driver must know.
      properties.put("localSocket", server.host());
    }
    properties.putAll(
        Map.of(
            "allowLocalInfile",
            "false",
            "allowMultiQueries",
            "false",
            "useServerPrepStmts",
            "false",
            "tinyInt1isBit",
            "false",
            "yearIsDateType",
            "false",
            "useAffectedRows",
            "false",
            "autocommit",
            "false",
            "dumpQueriesOnException",
            "false"));
    properties.putAll(
        Map.of(
            "sslMode",
            secured ? "trust" : "disable",
            "tlsSocketType",
            MysqlTls.TYPE,
            "permitRedirect",
            "false",
            "socketFactory",
            WireSockets.class.getName(),
            "password",
            password,
            "database",
            address.database(),
            "user",
            requireNonNullElse(address.user(), "root"),
            "socketTimeout",
            String.valueOf(wire.loginLimit().toMillis()),
            "connectTimeout",
            String.valueOf(wire.loginLimit().toMillis())));
    properties.remove("database", "");
    try {
      return new org.mariadb.jdbc.Driver()
          .connect(
              "jdbc:mariadb://" + wire.destination().host() + ":" + server.port() + "/",
              properties);
    } catch (SQLException e) {
      if (!preferred || !secured || !lacksTls(e)) {
        throw e;
      }
      withoutTls.add(server);
      return logIn();
    }
  }

  @Override
  public boolean lacksTls(SQLException failure) {
    return String.valueOf(failure.getMessage()).contains("ssl not enabled in the server");
  }

  @Override
  public boolean recycle(Session session) {
    return session.isReadOnly();
  }

  @Override
  public void stop(Session session) throws SQLException {
    long id = session.jdbc().unwrap(org.mariadb.jdbc.Connection.class).getThreadId();
    try (Connection second = session.wire().dial(this::logIn);
        Statement kill = second.createStatement()) {
      kill.execute("kill query " + id);
    }
  }

  /** The protocol has no way to skip the rest of a result. */
  @Override
  public void abandon(Session session, ResultSet rows) throws SQLException {
    rows.setFetchSize(1);
    for (int i = 0; i < DRAINED_ROWS; i++) {
      if (!rows.next()) {
        return;
      }
    }
    session.spoil();
    stop(session);
    try {
      rows.close();
    } catch (SQLException interrupted) {
      // This is the server confirming that it stopped.
    }
  }

  @Override
  public void checkReading(Session session, Sql sql) {
    String text = sql.text();
    boolean plainBackslashes = sqlMode.contains("NO_BACKSLASH_ESCAPES");
    if ((plainBackslashes && text.contains("\\'"))
        || ((plainBackslashes || sqlMode.contains("ANSI_QUOTES")) && text.contains("\\\""))
        || (sqlMode.contains("MSSQL") && text.contains("["))) {
      throw SluiceException.badParams(
              "Under this server's sql_mode, the quoting in this SQL is ambiguous.")
          .hint("Pass the text in params.");
    }
  }

  @Override
  public List<Suspect> suspects(Session session, Mentions mentions, boolean hiding) {
    // In that database, the text need not say which users these are.
    if (address.database().equalsIgnoreCase("mysql")
        && !Collections.disjoint(mentions.names(), CREDENTIAL_TABLES)) {
      throw SluiceException.denied(
              "In the database mysql, that name may be a table that holds credentials.")
          .hint("Read information_schema.user_privileges.");
    }
    // Variables outlive a rollback.
    if (mentions.symbols().contains("@") || mentions.called().contains("last_insert_id")) {
      session.spoil();
    }
    var suspects = new ArrayList<>(Reads.suspects(session, "views", mentions));
    if (!mentions.called().isEmpty()) {
      for (ArrayNode function : session.ask("functions", mentions.called())) {
        session.spoil();
        if (hiding || !function.get(1).asBoolean()) {
          suspects.add(new Suspect(function.get(0).asText(), null));
        }
      }
    }
    return suspects;
  }

  @Override
  public List<Column> columns(Session session, ResultSet rows) throws SQLException {
    return MysqlValues.columns(rows.getMetaData(), results.zone(session));
  }

  @Override
  public @Nullable PreparedStatement readyFor(Session session, String sql) throws SQLException {
    results.learnZone(session, sql);
    return results.prepareIfFloats(session, sql);
  }

  @Override
  public CellReader literals(Session session, Column column) {
    return MysqlValues.literals(column.type());
  }

  /**
   * A FLOAT equals only the DOUBLE that it widens to. A TIMESTAMP is taken in UTC, since a local
   * time may stand for two.
   */
  @Override
  public String exactly(String column, String type) {
    if (type.startsWith("timestamp")) {
      return "if(unix_timestamp(%1$s) > 0, timestamp '1970-01-01 00:00:00' + interval unix_timestamp(%1$s) second, %1$s)"
          .formatted(column);
    }
    return type.startsWith("float") ? column + " + 0e0" : column;
  }

  /**
   * Old rows may hold zero dates that the server would refuse today, or an id of 0 that it would
   * replace. The session is not reused.
   */
  @Override
  public void expectLiterals(Session session, @Nullable String zone) throws SQLException {
    session.expectState();
    String lenient =
        "NO_AUTO_VALUE_ON_ZERO," + sqlMode.replaceAll("(NO_ZERO_(IN_)?DATE|TRADITIONAL)(,|$)", "");
    session.command("set time_zone = '+00:00', sql_mode = " + Values.quoted(lenient));
  }

  @Override
  public ChangeSupport changes() {
    return new MysqlChanges(mariadb);
  }

  @Override
  public Optional<MigrationSupport> migrations() {
    return Optional.of(new MysqlMigrations(mariadb));
  }

  @Override
  public Diagnostics diagnostics() {
    return new MysqlDiagnostics();
  }

  @Override
  public Queries queries() {
    return QUERIES.get();
  }

  @Override
  public List<Catalog.Entry> catalog(Session session, TableFilter names) {
    return Catalog.assemble(
        part -> session.ask(mariadb && part.equals("checks") ? "checks on MariaDB" : part, names));
  }

  @Override
  public void prepare(Session session, String sql) {
    var _ = session.list(new Sql("prepare sluice_check from ?", List.of(TextNode.valueOf(sql))));
  }

  @Override
  public QueryPlan plan(Session session, Sql sql, boolean analyze) {
    if (analyze && !mariadb) {
      throw SluiceException.badParams(
          "On MySQL, measure a query by running EXPLAIN ANALYZE with db_query_readonly.");
    }
    // Left to itself, MySQL 9 answers with a tree in one cell.
    String explain = analyze ? "analyze " : mariadb ? "explain " : "explain format=traditional ";
    var steps = new ArrayList<QueryPlan.Step>();
    ObjectNode totals = Json.object();
    for (JsonNode step :
        Reports.objects(session.table(new Sql(explain + sql.text(), sql.params())))) {
      boolean scans = step.path("type").asText().equals("ALL");
      String text =
          (scans ? "Full scan" : step.path("type").asText("No") + " access")
              + (step.has("table") ? " on " + step.path("table").asText() : "")
              + (step.has("key") ? " using " + step.path("key").asText() : "")
              + " (rows "
              + step.path("rows").asLong()
              + (step.has("r_rows") ? ", read " + step.path("r_rows").asText() : "")
              + ") "
              + step.path("Extra").asText();
      // A LIMIT may explain fewer rows than planned, but never more.
      if (step.path("r_rows").asDouble() > step.path("rows").asDouble()) {
        var _ =
            Misestimates.note(
                totals,
                text.strip(),
                step.path("rows").asDouble(),
                step.path("r_rows").asDouble(),
                "Run ANALYZE TABLE on it.");
      }
      steps.add(
          new QueryPlan.Step(
              0,
              text.strip(),
              step.path(step.has("r_rows") ? "r_rows" : "rows").asDouble(),
              scans
                  ? QueryPlan.SCAN_ADVICE
                  : text.contains("filesort") ? QueryPlan.SORT_ADVICE : null));
    }
    return new QueryPlan(steps, totals);
  }

  @Override
  public SluiceException explain(SQLException failure) {
    String message = String.valueOf(failure.getMessage()).replaceFirst("^\\(conn=-?\\d+\\) ", "");
    if (Stream.iterate((Throwable) failure, Objects::nonNull, Throwable::getCause)
        .anyMatch(cause -> String.valueOf(cause.getMessage()).contains("received packet size"))) {
      return new SluiceException(ErrorCode.TOO_LARGE, "A row is too large to fetch.", failure)
          .hint("Select part of each large value.");
    }
    if (message.contains("RSA public key") || failure.getErrorCode() == TLS_REQUIRED) {
      return new SluiceException(
              ErrorCode.CONNECTION_FAILED, "the server takes this login only over TLS", failure)
          .hint(
              "Turn TLS on at the server if it is off, and set the connection's tls to require or stricter.");
    }
    return (failure.getErrorCode() == CONNECTION_KILLED
            ? new SluiceException(ErrorCode.CONNECTION_FAILED, message, failure)
            : Failures.of(failure, message))
        .detail("errorNumber", failure.getErrorCode() > 0 ? failure.getErrorCode() : null);
  }
}
