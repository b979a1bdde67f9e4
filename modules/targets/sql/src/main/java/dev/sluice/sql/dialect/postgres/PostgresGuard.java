package dev.sluice.sql.dialect.postgres;

import static java.util.function.Predicate.not;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.sql.engine.DbDriver;
import dev.sluice.sql.engine.Guard;
import dev.sluice.sql.engine.Page;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.model.Mentions;
import dev.sluice.sql.model.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Asks PostgreSQL's catalog what a statement's names stand for.
 *
 * <p>The full question costs a round trip. So names that it found plain are remembered, and a query
 * that uses only such names is sent in one round trip by a {@link PostgresCheckedRead}. The memory
 * only picks the way; the catalog decides every time.
 */
final class PostgresGuard {
  private static final int MAX_REMEMBERED = 20_000;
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

  // Objects from oid 16384 on are not built in.
  private static final String SUSPECTS =
      """
      with given as (select ?::name[] as names, ?::name[] as called, ?::name[] as qualified, ?::text as symbols, ?::bool as hiding),
      used(name, function, counts) as (
        select proname, p.oid, proname = any (called) or pronargs > 0 and pronargs - pronargdefaults <= 1
        from given, pg_catalog.pg_proc p where proname = any (called || qualified)
        union all select proname, unnest(array[aggtransfn, aggfinalfn])::oid, true
        from given, pg_catalog.pg_proc p, pg_catalog.pg_aggregate where proname = any (called || qualified) and p.oid >= 16384 and aggfnoid = p.oid
        union all select '', oprcode::oid, true from given, pg_catalog.pg_operator o where o.oid >= 16384 and strpos(symbols, oprname::text) > 0
        union all select '', castfunc, castcontext <> 'e' or symbols ~ '::' from given, pg_catalog.pg_cast c where c.oid >= 16384)
      select name::text, proname::text, null, counts and prokind <> 'a', p.oid < 16384 or prolang = 13
      from given, used, lateral (select * from pg_catalog.pg_proc where oid = function offset 0) p
      where provolatile = 'v' or p.oid >= 16384 and (prokind = 'a' or hiding and prolang not in (12, 13))
      union all select relname::text, relname::text, pg_catalog.pg_get_viewdef(c.oid), true, false from given, pg_catalog.pg_class c
      where relname = any (names) and c.oid::int8 >= 16384 and (relkind = 'v' or hiding and relkind = 'm')
      union all select null, null, null, false, false
      where exists (select from pg_catalog.pg_operator where oid >= 16384) or exists (select from pg_catalog.pg_cast where oid >= 16384)""";

  private final Set<String> plainNames = ConcurrentHashMap.newKeySet();
  private final Set<String> plainCalls = ConcurrentHashMap.newKeySet();
  private final PostgresTransactions transactions;
  private final PostgresCheckedRead checkedRead;

  /** Whether the database has any operator or cast that is not built in. */
  private volatile boolean ownOperators;

  PostgresGuard(PostgresTransactions transactions) {
    this.transactions = transactions;
    checkedRead = new PostgresCheckedRead(transactions);
  }

  List<DbDriver.Suspect> suspects(Session session, Mentions mentions, boolean hiding) {
    var suspects = new ArrayList<DbDriver.Suspect>();
    var notable = new HashSet<String>();
    for (String name : mentions.calls()) {
      if (READ_BY_NAME.contains(name)) {
        suspects.add(new DbDriver.Suspect(name, null));
        notable.add(name);
      }
    }
    List<String> given =
        List.of(
            PostgresCheckedRead.array(mentions.relations()),
            PostgresCheckedRead.array(mentions.called()),
            PostgresCheckedRead.array(mentions.qualified()),
            PostgresCheckedRead.operators(mentions),
            String.valueOf(hiding));
    for (ArrayNode row : transactions.ask(session, "suspects", SUSPECTS, given).get()) {
      if (row.get(0).isNull()) {
        ownOperators = true;
        continue;
      }
      String function = row.get(1).asText();
      notable.add(row.get(0).asText());
      if (row.get(3).asBoolean()
          && !(row.get(4).asBoolean()
              && (HARMLESS.contains(function) || function.startsWith("pg_stat_get_")))) {
        suspects.add(new DbDriver.Suspect(function, row.get(2).textValue()));
      }
    }
    remember(mentions, notable);
    return suspects;
  }

  /** An operator or cast, which has no name here, may fail the check of any statement. */
  private void remember(Mentions mentions, Set<String> notable) {
    if (plainNames.size() > MAX_REMEMBERED || notable.contains("")) {
      plainNames.clear();
      plainCalls.clear();
    }
    if (!notable.contains("")) {
      plainNames.removeAll(notable);
      plainCalls.removeAll(notable);
      mentions.relations().stream().filter(not(notable::contains)).forEach(plainNames::add);
      mentions.calls().stream().filter(not(notable::contains)).forEach(plainCalls::add);
    }
  }

  boolean readAtOnce(Session session, Sql sql, Guard guard, Page page) throws SQLException {
    Mentions mentions = guard.mentions();
    return plainNames.containsAll(mentions.relations())
        && plainCalls.containsAll(mentions.calls())
        && checkedRead.read(session, sql, guard, ownOperators, page);
  }
}
