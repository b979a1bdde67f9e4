package dev.sluice.sql.dialect.h2;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.Json;
import dev.sluice.core.Lazy;
import dev.sluice.core.SluiceException;
import dev.sluice.core.net.Server;
import dev.sluice.sql.change.ChangeSupport;
import dev.sluice.sql.engine.DbDriver;
import dev.sluice.sql.engine.Failures;
import dev.sluice.sql.engine.JdbcValues;
import dev.sluice.sql.engine.Queries;
import dev.sluice.sql.engine.QueryPlan;
import dev.sluice.sql.engine.Reads;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.engine.Values;
import dev.sluice.sql.engine.Wire;
import dev.sluice.sql.model.DbAddress;
import dev.sluice.sql.model.Mentions;
import dev.sluice.sql.model.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.h2.jdbc.JdbcResultSet;
import org.h2.util.HasSQL;

/**
 * H2, which has no read-only mode for one session: a read is judged, and then rolled back. No
 * session is kept, because an open one locks the file against every other process.
 */
final class H2Driver implements DbDriver {
  private static final Lazy<Queries> QUERIES = new Lazy<>(() -> Queries.load(H2Driver.class));
  private static final Pattern PLAN_NOTE = Pattern.compile("/\\* (.*?) \\*/", Pattern.DOTALL);

  /** The statement, the error's number, and suggested names, which may be hidden ones. */
  private static final Pattern TRIMMINGS =
      Pattern.compile("(?s)(; SQL statement:\\n| \\(candidates are).*| \\[\\d+-\\d+]$");

  private final DbAddress address;

  H2Driver(DbAddress address) {
    this.address = address;
  }

  /** Only a write makes a database that is not there yet. */
  @Override
  public Connection connect(Wire wire, String password, boolean readOnly) throws SQLException {
    var properties = new Properties();
    properties.putAll(address.options());
    properties.putAll(
        Map.of(
            "user",
            requireNonNullElse(address.user(), "sa"),
            "password",
            password,
            "TIME ZONE",
            "UTC"));
    String place = address.database();
    if (address.host() != null) {
      place =
          "tcp://"
              + address.servers().stream().map(Server::toString).collect(Collectors.joining(","))
              + "/"
              + place;
      properties.put("NETWORK_TIMEOUT", String.valueOf(Duration.ofHours(1).toMillis()));
    } else if (place.startsWith("mem:")) {
      properties.put("DB_CLOSE_DELAY", "-1");
    } else {
      properties.putAll(Map.of("IFEXISTS", String.valueOf(readOnly), "TRACE_LEVEL_FILE", "0"));
    }
    Connection session = new org.h2.Driver().connect("jdbc:h2:" + place, properties);
    try (Statement setup = session.createStatement()) {
      setup.execute("set lazy_query_execution " + readOnly);
    }
    session.setAutoCommit(false);
    return session;
  }

  @Override
  public List<Suspect> suspects(Session session, Mentions mentions, boolean hiding) {
    return Reads.suspects(session, "suspects", mentions);
  }

  @Override
  public List<Column> columns(Session session, ResultSet rows) throws SQLException {
    return JdbcValues.columns(rows.getMetaData());
  }

  @Override
  public CellReader literals(Session session, Column column) {
    boolean text =
        column.type().matches("(character|varchar)[a-z_ ]*") && !column.type().endsWith("array");
    return (row, i) ->
        TextNode.valueOf(
            text && row.getString(i) != null
                ? Values.quoted(row.getString(i))
                : ((JdbcResultSet) row).getInternal(i).getSQL(HasSQL.DEFAULT_SQL_FLAGS));
  }

  @Override
  public ChangeSupport changes() {
    return new H2Changes();
  }

  @Override
  public Queries queries() {
    return QUERIES.get();
  }

  @Override
  public QueryPlan plan(Session session, Sql sql, boolean analyze) {
    String plan =
        session
            .list(new Sql((analyze ? "explain analyze " : "explain ") + sql.text(), sql.params()))
            .getFirst()
            .get(0)
            .asText();
    var steps = new ArrayList<QueryPlan.Step>();
    for (Matcher note = PLAN_NOTE.matcher(plan); note.find(); ) {
      String step = note.group(1).replaceAll("\\s+", " ");
      boolean scans = step.contains(".tableScan");
      steps.add(new QueryPlan.Step(0, step, scans ? 1 : 0, scans ? QueryPlan.SCAN_ADVICE : null));
    }
    return new QueryPlan(steps, Json.object());
  }

  @Override
  public SluiceException explain(SQLException failure) {
    return Failures.of(
        failure, TRIMMINGS.matcher(String.valueOf(failure.getMessage())).replaceAll(""));
  }
}
