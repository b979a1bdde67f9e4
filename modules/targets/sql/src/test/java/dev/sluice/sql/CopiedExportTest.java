package dev.sluice.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.testkit.Cases;
import dev.sluice.testkit.PostgresServer;
import dev.sluice.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** PostgreSQL's exports are copied as bytes, and must equal those whose rows are fetched. */
class CopiedExportTest extends DatabaseTest {
  private static final int ROWS = Integer.getInteger("rows", 600);

  /** Values of each type, between bars. */
  private static final Map<String, String> VALUES =
      new TreeMap<>(
          Map.ofEntries(
              Map.entry("bool", "t|f"),
              Map.entry("int2", "0|-32768|7"),
              Map.entry("int8", "-1|9007199254740993|-9223372036854775808|4111111111111111"),
              Map.entry("amount", "-12.50|0.00|NaN"),
              Map.entry("numeric", "-0.001|1e30|-Infinity|4111111111111111"),
              Map.entry("float4", "0.1|-1e-5|NaN|3|0.001|1234.567|9999999|1e7|-0"),
              Map.entry("float8", "-0|1e23|-Infinity|0.30000000000000004|-1.5e-7|0.00099|-12.25"),
              Map.entry("money", "-1234.5|3"),
              Map.entry("date", "2026-01-31|0044-03-15 BC|-infinity"),
              Map.entry("time", "24:00|01:02:03.5"),
              Map.entry("timetz", "23:30+05:45|24:00+00"),
              Map.entry("interval", "-1 day|1 year 02:03:04"),
              Map.entry(
                  "timestamp",
                  "2026-01-01|2026-01-01 01:02:03.000456|0044-03-15 BC|12026-01-01|infinity|-infinity"),
              Map.entry(
                  "timestamptz",
                  "2026-01-01 00:00Z|2026-07-01 23:59:59.999999Z|1800-01-01 00:00Z|0044-03-15 00:00Z BC|12026-01-01 00:00Z|-infinity"),
              Map.entry("bytea", "|\\x00095c0a|" + PostgresServer.PASSWORD),
              Map.entry("uuid", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"),
              Map.entry("inet", "::1|10.0.0.0/8"),
              Map.entry("char(3)", "|a|=1"),
              Map.entry("mood", "ok|@home"),
              Map.entry("int4range", "empty|[1,5)"),
              Map.entry("int4[]", "{}|{{1,NULL},{-3,4}}|[2:3]={1,2}"),
              Map.entry("timestamptz[]", "{2026-01-01 00:00Z,infinity}"),
              Map.entry("text[]", "{\"a\\\\b\",\"\",NULL,ann@example.com}"),
              Map.entry(
                  "json",
                  "null|-1.50|1e3|\"=1\"|\"a\\tb\"|{\"a\": 1,\n\"a\": 2}|[{\"password\": \"hunter2\"}]"),
              Map.entry("jsonb", "{}|true|{\"to\": \"ann@example.com\", \"é\": [1.0]}")));

  private static final List<String> PIECES =
      List.of(
          ("| |\t|\n|\r|\b|\f|\u000b|\u0001|\\|\\N|\\.|N|\"|'|,|;|=|+|-|@|:|.|1|25|a|é|\u2003|😀|"
                  + "[sluice:masked]|[email:k3x9q2abm7de]|pwd|token|"
                  + PostgresServer.PASSWORD)
              .split("\\|"));

  @ParameterizedTest
  @CsvSource({"POSTGRES, UTC", "POSTGRES, Europe/London", "PGBOUNCER, America/St_Johns"})
  void aCopyGivesTheFileThatFetchesGive(Engine engine, String zone) throws IOException {
    use(engine);
    database.run(
        "alter database %s set timezone = '%s';"
            .formatted(database.value("select current_database()"), zone));
    database.run(samples(new Random(zone.hashCode())));
    for (String environment : List.of("dev", "prod")) {
      sluice.setUp("workspace_set_policy", "environmentType", environment);
      for (String format : List.of("csv", "jsonl")) {
        Exported copied = export("select * from sample order by id -- all", format);
        Exported fetched = export("select * from sample where id >= ? order by id", format, 0);
        assertThat(copied.text().split("\n", -1)).containsExactly(fetched.text().split("\n", -1));
        assertThat(copied.result()).isEqualTo(fetched.result());
        assertThat(copied.text()).doesNotContain(PostgresServer.PASSWORD);
        assertThat(copied.result().path("rowCount").asInt()).isEqualTo(ROWS);
        assertThat(copied.result().path("pseudonymColumns").toString().contains("jsonb"))
            .isEqualTo(environment.equals("prod"));
      }
    }
  }

  @Test
  void anExportJudgesAValueByItsColumnAsAReadDoes() throws IOException {
    use(Engine.POSTGRES);
    String sql =
        """
        select (array['network', 'the', 'quick', 'fox'])[n % 4 + 1] as token,
          (4000000000000000 + n)::text as ref, n from generate_series(1, 3001) n
        """;
    for (String environment : List.of("dev", "prod")) {
      sluice.setUp("workspace_set_policy", "environmentType", environment);
      for (Exported exported : List.of(export(sql, "csv"), export(sql + "where 1 = ?", "csv", 1))) {
        assertThat(exported.text())
            .doesNotContain("[")
            .hasLineCount(3002)
            .endsWith("the,4000000000003001,3001\n");
      }
      Exported inserts = export(sql, "sql");
      assertThat(inserts.text()).doesNotContain("[").hasLineCount(3001);
    }
  }

  @Test
  void whatCannotBeCopiedIsFetched() throws IOException {
    use(Engine.POSTGRES);
    assertThat(export("select current_query() as q;", "csv").text()).startsWith("q\n\"copy (");
    assertThat(export("select current_setting('transaction_read_only') as r", "csv").text())
        .isEqualTo("r\non\n");
    assertThat(export("select from item where id < 3", "jsonl").text()).isEqualTo("{}\n{}\n");
    assertThat(export("show bytea_output", "csv").text()).isEqualTo("bytea_output\nhex\n");
    assertThat(export("select from item where id < 3", "csv").text()).isEqualTo("\n\n\n");
    assertThat(export("select 1 as n where false", "csv").text()).isEqualTo("n\n");
    assertThat(export("select '{\"a\": 1}'::jsonb ? 'a' as has", "csv").text())
        .isEqualTo("has\ntrue\n");
  }

  @Test
  void rowsMayBecomeWide() throws IOException {
    use(Engine.POSTGRES);
    assertThat(
            export("select repeat('\"', n * n) as q from (values (1), (2000), (2)) v(n)", "csv")
                .text()
                .lines())
        .map(String::length)
        .containsExactly(1, 4, 8_000_002, 10);
  }

  @Test
  void aLoginsTimeLimitStillCountsForEachFetch() throws IOException {
    database = Engine.POSTGRES.create(folder);
    database.run(
        "alter database %s set statement_timeout = '1min'"
            .formatted(database.value("select current_database()")));
    sluice.setUp("db_create_connection", "name", "db", "url", database.url());
    assertThat(export("select current_query() as q", "csv").text()).startsWith("q\nselect");
  }

  @Test
  void aFailedCopyLeavesNoFileAndNoQuery() {
    use(Engine.POSTGRES);
    for (String sql :
        List.of(
            "select nothing from item",
            "select 'x'::int",
            "select $1",
            "select 1) to stdout --",
            "select 1 / (5000 - n) from generate_series(1, 5000) n")) {
      ObjectNode error = call("db_export", "sql", sql).withObject("error");
      ObjectNode usual = call("db_query_readonly", "sql", sql, "offset", 4990).withObject("error");
      assertThat(error).isNotEmpty().isEqualTo(usual);
    }
    failed(
        "TIMEOUT",
        call("db_export", "sql", Engine.POSTGRES.numbers(20_000_000_000L), "timeoutMs", 300));
    assertThat(sluice.home.path().resolve("exports")).isEmptyDirectory();
    Programs.await(
        () -> "the copy's end",
        () ->
            database
                .value(
                    "select count(*) from pg_stat_activity where datname = current_database() and state = 'active' and query like 'copy%'")
                .equals("0"));
    assertThat(rows("select 7")).isEqualTo("[[7]]");
  }

  private record Exported(String text, ObjectNode result) {}

  private Exported export(String sql, String format, Object... params) throws IOException {
    ObjectNode result =
        done(call("db_export", "sql", sql, "format", format, "params", List.of(params)));
    return new Exported(Files.readString(Path.of(result.remove("path").asText())), result);
  }

  private static String samples(Random random) {
    List<String> cases =
        Cases.lines("masking.jsonl").map(line -> line.path("value").asText()).toList();
    var rows = new ArrayList<String>();
    for (int id = 0; id < ROWS; id++) {
      var cells = new ArrayList<>(List.of("" + id, cases.get(id % cases.size())));
      Stream.generate(() -> text(random)).limit(3).forEach(cells::add);
      VALUES.values().forEach(all -> cells.add(anyOf(List.of(all.split("\\|")), random)));
      rows.add(
          cells.stream()
              .map(cell -> random.nextInt(12) == 0 ? "null" : "$v$" + cell + "$v$")
              .skip(1)
              .collect(joining(", ", "(" + id + ", ", ")")));
    }
    return "create domain amount as numeric(8, 2); create type mood as enum ('ok', '@home');"
        + VALUES.keySet().stream()
            .map(type -> "\"a " + type + "\" " + type)
            .collect(
                joining(
                    ", ",
                    "create table sample(id int, note text, \"=odd\" text, token text, password varchar, ",
                    ");"))
        + "insert into sample values "
        + String.join(", ", rows);
  }

  private static String text(Random random) {
    return IntStream.range(0, random.nextInt(5))
        .mapToObj(_ -> anyOf(PIECES, random))
        .collect(joining());
  }

  private static String anyOf(List<String> values, Random random) {
    return values.get(random.nextInt(values.size()));
  }
}
