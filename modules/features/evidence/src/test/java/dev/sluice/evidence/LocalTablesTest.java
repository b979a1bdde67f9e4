package dev.sluice.evidence;

import static dev.sluice.testkit.Harness.code;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testkit.LocalCase;
import dev.sluice.testkit.PostgresServer;
import dev.sluice.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class LocalTablesTest extends LocalCase {
  private static final String SALES =
      """
      create table sales as select i as id,
        case when i % 7 > 0 then ((i * 7919 % 20011) / 100.0 - 20)::numeric(12,2) end as amount,
        case when i % 11 > 0 then timestamptz '2026-03-01' + (i * 104729 % 86400) * interval '3.25 s' end as at,
        timestamp '2026-03-01' + i * interval '17 min 0.5 s' as seen,
        date '2026-02-20' + i % 19 as day, time '00:00' + i * interval '211 s' as clock,
        (i % 50) * interval '37 min' as took, nullif(i % 3, 0) = 1 as paid, i % 13 as units,
        i * 977::bigint % 5003 as cents,
        (array['north', 'south', 'east', null])[1 + i % 4] as region, '2026-03-0' || 1 + i % 9 as label
      from generate_series(1, 400) i""";

  private void captureSales() {
    sluice.setUp(
        "db_create_connection",
        "name",
        "pg",
        "url",
        PostgresServer.shared().newDatabase().run(SALES).url());
    sluice.setUp("data_capture", capturing("sales", "pg", "select * from sales"));
  }

  private JsonNode ask(String connection, String sql, Object... params) {
    return sluice.asAgent(
        "db_query_readonly",
        "connection",
        connection,
        "sql",
        sql,
        "params",
        List.of(params),
        "limit",
        1000,
        "maxBytes",
        200_000);
  }

  @Test
  void seededQueriesGiveTheSameAnswersOnPostgresAndOnTheCapture() {
    captureSales();
    var random = new Random(19);
    for (int i = 0; i < Integer.getInteger("rounds", 80); i++) {
      String sql = i == 0 ? "select * from sales order by id" : query(random);
      JsonNode expected = ask("pg", sql);
      assertThat(code(expected)).as(sql).isEqualTo("done");
      JsonNode found = ask("local", sql);
      assertThat(found.path("rows"))
          .as("%s gave %s", sql, found.path("error"))
          .isEqualTo(expected.path("rows"));
    }
  }

  @Test
  void aSumDividesAsItsTypeDoesOnPostgres() {
    captureSales();
    for (String quotient :
        List.of(
            "sum(%s) / 16",
            "1000000000 / sum(%s + 1)",
            "sum(distinct %s) / 16",
            "sum(%s) filter (where paid) * 100 / sum(%<s)",
            "sum(sum(%s)) over () / 16",
            "sum(%s / 3 * ?::int) / 16",
            "sum(extract(second from at) * %s) / 16",
            "(select total / 16 from (select sum(%s) as total from sales) s)")) {
      for (String column : List.of("units", "cents", "amount")) {
        String sql =
            "select round(%s, 2)::decimal(18, 2), sum(units) from sales"
                .formatted(quotient.formatted(column));
        Object[] params = sql.contains("?") ? new Object[] {3} : new Object[0];
        JsonNode found = ask("local", sql, params);
        assertThat(found.path("rows"))
            .as("%s gave %s", sql, found.path("error"))
            .hasSize(1)
            .isEqualTo(ask("pg", sql, params).path("rows"));
      }
    }
  }

  @Test
  void castsAndDatePartsKeepTheirDigits() {
    captureSales();
    for (String value :
        List.of(
            "avg(units / 104.0::float8)::numeric",
            "sum((amount * 0.00001)::numeric)",
            "sum(cast(amount * 0.00001 as decimal))",
            "sum(coalesce(null::numeric, units::numeric)) / 7",
            "(max(amount * 1001)::float + cast(min(amount * 1003) as float))::numeric",
            "sum(extract(hour from seen) + extract(minute from seen) / 60)",
            "sum(extract(second from at)::numeric / extract(day from at)::int)",
            "sum(date_part('hour', at) / 7 + date_part('second', at))::numeric",
            "sum(units)::numeric / count(*)",
            "count(*) filter (where paid)::numeric / count(*)",
            "sum(sum(s.amount * 0.0001)) over ()::numeric",
            "percentile_cont(0.3) within group (order by units / 77.0::float8)::numeric",
            "max(case when paid then amount * 0.0001 end::numeric)",
            "sum(cents::text::numeric * 19999.5::double precision::numeric * '1.25'::numeric)",
            "max(s.cents::text::numeric::numeric / 9)",
            "count(distinct at::varchar(10)) * 100 + count(distinct cast(seen as char(13)))",
            "sum(cents::character varying(2)::numeric + cents::numeric::varchar(1)::int)",
            "sum(cast(cents as varchar(3))::numeric + cast(cents::char(2) as numeric))",
            "length(date '2026-03-01'::varchar(7) || min(at::timestamp with time zone::varchar(10)))",
            "count(*) filter (where region like ('north!')::varchar(5))",
            "min(extract(second from at)::numeric * 0.001)",
            "(array[0.00125, 2])[1]::numeric + '0.00002'::numeric + count(*)",
            "(select(0.00042)::numeric) - 1.0000005::float8::numeric + count(*)")) {
      String sql = "select round(%s, 6)::decimal(18, 6) from sales s".formatted(value);
      JsonNode found = ask("local", sql);
      assertThat(found.path("rows"))
          .as("%s gave %s", sql, found.path("error"))
          .hasSize(1)
          .isEqualTo(ask("pg", sql).path("rows"));
    }
    assertThat(local("select 'paid' similar to '%aid%'")).contains("Use LIKE");
    assertThat(local("select format('%s!', 'paid')")).contains("Write {}");
    assertThat(local("select '0.0000000001'::numeric")).contains("nine decimal places");
  }

  @Test
  void aCastOfAColumnKeepsItsName() {
    captureSales();
    for (String sql :
        List.of(
            "select units::text from sales order by units desc limit 5",
            "select cast(s.units as varchar(1)), cents from sales s order by units, cents limit 5",
            "select at::date, count(*) from sales group by 1 having count(at) > 0 order by at",
            "select at::date, max(at) from sales group by at::date order by max(at), at::date",
            "select distinct at::timestamp with time zone::date from sales order by at",
            "select at::date, cents from sales where at > '2026-03-01 10:00' order by extract(epoch from at), 2",
            "select (units)::text from sales order by units desc limit 5",
            "select at::date time from sales where at < (select current_date::date + 9999) order by 1",
            "select units::text kind, null::int, units, units::text from sales order by 1",
            "select count(*) from sales where cents in (select units from (select units::numeric from sales) s)",
            "with s as (select units::text::int -- whole\n from sales) select sum(units) from s")) {
      JsonNode found = ask("local", sql);
      assertThat(found.path("rows"))
          .as("%s gave %s", sql, found.path("error"))
          .isNotEmpty()
          .hasToString(ask("pg", sql).path("rows").toString());
    }
  }

  @Test
  void paddedTextAndArraysAnswerAsOnPostgres() {
    String setUp =
        """
        create type urgency as enum ('low', 'high');
        create table t(code char(3), ids int[], tags text[], rates numeric[], grid int[][], urgency urgency,
          seen timestamptz[], due timestamp[], days date[], hours time[], waits interval[]);
        insert into t values ('US', '{10,20}', '{a,"1",null}', '{1.50,2}', '{{1},{2}}', 'low',
            '{"2026-03-01 10:00:00.5Z",null}', '{"2026-09-27 02:30"}', '{2026-01-05,infinity}', '{09:00}', '{"1 day 2 hours","-90 s"}'),
          ('USA', '{}', null, '{0.25}', '{}', 'high', '{}', '{}', '{1500-01-01}', '{}', '{}')""";
    sluice.setUp(
        "db_create_connection",
        "name",
        "pg",
        "url",
        PostgresServer.shared().newDatabase().run(setUp).url());
    assertThat(sluice.setUp("data_capture", capturing("t", "pg", "table t")).path("keptAsText"))
        .hasToString("[\"urgency\"]");
    for (String sql :
        List.of(
            "select code = 'US', length(code) from t order by code",
            "select ids, tags, grid, grid[2][1], ids[1], tags[2], 20 = any(ids) from t order by code",
            "select seen, due, days, hours, waits, array_length(ids, 1) from t order by code",
            "select seen[1] >= '2026-03-01 11:00', date '2026-01-05' = any(days), hours[1] > '8:00', waits[1] > '3 hours' from t order by code",
            "select sum(rate) from (select unnest(rates) as rate from t) r")) {
      JsonNode found = ask("local", sql);
      assertThat(found.path("rows"))
          .as("%s gave %s", sql, found.path("error"))
          .isNotEmpty()
          .hasToString(ask("pg", sql).path("rows").toString());
    }
    JsonNode export =
        sluice.setUp("db_export", "connection", "pg", "table", "t", "file", "t.parquet");
    sluice.setUp("data_import", "table", "back", "path", export.path("path").asText());
    assertThat(local("select ids[1], grid[2][1] from back where urgency = 'low'"))
        .isEqualTo("[[10,2]]");
  }

  @Test
  void textSortsAsInItsDatabase() {
    String words = "select * from (values ('b'), ('Ä'), ('a'), ('C')) v(word)";
    PostgresServer server = PostgresServer.shared();
    TestDatabase bytes = server.newDatabase();
    bytes.run("create database words template template0 locale_provider icu icu_locale 'en-US'");
    for (TestDatabase database : List.of(bytes, server.database("words"))) {
      String name = database.equals(bytes) ? "bytes" : "words";
      sluice.setUp("db_create_connection", "name", name, "url", database.url());
      sluice.setUp("data_capture", capturing("t", name, words));
      String query = "select word, word > 'B', word like ? from %s order by 1";
      assertThat(ask("local", query.formatted("t"), "a%").path("rows"))
          .hasSize(4)
          .isEqualTo(ask(name, query.formatted("(" + words + ") t"), "a%").path("rows"));
    }
  }

  @Test
  void anAverageRoundsAsADecimalAndNanosecondsKeepTheirZone() {
    sluice.asAgent(
        "data_capture",
        capturing(
            "fine", "shop", "select '2026-03-01T12:00:00.123456789+02:00' as at, 1 as units"));
    assertThat(
            ask(
                    "local",
                    "select round(avg(x), 2), round(-2.01 / 2, 2), round(1.255, 2), round(15, -1),"
                        + " round(2.5), round(1e300, 2) from (values (1.00), (1.01)) v(x)")
                .path("rows"))
        .hasToString("[[1.01,-1.01,\"1.26\",20,\"3\",1.0E300]]");
    assertThat(ask("local", "select at from fine where at > '2026-03-01 11:00:00+02'").path("rows"))
        .hasToString("[[\"2026-03-01T10:00:00.123456789Z\"]]");
    assertThat(sluice.asAgent("history_query", "table", "fine", "bucket", "1h").toString())
        .contains("2026-03-01T10:00:00Z");
  }

  private static String query(Random random) {
    int n = random.nextInt(150);
    String where =
        condition(random, n) + pick(random, " and ", " or ", " and not ") + condition(random, n);
    if (random.nextBoolean()) {
      String value =
          pick(
              random,
              "amount",
              "at",
              "seen",
              "units / 2",
              "amount * units - 0.005",
              "took",
              "took * 0.5",
              "extract(second from at)",
              "region",
              "cast(at as date)",
              "round(amount, 1)");
      return "select id, %s from sales where %s order by 2 %s, id limit 25"
          .formatted(value, where, pick(random, "asc", "desc"));
    }
    return "select %s, %s from sales where %s group by 1 having %s order by 1"
        .formatted(
            pick(random, "region", "paid", "day", "date_trunc('day', at)", "units % 3"),
            pick(
                random,
                "sum(amount)",
                "max(at), min(seen)",
                "count(distinct amount)",
                "round(avg(amount), 2)::decimal(18, 2), round(sum(amount) / 2, 2)::decimal(18, 2)",
                "sum(amount * amount)",
                "percentile_cont(0.5) within group (order by amount * 4 desc)::decimal(18, 3)",
                "round(avg(units), 4)::decimal(18, 4), sum(units) / count(*)",
                "round(sum(cents) / count(*), 3)::decimal(18, 3), max(cents) / 7",
                "max(took), min(clock)",
                "sum(units) filter (where paid)"),
            where,
            pick(random, "sum(amount) > " + n, "count(*) > 2", "max(at) > '2026-03-02'"));
  }

  private static String condition(Random random, int n) {
    return pick(
        random,
        "coalesce(amount, 0) > " + n,
        "amount between 9.1 and " + n + ".005",
        "at >= '2026-03-02 %02d:00:00'".formatted(n % 24),
        "at < '2026-03-03T01:30:00+02:00'",
        "(at at time zone 'Asia/Tokyo') < seen",
        "seen > day + interval '3 days'",
        "extract(hour from at) < " + n % 24,
        "took > interval '9 hours'",
        "label like '%-03'",
        "label not like '%\\-04'",
        "region ilike 'N\\O%'",
        "region is distinct from 'north'",
        "paid");
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  @Test
  void aParameterIsNotRoundedToItsColumn() {
    sluice.setUp(
        "data_capture", capturing("t", "local", "select 1.50 as amount, date '2026-03-01' as day"));
    assertThat(
            ask(
                    "local",
                    "select count(*) from t where amount > ? and day = ?",
                    "1.499",
                    "2026-03-01")
                .path("rows"))
        .hasToString("[[1]]");
  }

  @Test
  void whatNoTypeHoldsExactlyStaysTextAndIsNamed() {
    shop.run(
        """
        create table odd(day, mixed, at, nanos, late);
        insert into odd values ('2026-02-30', 1, '2026-03-01 10:00:00', '2026-03-01T12:00:00.123456789+02:00', null),
          ('2026-03-01', 'one', '2026-03-01T12:00:00.5+01:00', null, '2026-03-02 08:00')""");
    assertThat(
            sluice
                .setUp("data_capture", capturing("t", "shop", "select * from odd"))
                .path("keptAsText"))
        .hasToString("[\"day\",\"mixed\"]");
    assertThat(local("select * from t").replace("\"", ""))
        .isEqualTo(
            "[[2026-02-30,1,2026-03-01T10:00:00Z,2026-03-01T10:00:00.123456789Z,null],[2026-03-01,one,2026-03-01T11:00:00.5Z,null,2026-03-02T08:00:00]]");
  }

  @Test
  void aFailureNamesItsCause() {
    sluice.setUp("data_capture", capturing("t", "shop", "select * from orders"));
    assertThat(local("select cast(status as integer) from t"))
        .contains("Could not convert string 'new'");
    assertThat(local("select statsu from t")).contains("Did you mean 'status'");
    assertThat(local("select count(*) from t")).isEqualTo("[[2]]");
  }

  @Test
  void noQueryReachesAFileAnExtensionOrASetting() throws IOException {
    Path file = Files.writeString(folder.resolve("private.csv"), "word\nonly-in-the-file\n");
    sluice.setUp("data_capture", capturing("t", "shop", "select * from orders"));
    for (String sql :
        List.of(
            "select * from read_csv('" + file + "')",
            "select * from '" + file + "'",
            "select * from read_parquet('" + sluice.home.path() + "/local/*/*.parquet')",
            "select * from query('select 1')",
            "select * from enable_logging()",
            "explain analyze copy t to '" + folder.resolve("out.csv") + "'",
            "attach '" + folder.resolve("out.db") + "'",
            "load icu",
            "set enable_external_access = true")) {
      assertThat(code(ask("local", sql))).as(sql).isIn("POLICY_DENIED", "QUERY_ERROR");
    }
    assertThat(folder).isDirectoryNotContaining("glob:**/out.*");
    assertThat(
            local(
                "select current_setting('autoload_known_extensions'), current_setting('lock_configuration')"))
        .isEqualTo("[[false,true]]");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aQueryIsBoundInMemoryAndTime() {
    assertThat(
            code(
                sluice.asAgent(
                    "db_export",
                    "connection",
                    "local",
                    "sql",
                    "select length(repeat('abcd', 900000000 + i)) from range(3) t(i)")))
        .isEqualTo("TOO_LARGE");
    assertThat(
            code(
                sluice.asAgent(
                    "db_query_readonly",
                    "connection",
                    "local",
                    "timeoutMs",
                    1500,
                    "sql",
                    "select levenshtein(repeat('a', 900000), repeat('b', 900000))")))
        .isEqualTo("TIMEOUT");
    assertThat(local("select 1")).isEqualTo("[[1]]");
  }

  @Test
  void theOtherDatabaseToolsReadIt() {
    sluice.setUp("data_capture", capturing("t", "shop", "select * from orders"));
    assertThat(sluice.asAgent("db_schema", "connection", "local").toString())
        .contains("status", "varchar");
    assertThat(local("select table_name from information_schema.tables")).isEqualTo("[[\"t\"]]");
    for (String tool : List.of("db_explain", "db_verify", "db_export")) {
      assertThat(
              sluice
                  .asAgent(tool, "connection", "local", "sql", "select * from t order by id")
                  .path("error"))
          .as(tool)
          .isEmpty();
    }
    for (String tool : List.of("db_health", "db_test_connection", "db_list_catalogs")) {
      assertThat(sluice.asAgent(tool, "connection", "local").path("error")).as(tool).isEmpty();
    }
  }

  @Test
  void parquetIsExportedAndImportedWithItsTypes() throws IOException {
    captureSales();
    Path exported =
        Path.of(
            sluice
                .setUp("db_export", "connection", "pg", "table", "sales", "file", "sales.parquet")
                .path("path")
                .asText());
    Path moved = Files.move(exported, folder.resolve("sales [1]"));
    sluice.setUp("data_import", "table", "back", "path", moved.toString());
    assertThat(ask("local", "select * from back").path("rows"))
        .hasSize(400)
        .isEqualTo(ask("pg", "select * from sales").path("rows"));
    assertThat(local("select typeof(amount), typeof(at), typeof(label) from back limit 1"))
        .isEqualTo("[[\"DECIMAL(38,2)\",\"TIMESTAMP WITH TIME ZONE\",\"VARCHAR\"]]");

    Files.write(moved, Arrays.copyOf(Files.readAllBytes(moved), 500));
    assertThat(
            sluice.asOperator("data_import", "table", "back", "path", moved.toString()).toString())
        .contains("not a whole Parquet file");
    assertThat(local("select count(*) from back")).isEqualTo("[[400]]");
  }
}
