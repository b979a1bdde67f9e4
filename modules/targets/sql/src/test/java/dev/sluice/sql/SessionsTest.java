package dev.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.sql.model.DbEngine;
import dev.sluice.testkit.Cases;
import dev.sluice.testkit.Certificates;
import dev.sluice.testkit.Harness;
import dev.sluice.testkit.MariadbServer;
import dev.sluice.testkit.PgBouncer;
import dev.sluice.testkit.PostgresServer;
import dev.sluice.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A session is the application's: it has the server's settings, and keeps none of Sluice's. */
class SessionsTest extends DatabaseTest {
  /** Auckland's clocks went back from 03:00 to 02:00 at 14:00 UTC on this day. */
  private static final String VISITS =
      """
      create table visit(id int primary key, at %s, note varchar(9));
      insert into visit(id, at) values (1, '2026-04-04 11:30:00.25'), (2, '2026-04-04 13:30:00'),
        (3, '2026-04-04 14:30:00'), (4, '2026-04-05 12:30:00'), (5, null)""";

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "PGBOUNCER", "MARIADB", "MYSQL"})
  void daysAreTheServersAndOnlyOutputIsInUtc(Engine engine) {
    useAuckland(engine);
    TimeZone original = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    try {
      // The second time, PostgreSQL takes the short way.
      for (int time = 0; time < 2; time++) {
        assertThat(rows("select count(*) from visit where cast(at as date) = '2026-04-05'"))
            .isEqualTo("[[3]]");
        assertThat(rows("select at from visit where id in (1, 4, 5) order by id"))
            .isEqualTo("[[\"2026-04-04T11:30:00.25Z\"],[\"2026-04-05T12:30:00Z\"],[null]]");
      }
      assertThat(rows("select id from visit where at = ?", "2026-04-05T12:30:00Z"))
          .isEqualTo("[[4]]");
      done(
          execute(
              "update visit set at = ? where id = 5", "params", List.of("2026-01-01T00:00:00Z")));
      assertThat(rows("select extract(hour from at) = 13 and id = 5 from visit where id = 5"))
          .isIn("[[true]]", "[[1]]");

      done(execute("update item set updated_at = now() where id = 1"));
      assertThat(
              LocalDateTime.parse(
                  query("select updated_at from item where id = 1").at("/rows/0/0").asText()))
          .isCloseTo(LocalDateTime.now(ZoneId.of("Pacific/Auckland")), within(2, ChronoUnit.HOURS));
    } finally {
      TimeZone.setDefault(original);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "PGBOUNCER", "MARIADB", "MYSQL"})
  void anUndoKeepsApartTheTwoHoursThatLookAlike(Engine engine) {
    useAuckland(engine);
    String instants =
        "select %s from visit order by id"
            .formatted(engine.dialect() == DbEngine.MYSQL ? "unix_timestamp(at)" : "at");
    String before = rows(instants);
    for (String change : List.of("update visit set at = null", "delete from visit")) {
      ObjectNode changed = done(execute(change + " where cast(at as date) = '2026-04-05'"));
      assertThat(changed.at("/affected/0").asInt()).isEqualTo(3);
      done(sluice.asAgent("db_undo", "undo", changed.path("undo")));
      assertThat(rows(instants)).isEqualTo(before);
    }
  }

  @Test
  void anUndoHoldsAfterTheDatabaseHasMovedToAnotherZone() {
    useAuckland(Engine.POSTGRES);
    String before = rows("select * from visit order by id");
    JsonNode undo = done(execute("update visit set note = 'x' where id < 5")).path("undo");
    done(execute("alter database " + name() + " set timezone = 'Asia/Tokyo'"));
    done(sluice.asAgent("db_undo", "undo", undo));
    assertThat(rows("select * from visit order by id")).isEqualTo(before);
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "MYSQL"})
  void aMysqlTimeWhoseOffsetCannotBeKnownIsNotCalledUtc(Engine engine) {
    useAuckland(engine);
    assertThat(rows("select at from visit where id in (2, 3)"))
        .isEqualTo("[[\"2026-04-05T02:30:00\"],[\"2026-04-05T02:30:00\"]]");
    assertThat(
            done(execute("set time_zone = '-03:00'; select at from visit where id = 2"))
                .at("/rows/0/0")
                .asText())
        .isEqualTo("2026-04-04T13:30:00Z");
  }

  @Test
  void theZoneOfTheServersFileReachesALoginWithFewRightsAlsoOverTls() throws IOException {
    var server = new PostgresServer();
    try {
      var certificates = Certificates.create(folder);
      for (var file : Map.of("server.pem", "server.crt", "server.key", "server.key").entrySet()) {
        Path copy = server.dataFolder().resolve(file.getValue());
        Files.copy(Path.of(certificates.file(file.getKey())), copy);
        Files.setOwner(copy, Files.getOwner(server.dataFolder()));
      }
      server
          .database("postgres")
          .run("alter system set timezone = 'Asia/Kathmandu'")
          .run("alter system set ssl = on")
          .run("create role plain login password 'plain-Secret-1'");
      server.stop();
      server.start();
      String url = "postgres://plain:plain-Secret-1@127.0.0.1:" + server.port() + "/postgres";
      for (String tls : List.of("disable", "require")) {
        sluice.asOperator("db_delete_connection", "name", "db");
        sluice.setUp("db_create_connection", "name", "db", "url", url, "tls", tls);
        assertThat(rows("select current_setting('timezone'), timestamptz '1900-01-01 00:00Z'"))
            .isEqualTo("[[\"Asia/Kathmandu\",\"1900-01-01T00:00:00Z\"]]");
      }

      server.stop();
      Files.createFile(server.dataFolder().resolve("standby.signal"));
      server.start();
      assertThat(failed("QUERY_ERROR", execute("create table t(a int)")).at("/error/hint").asText())
          .contains("standby")
          .doesNotContain("db_execute");
    } finally {
      server.stop();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "set search_path = nowhere",
        "set app.tenant = 'seven'",
        "set role pg_monitor",
        "select set_config('search_path', 'nowhere', false)",
        "with s as (select 1) update pg_settings set setting = 'nowhere' where name = 'search_path'",
        "do $$ begin set search_path = nowhere; end $$",
        "select 1 as a into temp scratch",
        "prepare left_over as select 1; select 1 / 0",
        "listen news; select pg_advisory_lock(9)",
        "select pg_advisory_lock(9); create table once(a int unique deferrable initially deferred); insert into once values (1), (1)"
      })
  void behindAPoolerTheApplicationInheritsNothing(String sql) {
    use(Engine.PGBOUNCER);
    TestDatabase application = PgBouncer.shared().asClient(database);
    String before = state(application);
    assertThat(Harness.code(execute(sql))).isIn("done", "QUERY_ERROR");
    assertThat(state(application)).isEqualTo(before);
  }

  @Test
  void behindAPoolerReadsAndPlainWritesNeitherTakeNorChangeTheApplicationsSettings() {
    use(Engine.PGBOUNCER);
    TestDatabase application = PgBouncer.shared().asClient(database);
    done(query("select 1"));
    application.run(
        "set bytea_output = escape; set extra_float_digits = -5; prepare own as select 1");
    String before = state(application);
    String exact = "select '\\x41ff'::bytea, 0.1::float8 + 0.2 from item where id = 1";
    for (int time = 0; time < 3; time++) {
      assertThat(rows(exact)).isEqualTo("[[\"0x41ff\",0.30000000000000004]]");
      assertThat(done(execute(exact)).path("rows").toString()).isEqualTo(rows(exact));
      done(
          sluice.asAgent(
              "db_undo", "undo", done(execute("delete from item where id = 2")).path("undo")));
    }
    assertThat(state(application)).isEqualTo(before).contains("escape", "own");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "PGBOUNCER"})
  void valuesAreExactWhateverTheDatabasesDefaults(Engine engine) {
    use(engine);
    database.run(
        "alter database %1$s set bytea_output = escape; alter database %1$s set extra_float_digits = -5; alter database %1$s set standard_conforming_strings = off"
            .formatted(name()));
    for (int time = 0; time < 3; time++) {
      assertThat(
              rows(
                  "select decode('41ff', 'hex'), 0.1::float8 + 0.2, length('a\\b') from item where id = 1"))
          .isEqualTo("[[\"0x41ff\",0.30000000000000004,3]]");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "PGBOUNCER"})
  void aDateIsReadInTheLoginsOrder(Engine engine) {
    use(engine);
    database.run(
        "alter database %1$s set datestyle = ymd; alter role postgres in database %1$s set datestyle = 'SQL, European'"
            .formatted(name()));
    assertThat(rows("select date '01/02/03', cast(? as date)", "04/05/2026"))
        .isEqualTo("[[\"2003-02-01\",\"2026-05-04\"]]");
  }

  @Test
  void behindAPoolerTheUrlsSchemaHoldsForEachTransactionAlone() {
    database =
        PgBouncer.shared()
            .newDatabase()
            .run(
                "create table t(a int primary key); create schema \"My;App\"; create table \"My;App\".t(a int primary key)");
    sluice.setUp(
        "db_create_connection",
        "name",
        "db",
        "url",
        database.url() + "?schema=My;App&pgbouncer=true");
    TestDatabase application = PgBouncer.shared().asClient(database);
    String before = state(application);
    done(execute("insert into t values (7)"));
    for (int time = 0; time < 2; time++) {
      assertThat(rows("select a from t")).isEqualTo("[[7]]");
    }
    failed("BAD_PARAMS", execute("create index concurrently on t(a)"));
    assertThat(application.value("select count(*) from t")).isEqualTo("0");
    assertThat(state(application)).isEqualTo(before);
  }

  @Test
  void aMysqlViewCountsOnlyInItsOwnDatabase() {
    use(Engine.MARIADB);
    TestDatabase other = MariadbServer.shared().newDatabase();
    other.run("create view item as select get_lock('x', 0) as held");
    String view = other.value("select database()") + ".item";
    database.run("create view locks as select held from " + view);
    assertThat(rows("select count(*) from item")).isEqualTo("[[3]]");
    failed("POLICY_DENIED", query("select * from " + view));
    failed("POLICY_DENIED", query("select * from locks"));
    done(execute("create table unrelated(id int)"));
  }

  @Test
  void aServerWithOldStyleStringsReadsSqlAsItWasJudged() {
    use(Engine.POSTGRES);
    database.run("alter database " + name() + " set standard_conforming_strings = off");
    for (int time = 0; time < 2; time++) {
      assertThat(rows("select length('a\\'), ';'")).isEqualTo("[[2,\";\"]]");
    }
    done(execute("vacuum item"));
  }

  @Test
  void theNewestPostgresReadsWritesAndUndoes() {
    database = PostgresServer.version18().newDatabase().run(Cases.text("fixture-postgres.sql"));
    sluice.setUp("db_create_connection", "name", "db", "url", database.url());
    assertThat(done(call("db_test_connection")).path("server").asText()).contains(" 18");
    done(
        sluice.asAgent(
            "db_undo", "undo", done(execute("delete from item where id = 2")).path("undo")));
    for (int time = 0; time < 2; time++) {
      assertThat(rows("select name from item where id = 2")).isEqualTo("[[\"nut\"]]");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB", "SQLITE", "H2"})
  void aByteOrderMarkBeforeAStatementIsIgnored(Engine engine) {
    use(engine);
    assertThat(rows("\uFEFF-- saved by an editor\r\nselect count(*) from item;\r\n"))
        .isEqualTo("[[3]]");
    done(execute("\uFEFFdelete from item where id = 1;\n\uFEFFdelete from item where id = 2;"));
    assertThat(rows("select '\uFEFF', id from item")).isEqualTo("[[\"\uFEFF\",3]]");
  }

  @Test
  void aSqliteFileThatAnotherProgramWritesIsLockedAndNotUnreachable() throws SQLException {
    use(Engine.SQLITE);
    String change = "delete from item where id = 1";
    try (Connection other = database.connect();
        Statement statement = other.createStatement()) {
      statement.execute("begin immediate");
      assertThat(failed("QUERY_ERROR", execute(change)).toString())
          .contains("database is locked", "Another program");
    }
    assertThat(rows("select count(*) from item")).isEqualTo("[[3]]");
    done(execute(change));
  }

  /** MySQL and MariaDB run in that zone already. */
  private void useAuckland(Engine engine) {
    use(engine);
    database.run(
        engine.dialect() == DbEngine.MYSQL
            ? "set time_zone = '+00:00';" + VISITS.formatted("timestamp(3) null")
            : "alter database %s set timezone = 'Pacific/Auckland'; set timezone = 'UTC';"
                    .formatted(name())
                + VISITS.formatted("timestamptz"));
  }

  private String name() {
    return database.value("select current_database()");
  }

  /** The pooler lends the server session that was used last, which here is the only one. */
  private static String state(TestDatabase application) {
    return application.value(
        """
        select row(current_user, current_setting('app.tenant', true), to_regclass('scratch'),
          array(select name || '=' || setting from pg_settings where source = 'session' order by 1),
          array(select name from pg_prepared_statements), array(select pg_listening_channels()),
          array(select objid from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()))""");
  }
}
