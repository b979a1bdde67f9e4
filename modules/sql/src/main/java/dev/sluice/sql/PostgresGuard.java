package dev.sluice.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.db.Mentions;
import dev.sluice.core.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Asks PostgreSQL's catalog what a statement's names stand for.
 *
 * <p>The full question costs a round trip. So names that it found plain are remembered, and a query
 * that uses only such names is sent in one flight behind a tripwire: a statement that fails, and so
 * makes the server skip the query, if any of them has since become a view or a function with
 * effects. The memory only picks the way; the catalog decides every time.
 */
final class PostgresGuard {
  private static final int MAX_ROWS_AT_ONCE = 2000;
  private static final int MAX_REMEMBERED = 20_000;
  private static final String TRIPPED = "22012";
  private static final String NOT_PREPARED = "26000";
  private static final String ALREADY_PREPARED = "42P05";

  /** Operators that SQL's keywords stand for. */
  private static final String IMPLIED_OPERATORS = " <> <= >= !~~*";

  private static final Set<String> HARMLESS =
      Set.of(
          """
      random random_normal gen_random_uuid uuidv4 uuidv7 uuid_generate_v1 uuid_generate_v1mc uuid_generate_v4 gen_random_bytes gen_salt
      array_sample array_shuffle clock_timestamp timeofday pg_sleep pg_sleep_for pg_sleep_until system bernoulli system_rows system_time
      current_query currval lastval pg_sequence_last_value pg_relation_size pg_total_relation_size pg_table_size pg_indexes_size
      pg_database_size pg_tablespace_size pg_blocking_pids pg_safe_snapshot_blocking_pids pg_lock_status pg_prepared_xact
      pg_is_in_recovery pg_is_wal_replay_paused pg_get_wal_replay_pause_state pg_current_wal_lsn pg_current_wal_insert_lsn
      pg_current_wal_flush_lsn pg_last_wal_receive_lsn pg_last_wal_replay_lsn pg_last_xact_replay_timestamp pg_xact_status txid_status
      pg_xact_commit_timestamp pg_last_committed_xact pg_partition_tree pg_partition_ancestors pg_control_system pg_control_checkpoint
      pg_control_init pg_control_recovery pg_jit_available pg_notification_queue_usage pg_collation_actual_version pg_ls_waldir
      pg_get_backend_memory_contexts pg_stat_statements pg_stat_statements_info pg_buffercache_pages pgstattuple pgstattuple_approx
      pgstatindex pg_relpages lo_get"""
              .split("\\s+"));

  /** Declared stable, yet they read whatever table or query a string names. */
  private static final Set<String> READ_BY_NAME =
      Set.of(
          "table_to_xml",
          "table_to_xml_and_xmlschema",
          "schema_to_xml",
          "schema_to_xml_and_xmlschema",
          "database_to_xml",
          "database_to_xml_and_xmlschema",
          "crosstab",
          "crosstab2",
          "crosstab3",
          "crosstab4",
          "connectby",
          "xpath_table");

  // Objects from oid 16384 on are not built in. Subqueries hide the arguments from the planner, so
  // that it keeps one plan.
  private static final String TRIPWIRE =
      """
      prepare sluice_guard(name[], name[], text) as select 1 / (not (
        exists (select from unnest((select $1)) n, lateral (select from pg_catalog.pg_class where relname = n and relkind = 'v' and oid::int8 >= 16384 offset 0) v)
        or exists (select from pg_catalog.pg_proc where proname = any ((select $2)::name[]) and (provolatile = 'v' or prokind = 'a' and oid::int8 >= 16384))
        or exists (select from pg_catalog.pg_operator where oid >= 16384 and strpos((select $3), oprname::text) > 0
          and (select provolatile from pg_catalog.pg_proc where oid = oprcode) = 'v')
        or exists (select from pg_catalog.pg_cast where oid >= 16384
          and (select provolatile from pg_catalog.pg_proc where oid = castfunc) = 'v')))::int""";

  private static final String SUSPECTS =
      """
      with given as (select ?::name[] as names, ?::name[] as called, ?::name[] as qualified, ?::text as symbols, ?::bool as hiding),
      used(name, function, counts) as (
        select proname, p.oid, proname = any (called) or pronargs > 0 and pronargs - pronargdefaults <= 1
        from given, pg_catalog.pg_proc p where proname = any (called || qualified)
        union all select proname, unnest(array[aggtransfn, aggfinalfn])::oid, true
        from given, pg_catalog.pg_proc p, pg_catalog.pg_aggregate where proname = any (called || qualified) and p.oid >= 16384 and aggfnoid = p.oid
        union all select '', oprcode::oid, true from given, pg_catalog.pg_operator o where o.oid >= 16384 and strpos(symbols, oprname::text) > 0
        union all select '', castfunc, castcontext <> 'e' or symbols ~ '::' or 'cast' = any (names) from given, pg_catalog.pg_cast c where c.oid >= 16384)
      select name::text, proname::text, null, counts and prokind <> 'a', p.oid < 16384 or prolang = 13
      from given, used, lateral (select * from pg_catalog.pg_proc where oid = function offset 0) p
      where provolatile = 'v' or p.oid >= 16384 and (prokind = 'a' or hiding and prolang not in (12, 13))
      union all select relname::text, relname::text, pg_catalog.pg_get_viewdef(c.oid), true, false from given, pg_catalog.pg_class c
      where relname = any (names) and c.oid::int8 >= 16384 and (relkind = 'v' or hiding and relkind = 'm')""";

  private final Set<String> plainNames = ConcurrentHashMap.newKeySet();
  private final Set<String> plainCalls = ConcurrentHashMap.newKeySet();
  private final Set<Session> wired =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
  private volatile boolean tripwireHolds = true;

  List<Dialect.Suspect> suspects(Session session, Mentions mentions, boolean hiding) {
    var suspects = new ArrayList<Dialect.Suspect>();
    var notable = new HashSet<String>();
    for (String name : calls(mentions)) {
      if (READ_BY_NAME.contains(name)) {
        suspects.add(new Dialect.Suspect(name, null));
        notable.add(name);
      }
    }
    List<JsonNode> given =
        Stream.of(
                array(mentions.names()),
                array(mentions.called()),
                array(mentions.qualified()),
                mentions.symbols() + IMPLIED_OPERATORS,
                String.valueOf(hiding))
            .<JsonNode>map(TextNode::valueOf)
            .toList();
    for (ArrayNode row : session.list(new Sql(SUSPECTS, given))) {
      String function = row.get(1).asText();
      notable.add(row.get(0).asText());
      if (row.get(3).asBoolean()
          && !(row.get(4).asBoolean()
              && (HARMLESS.contains(function) || function.startsWith("pg_stat_get_")))) {
        suspects.add(new Dialect.Suspect(function, row.get(2).textValue()));
      }
    }
    remember(mentions, notable);
    return suspects;
  }

  /** An operator or cast, which has no name here, may trip the wire in any statement. */
  private void remember(Mentions mentions, Set<String> notable) {
    if (plainNames.size() > MAX_REMEMBERED || notable.contains("")) {
      plainNames.clear();
      plainCalls.clear();
    }
    if (!notable.contains("")) {
      plainNames.addAll(mentions.names());
      plainCalls.addAll(calls(mentions));
      plainNames.removeAll(notable);
      plainCalls.removeAll(notable);
    }
  }

  boolean readAtOnce(Session session, Sql sql, Mentions mentions, Page page) throws SQLException {
    Set<String> calls = calls(mentions);
    if (!tripwireHolds
        || page.wanted() > MAX_ROWS_AT_ONCE
        || !plainNames.containsAll(mentions.names())
        || !plainCalls.containsAll(calls)
        || calls.stream().anyMatch(READ_BY_NAME::contains)) {
      return false;
    }
    String before =
        "begin read only;execute sluice_guard("
            + Values.quoted(array(mentions.names()))
            + ","
            + Values.quoted(array(calls))
            + ",'"
            + mentions.symbols()
            + IMPLIED_OPERATORS
            + "');";
    Connection jdbc = session.jdbc();
    // The driver would send its own BEGIN in a separate exchange.
    jdbc.setAutoCommit(true);
    try {
      if (wired.add(session)) {
        var _ = session.execute(Sql.of(TRIPWIRE, null), 0, 0, Statement::getUpdateCount);
      }
      return session.execute(
          new Sql(before + sql.text() + ";rollback", sql.params()),
          0,
          page.wanted(),
          statement -> {
            statement.getMoreResults();
            if (statement.getMoreResults()) {
              var _ = session.stream(statement.getResultSet(), page, false);
            }
            session.noteWarnings(statement);
            return true;
          });
    } catch (SQLException e) {
      String state = String.valueOf(e.getSQLState());
      // Behind a pooler that shares server sessions, a prepared statement is not where it was left.
      tripwireHolds &= !state.equals(NOT_PREPARED) && !state.equals(ALREADY_PREPARED);
      if (tripwireHolds && !state.equals(TRIPPED)) {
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

  private static Set<String> calls(Mentions mentions) {
    if (mentions.qualified().isEmpty()) {
      return mentions.called();
    }
    var calls = new HashSet<>(mentions.called());
    calls.addAll(mentions.qualified());
    return calls;
  }

  private static String array(Set<String> names) {
    var array = new StringJoiner(",", "{", "}");
    for (String name : names) {
      array.add('"' + name.replace("\\", "\\\\").replace("\"", "\\\"") + '"');
    }
    return array.toString();
  }
}
