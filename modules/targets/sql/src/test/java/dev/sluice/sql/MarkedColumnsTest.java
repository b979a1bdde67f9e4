package dev.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.testkit.Cases;
import dev.sluice.testkit.Harness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MarkedColumnsTest extends MarkedTest {
  private static final String ORDINARY =
      """
      select * from person order by id
      select p.* from person p where p.id in (1, 2) order by p.id desc limit 5 offset 1
      select id, name as who, note from person where note like 't%' order by 1
      select name who from person
      select distinct name from person
      select name, count(*) as n from person group by name having count(*) > 0 order by n desc, name
      select count(name), count(distinct name), count(*) * 2 from person
      select id from person where name is null or (name is not null and not name = 'x')
      select id from person where id between 1 and 2 and name in ('a', 'b')
      select sum(case when name is null then 1 else 0 end) from person
      select p.name, c.note from person p join contact c on c.name = p.name
      select * from person p left join product d on d.id = p.id and d.name <> 'x'
      select * from person join contact using (name)
      select p.name, b.name as boss_name from person p left outer join person b on b.id = p.boss
      select p.id from person p, product d where d.name = p.name
      select upper(d.name), d.pay from product d join person p on p.id = d.id join staff s on s.id = p.id
      select upper(name), pay from product where name like 'l%'
      select id from person where id in (select id from product where name like 'l%')
      select id from staff where exists (select 1 from product where pay = 'cash')
      select id from person p where exists (select * from contact c where c.name = p.name)
      select id from person where name in (select name from contact)
      select id, (select name from person p where p.id = d.id) as owner from product d
      select x.who from (select name as who, id from person) x where x.id = 1
      select * from (select * from person) x
      with few as (select id, name from person where id < 3) select name, count(*) from few group by name
      with a(k, who) as (select id, name from person), b as (select * from a) select who from b order by k
      with recursive chain(id, name) as (select id, name from person where id = 1 union all select p.id, p.name from person p join chain c on p.boss = c.id) select * from chain
      select name from person union select name from contact order by name
      (select name from person) union all (select name from contact)
      select id from person except select id from product
      select name, row_number() over (partition by name order by id) as n from person
      select who, upper(name) from passing
      select * from deeper
      select s.id, s.note from staff s order by s.id""";

  private static final String REFUSED =
      """
      select upper(name) from person
      select min(name) from person
      select id from person where name like 'Z%'
      select id from person where name > 'M'
      select id from person where 'M' between 'A' and name = true
      select id from person where name = 12
      select cast(name as integer) from person
      select p from person p
      select name from person union select 'M'
      select g from person p join (select 'a' as g) d on d.g = p.name
      select upper(who) from passing
      select upper(label) from deeper
      select * from computing
      select upper(b) from person p(a, b, c, d)
      select name as x from person where x like 'Z%'
      select name as x, (select upper(x)) from person
      select distinctrow name from person
      select binary name from person
      select upper(column1) from (select name as "true" from person) d
      select "name:1" || '' from (select * from product, person) d
      select (select x from product, (select upper(name) as x) d) from person
      with c as (select upper(name) as x) select (select x from c) from person
      with a as (select upper(name) as x from b), b as (select name from person) select * from a
      select upper(name) from product offset, person
      select mode() within group (order by name) from person
      select name from person where 1 procedure analyse()
      select name into copied from person
      select pay from staff
      select (select pay from person) from staff
      select * from pg_stats
      select * from mysql.column_stats
      explain select * from person""";

  /** H2 opens its file anew for each call, so it gets every fourth line unless -Dall is set. */
  private static Stream<String> linesFor(Engine engine, String text) {
    List<String> lines = text.lines().toList();
    int step = engine == Engine.H2 && System.getProperty("all") == null ? 4 : 1;
    return IntStream.iterate(0, i -> i < lines.size(), i -> i + step).mapToObj(lines::get);
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB", "SQLITE", "H2"})
  void ordinaryQueriesPassAndOthersAreRefused(Engine engine) {
    mark(engine);
    assertSoftly(
        softly -> {
          for (String sql :
              linesFor(engine, ORDINARY)
                  .filter(line -> engine != Engine.SQLITE || !line.startsWith("("))
                  .toList()) {
            ObjectNode reply = query(sql);
            softly.assertThat(Harness.code(reply)).as("%s: %s", sql, reply).isEqualTo("done");
            assertNoValue(sql, reply);
          }
          for (String sql : linesFor(engine, REFUSED).toList()) {
            ObjectNode reply = query(sql);
            boolean foreign =
                sql.matches(".*(pg_stats|column_stats)")
                    && Harness.code(reply).equals("QUERY_ERROR");
            softly
                .assertThat(foreign ? "POLICY_DENIED" : Harness.code(reply))
                .as("%s: %s", sql, reply)
                .isEqualTo("POLICY_DENIED");
          }
        });
    String first = pseudonymOfFirst();
    assertThat(rows("select * from person p join product d on d.id = p.id where p.name = ?", first))
        .isEqualTo("[[1,\"" + first + "\",\"one\",null,1,\"lamp\",\"cash\",\"one\"]]");
    assertThat(rows("select name from person where id = 3")).isEqualTo("[[null]]");
    assertThat(rows("select id from deeper where label in (?)", first)).isEqualTo("[[1]]");
    failed("BAD_PARAMS", query("select name from product where name = ?", first));
    assertThat(
            sluice
                .setUp(
                    "db_query_readonly",
                    "connection",
                    "db",
                    "sql",
                    "select upper(name) from person")
                .toString())
        .contains("ZQXA");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB", "SQLITE", "H2"})
  void changesShowNoValueAndCopyNone(Engine engine) throws IOException {
    mark(engine);
    String first = pseudonymOfFirst();
    for (String sql :
        List.of(
            "update person set note = name where id = 1",
            "update product set note = (select name from person where id = 1) where id = 1",
            "insert into product(id, name) select id + 10, name from person",
            "create table copied as select name from person",
            "create view copied as select name from person",
            "create table child(name varchar(40) references contact(name) on update cascade)",
            "alter table person rename column name to label",
            "alter table person alter column note type text using name",
            "alter table person drop column name",
            "analyze select * from person",
            "delete from person where id = 2 returning upper(name)",
            "alter table product drop column name; update person set note = (select name from product) where id = 1")) {
      failed("POLICY_DENIED", execute(sql));
    }
    failed(
        "POLICY_DENIED",
        execute(
            "update person set note = 'x' where id = 1",
            "checks",
            List.of("select upper(name) from person")));
    failed(
        "BAD_PARAMS",
        execute("update product set note = ? where id = 1", "params", List.of(first)));
    failed("POLICY_DENIED", call("db_export", "table", "person", "format", "sql"));
    failed(
        "POLICY_DENIED",
        call(
            "db_explain", "sql", "select id from person where name = ?", "params", List.of(first)));

    ObjectNode deletion = preview("delete from person where id = 2");
    ObjectNode deleted =
        done(
            execute(
                "delete from person where id = 2" + (engine == Engine.H2 ? "" : " returning *"),
                "checks",
                List.of("select * from person")));
    ObjectNode undoing =
        done(
            sluice.asAgent(
                "tool_preview",
                "tool",
                "db_undo",
                "arguments",
                Cases.args("undo", deleted.path("undo"))));
    String exported =
        Files.readString(Path.of(done(call("db_export", "table", "person")).path("path").asText()));
    assertThat(List.of(deletion.toString(), deleted.toString(), undoing.toString(), exported))
        .allMatch(text -> text.contains("[personal:"));
    assertNoValue(
        "changes",
        List.of(
            deletion,
            deleted,
            undoing,
            exported,
            done(sluice.asConfirmingAgent("db_undo", "undo", deleted.path("undo"))),
            preview("update person set name = 'new' where id = 1"),
            done(execute("insert into contact(id, name) select 7, name from person where id = 2")),
            done(execute("insert into person(id, name) values (4, ?)", "params", List.of(first))),
            done(
                execute(
                    "update person set note = 'seen' where name = ?", "params", List.of(first))),
            failed(
                "QUERY_ERROR",
                execute("insert into contact(id, name) select 8, name from person where id = 1")),
            failed("QUERY_ERROR", execute("update person set id = 500 where id = 1")),
            done(
                call(
                    "db_explain",
                    "sql",
                    "select * from person where name = ?",
                    "params",
                    List.of("x"))),
            done(call("db_schema"))));
    assertThat(database.value("select name from person where id = 4")).isEqualTo("Zqxa Jvkw");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB", "SQLITE", "H2"})
  void whatIsUnrelatedIsNotRefused(Engine engine) {
    mark(engine);
    for (String sql :
        List.of(
            "alter table product add extra int",
            "create index by_name on product(name)",
            "create index by_note on person(note)",
            "create table child(id int, name varchar(9), person_id int references person(id))",
            "alter table person add extra int",
            "alter table person alter column note set default 'none'",
            "alter table person drop column extra",
            "create view cheap as select name, pay from product",
            "drop table child")) {
      if (engine != Engine.SQLITE || !sql.contains("set default")) {
        done(execute(sql));
      }
    }
    List<String> activity =
        switch (engine) {
          case POSTGRES ->
              List.of(
                  "show work_mem",
                  "select * from pg_stat_activity",
                  "select a.pid, a.query from pg_stat_activity a where state = 'active'",
                  "select count(*) from pg_locks",
                  "select name from public.person");
          case H2 ->
              List.of(
                  "show tables",
                  "select * from information_schema.sessions",
                  "select name from public.person");
          case SQLITE -> List.of("select name from main.person");
          default ->
              List.of(
                  "show tables",
                  "show full processlist",
                  "show variables like 'port'",
                  "select * from information_schema.processlist");
        };
    activity.forEach(sql -> assertThat(done(query(sql)).toString()).doesNotContain(sql));
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void grantsAndNewRoutinesPassUnlessTheyCouldReachAValue(Engine engine) {
    mark(engine);
    boolean postgres = engine == Engine.POSTGRES;
    String function =
        postgres
            ? "create or replace function %s(t text) returns text stable language sql as $$ select %s $$"
            : "create or replace function %s(t text) returns text deterministic return (select %s)";
    String reader = database.value(postgres ? "select current_user" : "select current_user()");
    String grantee = postgres ? reader : "'" + reader.replace("@", "'@'") + "'";
    done(execute("grant select on product to " + grantee));
    done(execute("revoke select on product from " + grantee));
    done(execute(function.formatted("shout", "upper(t)")));
    for (String sql :
        List.of(
            "grant select on person to " + grantee,
            "grant select on deeper to " + grantee,
            "grant select on "
                + (postgres ? "all tables in schema public" : "*")
                + " to "
                + grantee,
            "grant other to " + grantee,
            function.formatted("shout", "t"),
            function.formatted(postgres ? "md5" : "SHOUT", "t"),
            function.formatted("peek", "max(name) from person"),
            function.formatted("quiet", "t")
                + "; alter table product add extra text default (quiet('a'))",
            "alter table product add extra text default (shout('a'))",
            "create function raw(text) returns text stable language internal as 'upper'",
            "create type span as range (subtype = text, subtype_diff = shout)")) {
      assertThat(Harness.code(execute(sql))).as(sql).isEqualTo("POLICY_DENIED");
    }
    failed("POLICY_DENIED", query("select shout('a')"));
  }

  @Test
  void aNameThatBecomesAFunctionOrAStoredViewIsNoticedAtOnce() {
    mark(Engine.POSTGRES);
    database.run("create table copied(word text)");
    List<String> queries =
        List.of("select upper(id) from (select 1 as id) d", "select * from copied");
    queries.forEach(this::query);
    database.run(
        """
        create function upper(int) returns text stable language sql as 'select max(name) from person';
        drop table copied;
        create materialized view copied as select upper(1) as word""");
    failed("POLICY_DENIED", query(queries.getFirst()));
    failed("POLICY_DENIED", query(queries.getLast()));
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB", "SQLITE"})
  void aTriggerThatMayCopyAValueIsNamed(Engine engine) {
    mark(engine);
    String copy = "insert into history values (old.name)";
    database.run("create table history(was varchar(40))");
    database.run(
        switch (engine) {
          case POSTGRES ->
              "create function keep() returns trigger language plpgsql as 'begin "
                  + copy
                  + "; return new; end';"
                  + "create trigger audit after update on person for each row execute function keep()";
          case SQLITE -> "create trigger audit after update on person begin " + copy + "; end";
          default -> "create trigger audit after update on person for each row " + copy;
        });
    String named = "[{\"table\":\"person\",\"trigger\":\"audit\",\"writes\":[\"history\"]}]";
    assertThat(sluice.setUp("db_find_personal", "connection", "db").path("triggers"))
        .hasToString(named);
    assertThat(
            sluice
                .setUp("db_mark_personal", "connection", "db", "columns", "person.note")
                .path("triggers"))
        .hasToString(named);
    assertThat(
            sluice
                .setUp("db_mark_personal", "connection", "db", "columns", "contact.note")
                .has("triggers"))
        .isFalse();
  }

  @Test
  void aDatabaseWithNothingPersonalHasNoTriggerToName() {
    database =
        Engine.SQLITE
            .createEmpty(folder)
            .run(
                "create table stock(n int); create trigger t after update on stock begin select 1; end");
    sluice.setUp("db_create_connection", "name", "db", "url", database.url());
    assertThat(sluice.setUp("db_find_personal", "connection", "db").has("triggers")).isFalse();
  }

  @Test
  void aMarkedAddressGoesToNoOpenColumnOfAnyConnection() {
    mark(Engine.POSTGRES);
    database.run(
        "update person set name = 'zqx@example.com' where id = 1; update product set note = 'zqx@example.com', name = 'ann@example.com' where id = 1");
    String marked = done(query("select name from person where id = 1")).at("/rows/0/0").asText();
    JsonNode open = done(query("select note, name from product where id = 1")).at("/rows/0");
    assertThat(marked).startsWith("[email:").isEqualTo(open.get(0).asText());

    assertThat(rows("select id from product where note = ?", marked)).isEqualTo("[[1]]");
    done(execute("update person set name = ? where id = 2", "params", List.of(marked)));
    done(execute("update product set note = ? where id = 2", "params", List.of(open.get(1))));
    failed(
        "BAD_PARAMS",
        execute("update product set note = ? where id = 2", "params", List.of(marked)));
    failed("BAD_PARAMS", query("select c from (select 'z'::\"char\" as c) d where c = ?", marked));

    sluice.setUp(
        "db_create_connection",
        "name",
        "scratch",
        "url",
        Engine.SQLITE.createEmpty(folder).run("create table t(v text)").url());
    failed(
        "BAD_PARAMS",
        sluice.asConfirmingAgent(
            "db_execute",
            "connection",
            "scratch",
            "sql",
            "insert into t values (?)",
            "params",
            List.of(marked)));
  }

  @Test
  void marksHoldOnASecondConnectionAndInAComparison() {
    mark(Engine.POSTGRES);
    sluice.setUp("db_create_connection", "name", "twin", "url", database.url());
    assertThat(
            done(sluice.asAgent(
                    "db_query_readonly",
                    "connection",
                    "twin",
                    "sql",
                    "select name from person order by id"))
                .at("/rows/0/0")
                .asText())
        .isEqualTo(pseudonymOfFirst());

    var copy =
        Engine.SQLITE
            .createEmpty(folder)
            .run(
                "create table person(id int primary key, name text, note text); insert into person values (1, 'Zqxe Jvkw', 'uno')");
    sluice.setUp("db_create_connection", "name", "copy", "url", copy.url());
    ObjectNode compared = done(call("db_diff", "other", "copy", "tables", "person", "data", true));
    assertThat(compared.toString()).contains("uno");
    assertNoValue("db_diff", compared);
  }

  @Test
  void aPreviewShowsNoValueInTheFormThatTheServerTakes() {
    mark(Engine.POSTGRES);
    database.run(
        "create table alias(id int primary key, names text[]); insert into alias values (1, '{Zqxa,Jvkw}'), (2, null)");
    sluice.setUp("db_mark_personal", "connection", "db", "columns", "alias.names");
    String names = done(query("select names from alias where id = 1")).at("/rows/0/0").asText();
    ObjectNode shown =
        done(
            sluice.asAgent(
                "tool_preview",
                "tool",
                "db_execute",
                "arguments",
                Cases.args(
                    "connection",
                    "db",
                    "sql",
                    "update alias set names = ? where id = 2",
                    "params",
                    List.of(names))));
    assertThat(shown.findValue("after").toString()).contains("[personal:");
    assertNoValue("preview", shown);
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB", "MYSQL", "SQLITE", "H2"})
  void aChangeOfTheSchemaCountsAtOnce(Engine engine) {
    mark(engine);
    database.run("create view later as select note as word from person");
    done(query("select upper(word) from later"));
    done(query("select upper(word) from later"));
    database.run("drop view later; create view later as select name as word from person");
    failed("POLICY_DENIED", query("select upper(word) from later"));
    done(query("select * from contact"));
    done(query("select * from contact"));
    database.run("alter table contact rename column name to label");
    assertNoValue("renamed", done(query("select * from contact")));
    database.run("alter table contact rename to former");
    assertNoValue("renamed twice", done(query("select * from former")));
  }

  @Test
  void aTableThatMovesToAnotherDatabaseUnderANewNameIsNotShown() {
    mark(Engine.MARIADB);
    String other = database.value("select database()") + "_old";
    database.run("create database %s; rename table contact to %s.former".formatted(other, other));
    failed("POLICY_DENIED", query("select * from " + other + ".former"));
    database.run("drop database " + other);
  }

  @Test
  void itSuggestsColumnsAndMarksBothEndsOfAKey() {
    use(Engine.SQLITE);
    database.run(
        """
        create table customers(id int primary key, name text unique, login text, "BillingAddress" text, email_verified boolean);
        create table visits(id int primary key, guest text references customers(name), name text);
        insert into customers values (1, 'Ada', 'ada@gmail.com', '1 Main St', true)""");
    ObjectNode found = sluice.setUp("db_find_personal", "connection", "db");
    assertThat(found.findValuesAsText("column"))
        .containsExactly("customers.name", "customers.login", "customers.BillingAddress");
    assertThat(found.toString()).doesNotContain("ada@");

    ObjectNode marked =
        sluice.setUp("db_mark_personal", "connection", "db", "columns", "customers.name");
    assertThat(marked.path("marked").toString()).isEqualTo("[\"customers.name\",\"visits.guest\"]");
    assertThat(marked.path("warning").asText()).contains("personalData");
    assertThat(rows("select name from customers")).contains("Ada");
    sluice.setUp("workspace_set_policy", "personalData", "pseudonyms");
    assertThat(rows("select name from customers")).doesNotContain("Ada");
    assertThat(Harness.code(call("db_mark_personal", "show", "customers.name")))
        .isNotEqualTo("done");

    database.run("alter table customers rename column name to label");
    assertThat(rows("select * from customers")).doesNotContain("Ada");
    sluice.setUp("db_mark_personal", "connection", "db", "show", "customers.name");
    assertThat(rows("select label from customers")).contains("Ada");
  }
}
