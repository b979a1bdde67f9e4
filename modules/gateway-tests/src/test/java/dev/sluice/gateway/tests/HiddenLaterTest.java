package dev.sluice.gateway.tests;

import static dev.sluice.testkit.Cases.args;
import static dev.sluice.testkit.Harness.code;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.call.Caller;
import dev.sluice.core.call.Request;
import dev.sluice.testkit.MariadbServer;
import dev.sluice.testkit.TestDatabase;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What is hidden stays so in older captures and charts, under a new name, and from a token's SQL.
 */
class HiddenLaterTest extends HidingCase {

  private void use(String engine) {
    db = TestDatabase.of(engine, folder.resolve("db"));
    db.run(
        """
        create table person(id int primary key, ssn varchar(9), name varchar(9));
        create table vault(code varchar(9));
        insert into person values (1, 'SECRET', 'ada');
        insert into vault values ('SECRET');
        create view tagged as select id, ssn as tag from person;
        create view safe as select id, name from person"""
            .replace("SECRET", SECRET));
    sluice.setUp("db_create_connection", "name", "db", "url", db.url());
  }

  @ParameterizedTest
  @ValueSource(strings = {"sqlite", "postgres", "mariadb", "h2"})
  void hidingWithholdsTheCapturesThatHoldItAndNoOthers(String engine) {
    use(engine);
    capture("named", "db", "select upper(ssn) as x from person");
    capture("starred", "db", "select * from person");
    capture("viewed", "db", "select tag from tagged");
    capture("other", "db", "select code from vault");
    capture("copied", "local", "select x as y from named");
    capture("plain", "db", "select p.name, count(*) as n from person p group by p.name");
    capture("through", "db", "select * from safe");
    capture("recopied", "local", "select * from plain");
    sluice.setUp(
        "feed_add",
        "name",
        "fed",
        "tool",
        "db_query_readonly",
        "arguments",
        args("connection", "db", "sql", "select ssn from person"));
    assertThat(query("local", "select * from starred").toString()).contains(SECRET);

    sluice.setUp("db_hide", "connection", "db", "columns", "person.ssn", "tables", "vault");
    capture("since", "db", "select name from person");
    assertThat(sluice.asAgent("data_list").findValuesAsText("name"))
        .containsExactly("plain", "recopied", "since", "through");
    for (String table :
        List.of("named", "starred", "viewed", "other", "copied", "fed", "duckdb_views()")) {
      assertThat(code(query("local", "select * from " + table)))
          .as(table)
          .isEqualTo("POLICY_DENIED");
    }
    assertThat(code(sluice.asAgent("history_query", "table", "fed"))).isEqualTo("NOT_FOUND");
    assertThat(sluice.asAgent("feed_list").path("feeds")).isEmpty();
    assertThat(query("local", "select * from through join plain using (name)").toString())
        .contains("ada");
    assertThat(
            sluice
                .setUp("db_query_readonly", "connection", "local", "sql", "select * from starred")
                .toString())
        .contains(SECRET);
    assertThat(sluice.setUp("data_list").findValues("withheld")).hasSize(6);

    sluice.setUp("db_hide", "connection", "db", "show", "vault");
    assertThat(query("local", "select * from other").toString()).contains(SECRET);
  }

  @Test
  void whatMayReadAnythingIsWithheldByAnyNewHiding() {
    use("postgres");
    db.run(
        """
        create function peek() returns text stable language sql as 'select ssn from person';
        alter table person add tail text generated always as (right(ssn, 4)) stored""");
    capture("called", "db", "select peek()");
    capture("whole", "db", "select p.to_json from person p");
    capture("computed", "db", "select tail from person");
    capture("sampled", "db", "select attname from pg_stats limit 1");
    sluice.setUp("entity_expose", "connection", "db", "tables", "person");
    sluice.setUp(
        "data_capture",
        "table",
        "entities",
        "tool",
        "entity_query",
        "arguments",
        args("dataclass", "person"));
    sluice.asAgent(
        "data_capture",
        "table",
        "own",
        "tool",
        "db_query_readonly",
        "arguments",
        args("connection", "db", "sql", "select ssn from person"));
    sluice.setUp("db_hide", "connection", "db", "columns", "person.ssn");
    assertThat(sluice.asAgent("data_list").findValuesAsText("name")).containsExactly("own");
    assertThat(code(query("local", "select * from own"))).isEqualTo("POLICY_DENIED");
    assertThat(code(sluice.asAgent("data_drop", "table", "own"))).isEqualTo("done");
  }

  @Test
  void anAgentFindsOnlyTheOperatorsChartsThatItCouldDraw() {
    use("sqlite");
    String filtered = "select name, id from person where ssn = '" + SECRET + "'";
    capture("copy", "db", "select * from person");
    sluice.setUp("chart_create", "name", "before", "connection", "db", "sql", filtered);
    sluice.setUp(
        "chart_create",
        "name",
        "copied",
        "connection",
        "local",
        "sql",
        filtered.replace("person", "copy"));
    sluice.setUp(
        "chart_create",
        "name",
        "plain",
        "connection",
        "db",
        "sql",
        "select name, count(*) from person group by 1");
    assertThat(sluice.asAgent("chart_list").findValuesAsText("name")).hasSize(3);
    assertThat(sluice.asAgent("chart_list").findValues("sql")).isEmpty();
    assertThat(sluice.setUp("chart_list").findValues("sql")).hasSize(3);

    sluice.setUp("db_hide", "connection", "db", "columns", "person.ssn");
    sluice.setUp("chart_create", "name", "after", "connection", "db", "sql", filtered);
    assertThat(sluice.asAgent("chart_list").findValuesAsText("name")).containsExactly("plain");
    assertThat(code(sluice.asAgent("chart_render", "name", "before"))).isEqualTo("NOT_FOUND");
    assertThat(sluice.setUp("chart_list").findValuesAsText("name")).hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sqlite", "postgres", "mariadb", "h2"})
  void aRenameShowsNothing(String engine) {
    use(engine);
    db.run("drop view tagged; drop view safe");
    sluice.setUp("db_hide", "connection", "db", "columns", "person.ssn", "tables", "vault");
    db.run("alter table person add city varchar(9)");
    assertThat(code(query("db", "select city from person"))).isEqualTo("done");

    db.run("alter table person rename to people; alter table vault rename to safebox");
    assertRefused("select ssn from people", "select code from safebox");
    db.run("alter table people rename to person; alter table person rename column ssn to tax_id");
    assertRefused("select tax_id from person", "select * from person");
    db.run("alter table person add ssn varchar(9)");
    assertRefused("select tax_id from person");
    assertThat(sluice.asAgent("db_schema", "connection", "db").toString())
        .doesNotContainIgnoringCase("tax_id");
    assertThat(query("db", "select name from person").toString()).contains("ada");

    sluice.setUp("db_hide", "connection", "db", "columns", "person.tax_id", "show", "person.ssn");
    assertThat(code(query("db", "select city, ssn from person"))).isEqualTo("done");
    assertRefused("select tax_id from person");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sqlite", "postgres", "mariadb", "h2"})
  void aTokensSqlIsHeldToItsGrants(String engine) {
    use(engine);
    sluice.setUp(
        "entity_expose",
        "connection",
        "db",
        "tables",
        "person,vault,safe",
        "hiddenColumns",
        "person.ssn",
        "allowWrite",
        true);
    String text =
        sluice
            .setUp(
                "token_create",
                "name",
                "t",
                "read",
                "person,safe",
                "write",
                "person",
                "tools",
                "db_*,entity_*")
            .path("token")
            .asText();
    Caller token = sluice.gateway.authenticator().authenticate(text, "test").caller();
    BiFunction<String, ObjectNode, ObjectNode> call =
        (tool, arguments) ->
            sluice.gateway.call(token, Request.of(tool, arguments.put("connection", "db"))).json();
    db.run("create table added(code varchar(9))");

    for (String sql :
        List.of(
            "select ssn from person",
            "select * from person",
            "select code from vault",
            "select tag from tagged",
            "select * from added")) {
      assertThat(code(call.apply("db_query_readonly", args("sql", sql))))
          .as(sql)
          .isEqualTo("POLICY_DENIED");
    }
    if (engine.equals("mariadb")) {
      String other =
          MariadbServer.shared()
              .newDatabase()
              .run("create table far(id int)")
              .value("select database()");
      assertThat(
              code(
                  call.apply("db_query_readonly", args("sql", "select id from " + other + ".far"))))
          .isEqualTo("POLICY_DENIED");
    }
    for (String sql :
        List.of(
            "delete from person where id = 1",
            "update vault set code = 'x' where code = 'y'",
            "update safe set name = 'x' where id = 1",
            "update person set ssn = 'x' where id = 1",
            "create table more(id int)",
            "select name into more from person",
            "drop table person")) {
      assertThat(code(call.apply("db_execute", args("sql", sql))))
          .as(sql)
          .isEqualTo("POLICY_DENIED");
    }
    assertThat(
            code(
                call.apply(
                    "db_execute", args("sql", "insert into person(id, name) values (2, 'bob')"))))
        .isEqualTo("done");
    assertThat(call.apply("db_schema", args()).toString().toLowerCase(Locale.ROOT))
        .contains("person")
        .doesNotContain("ssn", "vault");
    assertThat(
            code(
                call.apply(
                    "entity_update",
                    args("dataclass", "person", "key", 1, "values", args("name", "eve")))))
        .isEqualTo("done");
    for (String sql : List.of("select name from person", "select * from safe")) {
      assertThat(call.apply("db_query_readonly", args("sql", sql)).toString()).contains("eve");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"sqlite", "postgres", "mariadb", "h2"})
  void aMarkHoldsInCapturesChartsAndEntities(String engine) {
    use(engine);
    sluice.setUp("workspace_set_policy", "personalData", "pseudonyms");
    capture("earlier", "db", "select * from person");
    sluice.setUp("db_mark_personal", "connection", "db", "columns", "person.ssn");
    capture("later", "db", "select tag from tagged");
    capture("plain", "db", "select name from person");
    sluice.setUp(
        "chart_create",
        "name",
        "filtered",
        "connection",
        "db",
        "sql",
        "select name, id from person where ssn = '" + SECRET + "'");
    sluice.setUp("entity_expose", "connection", "db", "tables", "person", "allowWrite", true);
    sluice.asAgent(
        "data_capture",
        "table",
        "own",
        "tool",
        "db_query_readonly",
        "arguments",
        args("connection", "db", "sql", "select ssn from person"));

    assertThat(sluice.asAgent("data_list").findValuesAsText("name"))
        .containsExactly("own", "plain");
    assertThat(code(query("local", "select * from later"))).isEqualTo("POLICY_DENIED");
    assertThat(sluice.asAgent("chart_list").findValuesAsText("name")).isEmpty();
    String pseudonym = query("db", "select ssn from person").at("/rows/0/0").asText();
    assertThat(
            List.of(
                query("local", "select * from own"),
                sluice.asAgent("entity_get", "dataclass", "person", "key", 1),
                sluice.asAgent(
                    "entity_query",
                    "dataclass",
                    "person",
                    "filter",
                    "ssn === :1",
                    "params",
                    List.of(pseudonym)),
                sluice
                    .asConfirmingAgent(
                        "entity_create",
                        "dataclass",
                        "person",
                        "values",
                        args("id", 2, "ssn", pseudonym))
                    .set("read", sluice.asAgent("entity_get", "dataclass", "person", "key", 2))))
        .allSatisfy(
            reply ->
                assertThat(reply.toString()).contains(pseudonym).doesNotContain(SECRET, "error"));
    assertThat(code(sluice.asAgent("entity_query", "dataclass", "person", "filter", "ssn > 'm'")))
        .isEqualTo("POLICY_DENIED");
  }

  private void assertRefused(String... queries) {
    for (String sql : queries) {
      assertThat(code(query("db", sql))).as(sql).isEqualTo("POLICY_DENIED");
    }
  }
}
