package dev.sluice.sql.dialect.postgres;

import dev.sluice.sql.engine.Guard;
import dev.sluice.sql.engine.Page;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.engine.Values;
import dev.sluice.sql.model.Mentions;
import dev.sluice.sql.model.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Sends a query in one round trip behind a statement that fails, and so makes the server skip the
 * query, if any of its names has become a view or a function with effects. Where something is
 * hidden, a materialized view and any function that the database defines in SQL count too.
 *
 * <p>The server's time goes into starting each scan, so a query gets only the clauses that can
 * concern it. Subqueries hide the arguments from the planner, so that it keeps one plan.
 */
final class PostgresCheckedRead {
  private static final int MAX_ROWS = 2000;
  private static final String CHECK_FAILED = "22012";
  private static final Pattern PARAMETER = Pattern.compile("\\$(\\d)");

  /** Operators that SQL's keywords stand for. */
  private static final String IMPLIED_OPERATORS = " <> <= >= !~~*";

  // Objects from oid 16384 on are not built in.
  private static final String VIEWS =
      """
      select v.oid from pg_catalog.unnest((select $1::name[])) n,
        lateral (select oid from pg_catalog.pg_class where relname = n and {view} and oid::int8 >= 16384 offset 0) v
      """;
  private static final String FUNCTIONS =
      """
      union all select oid from pg_catalog.pg_proc
        where proname = any ((select $2::name[])::name[]) and ({suspect} or prokind = 'a' and oid::int8 >= 16384)
      """;
  private static final String ANY_OWN_OPERATOR =
      """
      union all select oid from pg_catalog.pg_operator where oid >= 16384
      union all select oid from pg_catalog.pg_cast where oid >= 16384
      """;
  private static final String VOLATILE_OPERATORS =
      """
      union all select oid from pg_catalog.pg_operator where oid >= 16384 and pg_catalog.strpos((select $3::text), oprname::text) > 0
        and (select {suspect} from pg_catalog.pg_proc where oid = oprcode)
      union all select oid from pg_catalog.pg_cast where oid >= 16384
        and (select {suspect} from pg_catalog.pg_proc where oid = castfunc)
      """;

  private enum Form {
    VIEWS_ONLY("sluice_guard", ANY_OWN_OPERATOR),
    WITH_CALLS("sluice_guard_calls", FUNCTIONS + ANY_OWN_OPERATOR),
    WHOLE("sluice_guard_operators", FUNCTIONS + VOLATILE_OPERATORS);

    private final String statement;
    private final String query;
    private final String hidingQuery;

    Form(String statement, String clauses) {
      this.statement = statement;
      String either = "select 1 / (oid is null)::int from (" + VIEWS + clauses + ") found";
      query = either.replace("{view}", "relkind = 'v'").replace("{suspect}", "provolatile = 'v'");
      hidingQuery =
          either
              .replace("{view}", "relkind in ('v', 'm')")
              .replace(
                  "{suspect}",
                  "provolatile = 'v' or oid::int8 >= 16384 and prolang not in (12, 13)");
    }
  }

  private final PostgresTransactions transactions;

  PostgresCheckedRead(PostgresTransactions transactions) {
    this.transactions = transactions;
  }

  /** Fills the page, or returns false if the query did not run. */
  boolean read(Session session, Sql sql, Guard guard, boolean ownOperators, Page page)
      throws SQLException {
    if (page.wanted() > MAX_ROWS) {
      return false;
    }
    Connection jdbc = session.jdbc();
    // The driver would send its own BEGIN in a separate exchange.
    jdbc.setAutoCommit(true);
    try {
      var ahead = new ArrayList<String>();
      ahead.add("begin read only");
      ahead.addAll(transactions.settings(session));
      ahead.add(check(session, guard, ownOperators));
      return session.execute(
          new Sql(String.join(";", ahead) + ";" + sql.text() + ";rollback", sql.params()),
          0,
          page.wanted(),
          statement -> {
            for (int i = 1; i < ahead.size(); i++) {
              statement.getMoreResults();
            }
            if (statement.getMoreResults()) {
              var _ = session.stream(statement.getResultSet(), guard.shownTo(page), 0);
            }
            session.noteWarnings(statement);
            return true;
          });
    } catch (SQLException e) {
      if (!CHECK_FAILED.equals(e.getSQLState())) {
        throw e;
      }
      jdbc.setAutoCommit(false);
      session.rollBack();
      return false;
    } finally {
      if (!jdbc.isClosed()) {
        jdbc.setAutoCommit(false);
      }
    }
  }

  /** A prepared statement outlasts the transaction, so it is only for a session of Sluice's own. */
  private String check(Session session, Guard guard, boolean ownOperators) throws SQLException {
    Mentions mentions = guard.mentions();
    Set<String> calls = mentions.calls();
    Form form = ownOperators ? Form.WHOLE : calls.isEmpty() ? Form.VIEWS_ONLY : Form.WITH_CALLS;
    var arguments = new ArrayList<String>(3);
    arguments.add(Values.quoted(array(mentions.relations())));
    if (form != Form.VIEWS_ONLY) {
      arguments.add(Values.quoted(array(calls)));
    }
    if (form == Form.WHOLE) {
      arguments.add(Values.quoted(operators(mentions)));
    }
    String query = guard.hides() ? form.hidingQuery : form.query;
    if (transactions.isPooled()) {
      return PARAMETER
          .matcher(query)
          .replaceAll(
              mark -> Matcher.quoteReplacement(arguments.get(Integer.parseInt(mark.group(1)) - 1)));
    }
    String statement = guard.hides() ? form.statement + "_hiding" : form.statement;
    session.prepareOnce(statement, () -> query);
    return "execute " + statement + "(" + String.join(",", arguments) + ")";
  }

  /** Text that holds every operator that the statement may use, and {@code ::} if it casts. */
  static String operators(Mentions mentions) {
    return mentions.symbols()
        + IMPLIED_OPERATORS
        + (mentions.names().contains("cast") ? " ::" : "");
  }

  static String array(Set<String> names) {
    var array = new StringBuilder("{");
    for (String name : names) {
      array
          .append(array.length() > 1 ? ",\"" : "\"")
          .append(name.replace("\\", "\\\\").replace("\"", "\\\""))
          .append('"');
    }
    return array.append('}').toString();
  }
}
