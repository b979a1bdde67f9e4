package dev.sluice.sql.dialect.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.sql.engine.Failures;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.engine.Values;
import dev.sluice.sql.model.DbEngine;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * Begins and ends transactions so that nothing outlasts them. A pooler such as PgBouncer lends the
 * same server session to the application next, and may give Sluice another one each time.
 */
final class PostgresTransactions {
  private record Setting(String name, String value) {
    String forTransaction() {
      return "set local " + name + " = " + value;
    }

    /** Lasts for the session if the server's process is the one that it announced at login. */
    String forOwnSession(int announced) {
      return ", pg_catalog.set_config('"
          + name
          + "', '"
          + value
          + "', pg_catalog.pg_backend_pid() <> "
          + announced
          + ")";
    }
  }

  /** What it takes to read SQL as it was judged, and values exactly. */
  private static final List<Setting> EXACT =
      List.of(
          new Setting("standard_conforming_strings", "on"),
          new Setting("bytea_output", "hex"),
          new Setting("extra_float_digits", "3"));

  /** Has the server end a query whose client was killed. */
  private static final Setting WATCH_CLIENT =
      new Setting("client_connection_check_interval", "1000");

  private static final Pattern SCHEMA = Pattern.compile("\"(?:[^\"]|\"\")++\"|[^\\s,]+");

  private volatile List<Setting> settings =
      Stream.concat(EXACT.stream(), Stream.of(WATCH_CLIENT)).toList();
  private volatile boolean pooled;

  /** Sets the URL's search path behind a pooler, which refuses or drops one given at login. */
  private volatile @Nullable String setSearchPath;

  /** Learns what a new session leads to, and takes it out of auto-commit. */
  void meet(Connection jdbc, @Nullable String searchPath) throws SQLException {
    int announced = jdbc.unwrap(PGConnection.class).getBackendPID();
    try (Statement question = jdbc.createStatement()) {
      var sql = new StringBuilder("select pg_catalog.pg_backend_pid()");
      settings.forEach(setting -> sql.append(setting.forOwnSession(announced)));
      ResultSet process = question.executeQuery(sql.toString());
      // A pooler makes up the process id that it announces at login.
      if (!process.next() || process.getLong(1) != announced) {
        pooled = true;
      }
    } catch (SQLException e) {
      if (!settings.contains(WATCH_CLIENT) || Failures.of(e, "").code() != ErrorCode.QUERY_ERROR) {
        throw e;
      }
      // Servers before version 14, and those on Windows, cannot watch their clients.
      settings = EXACT;
      meet(jdbc, searchPath);
    }
    if (pooled && searchPath != null) {
      setSearchPath = "set local search_path = " + quotedSchemas(searchPath);
    }
    jdbc.setAutoCommit(false);
  }

  private static String quotedSchemas(String searchPath) {
    String schemas =
        SCHEMA
            .matcher(searchPath)
            .results()
            .map(MatchResult::group)
            .map(
                name ->
                    name.matches("(?s)\".+\"")
                        ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
                        : name.toLowerCase(Locale.ROOT))
            .map(DbEngine.POSTGRES::quote)
            .collect(joining(", "));
    return schemas.isEmpty() ? "''" : schemas;
  }

  /** Outside a transaction, a statement would find the tables of another schema. */
  void refuseToLoseSearchPath() {
    if (setSearchPath != null) {
      throw SluiceException.badParams(
              "This statement runs outside a transaction, where a pooler cannot keep the connection's schema.")
          .hint("Use a connection that goes straight to the server, or one that names no schema.");
    }
  }

  /** Whether other clients share the server's sessions. */
  boolean isPooled() {
    return pooled;
  }

  /**
   * The rows of a frequent question to the catalog. Planning one takes ten times as long as
   * answering it, so it is prepared on the server, unless other clients share the session.
   */
  Supplier<List<ArrayNode>> ask(Session session, String name, String query, List<String> values) {
    if (pooled) {
      return session.postpone(filled(query, values.size(), i -> Values.quoted(values.get(i))));
    }
    String statement = "sluice_" + name.replace(' ', '_');
    try {
      session.prepareOnce(statement, () -> filled(query, values.size(), i -> "$" + (i + 1)));
    } catch (SQLException e) {
      throw session.failure(e);
    }
    var arguments = new StringJoiner(", ", "(", ")").setEmptyValue("");
    values.forEach(value -> arguments.add(Values.quoted(value)));
    return session.postpone("execute " + statement + arguments);
  }

  /** The query with something else in the place of its first question marks. */
  private static String filled(String query, int marks, IntFunction<String> filling) {
    String[] around = query.split("\\?", marks + 1);
    var text = new StringBuilder(around[0]);
    for (int i = 0; i < marks; i++) {
      text.append(filling.apply(i)).append(around[i + 1]);
    }
    return text.toString();
  }

  /**
   * The statements that a transaction starts with. A session of Sluice's own that only reads needs
   * none: it has kept its settings since the login, for each of its transactions is rolled back.
   */
  List<String> settings(Session session) {
    return !pooled && session.isReadOnly()
        ? List.of()
        : Stream.concat(
                settings.stream().map(Setting::forTransaction), Stream.ofNullable(setSearchPath))
            .toList();
  }

  /** Asks one of the dialect's queries. If it needs no settings, it needs no transaction either. */
  List<ArrayNode> askAlone(Session session, String name) throws SQLException {
    Connection jdbc = session.jdbc();
    jdbc.setAutoCommit(settings(session).isEmpty());
    try {
      return ask(
              session,
              name,
              requireNonNull(session.driver().queries().byName().get(name)),
              List.of())
          .get();
    } finally {
      if (!jdbc.isClosed()) {
        jdbc.setAutoCommit(false);
      }
    }
  }

  /** The driver cuts a text into statements by the setting that the server last reported. */
  void begin(Session session, boolean standardStrings) throws SQLException {
    List<String> statements = settings(session);
    if (standardStrings) {
      for (String setting : statements) {
        var _ = session.postpone(setting);
      }
    } else if (!statements.isEmpty()) {
      session.command(String.join(";", statements));
    }
  }

  /**
   * A pooler cannot lend a server session that is in a transaction, and drops it when its client
   * hangs up. So one that may have kept something is never seen outside a transaction again.
   */
  void commit(Session session) throws SQLException {
    if (pooled && session.mayKeepState()) {
      // A constraint that failed in the commit itself would end the transaction.
      session.command("set constraints all immediate;commit;begin");
    } else {
      session.jdbc().commit();
    }
  }
}
