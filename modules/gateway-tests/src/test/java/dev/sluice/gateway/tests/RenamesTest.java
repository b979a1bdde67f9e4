package dev.sluice.gateway.tests;

import static dev.sluice.testkit.Cases.args;
import static dev.sluice.testkit.Harness.code;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.testkit.PostgresServer;
import dev.sluice.testkit.TestDatabase;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hiding and marks follow a table through migrations, and spread to no other. */
class RenamesTest extends HidingCase {
  private static final String USERS =
      "(id int, name varchar(9), email varchar(9), created_at int, updated_at int)";
  private static final String PRODUCTS =
      "(id int, name varchar(9), price int, created_at int, updated_at int)";

  /** A reader may only read, and one without ids may not ask which server it is on. */
  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @ValueSource(
      strings = {
        "sqlite",
        "h2",
        "postgres",
        "postgres reader",
        "postgres reader without ids",
        "mariadb",
        "mariadb reader"
      })
  @interface OnEachTarget {}

  private void use(String target) {
    db = TestDatabase.of(target.split(" ", 2)[0], folder.resolve("db"));
    createUsers("users");
    createProducts("products");
    String url = db.url();
    if (target.contains("reader")) {
      String login = "reader_" + url.substring(url.lastIndexOf('/') + 1);
      db.run(
          (target.startsWith("postgres")
                  ? "create user LOGIN password 'few-Rights-1'; grant pg_read_all_data to LOGIN"
                  : "create user LOGIN identified by 'few-Rights-1'; grant select, show view on * to LOGIN")
              .replace("LOGIN", login));
      url = url.replaceFirst("//[^@]*@", "//" + login + ":few-Rights-1@");
    }
    if (target.endsWith("without ids")) {
      db.run("revoke execute on function pg_control_system from public");
    }
    sluice.setUp("db_create_connection", "name", "db", "url", url);
    sluice.setUp("workspace_set_policy", "personalData", "pseudonyms");
  }

  @OnEachTarget
  void whatTheOperatorKeepsAfterARenameIsWithheld(String target) {
    use(target);
    mark("users.name");
    db.run("alter table users rename to accounts");
    createProducts("offers");
    capture("snap", "db", "select * from accounts");
    capture("plain", "db", "select id, email from accounts");
    capture("other", "db", "select * from offers");
    sluice.setUp(
        "feed_add",
        "name",
        "fed",
        "tool",
        "db_query_readonly",
        "arguments",
        args("connection", "db", "sql", "select name from accounts"));
    chart("direct", "db", "select name, id from accounts");
    chart("copied", "local", "select name, id from snap");
    chart("plain", "db", "select email, id from accounts");
    db.run("alter table accounts rename column name to label");
    db.run("alter table accounts add name varchar(9)");
    capture("relabelled", "db", "select label from accounts");

    assertThat(sluice.asAgent("data_list").findValuesAsText("name"))
        .containsExactly("other", "plain");
    assertThat(code(query("local", "select * from snap"))).isEqualTo("POLICY_DENIED");
    assertThat(sluice.asAgent("feed_list").path("feeds")).isEmpty();
    assertThat(sluice.asAgent("chart_list").findValuesAsText("name")).containsExactly("plain");

    sluice.setUp("db_mark_personal", "connection", "db", "show", "users.name");
    assertThat(query("local", "select * from snap").toString()).contains(SECRET);
  }

  @OnEachTarget
  void whatWasKeptBeforeARenameIsWithheldByHidingTheNewName(String target) {
    use(target);
    capture("snap", "db", "select * from users");
    capture("plain", "db", "select id, email from users");
    capture("other", "db", "select * from products");
    db.run("alter table users rename to accounts; alter table accounts add city int");
    sluice.setUp("db_hide", "connection", "db", "columns", "accounts.name");
    assertThat(sluice.asAgent("data_list").findValuesAsText("name"))
        .containsExactly("other", "plain");

    db.run("alter table accounts rename to members");
    chart("direct", "db", "select name, id from members");
    assertThat(sluice.asAgent("chart_list").findValuesAsText("name")).isEmpty();
    sluice.asOperator(
        "data_capture",
        "table",
        "later",
        "tool",
        "db_query_readonly",
        "arguments",
        args("connection", "db", "sql", "select * from members"));
    assertThat(query("local", "select * from later").toString()).doesNotContain(SECRET);
  }

  @OnEachTarget
  void aViewUnderTheOldNameUncoversNothing(String target) {
    use(target);
    mark("users.name");
    db.run("alter table users rename to accounts; create view users as select * from accounts");
    assertMarked("accounts", "users");
    db.run(
        """
        drop view users; alter table accounts rename column name to label;
        create view users as select id, label as name, email, created_at, updated_at from accounts""");
    assertMarked("accounts", "users");
    // On MariaDB, a view's name would count in the other tests' databases too.
    db.run("drop view users");
  }

  @OnEachTarget
  void aNewTableUnderTheOldNameUncoversNothing(String target) {
    use(target);
    mark("users.name");
    sluice.setUp("db_hide", "connection", "db", "tables", "products");
    assertMarked("users");
    db.run("alter table users rename to users_old; alter table products rename to products_old");
    createUsers("users");
    createProducts("products");
    assertMarked("users_old", "users");
    assertThat(code(query("db", "select id from products_old"))).isEqualTo("POLICY_DENIED");
    db.run("alter table users_old add archived_at int");
    assertMarked("users_old");
    mark("users.name");
    assertMarked("users_old", "users");
    sluice.setUp("db_mark_personal", "connection", "db", "show", "users_old.name");
    assertPlain("users_old");
  }

  @OnEachTarget
  void otherTablesStayPlain(String target) {
    use(target);
    createUsers("twin");
    mark("users.name");
    createProducts("offers");
    assertPlain("products", "offers", "twin");
    db.run("alter table users rename to accounts");
    assertMarked("accounts");
    assertPlain("products", "offers", "twin");
    db.run("alter table accounts rename column name to label");
    assertMarked("accounts");
    assertPlain("products", "twin");
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "postgres reader"})
  void idsFollowATableThatNoLayoutWouldTell(String target) {
    use(target);
    createUsers("twin");
    capture("snap", "db", "select * from users");
    mark("users.name");
    db.run(
        """
        drop table twin; alter table users rename to twin; alter table twin rename name to label;
        alter table twin drop email, drop created_at, drop updated_at, add city text""");
    createUsers("users");
    createUsers("fresh");
    assertMarked("twin", "users");
    assertPlain("fresh");
    assertThat(code(query("db", "select upper(city) from twin"))).isEqualTo("done");

    sluice.setUp(
        "db_mark_personal", "connection", "db", "columns", "twin.label", "show", "users.name");
    assertThat(code(query("local", "select * from snap"))).isEqualTo("POLICY_DENIED");
  }

  @Test
  void anIdMeansNothingOnAnotherServer() {
    var first = new PostgresServer();
    var second = new PostgresServer();
    try {
      db = first.newDatabase();
      createUsers("users");
      createProducts("products");
      String oid = db.value("select 'users'::regclass::oid");
      sluice.setUp("db_create_connection", "name", "db", "url", db.url());
      sluice.setUp("workspace_set_policy", "personalData", "pseudonyms");
      mark("users.name");

      db = second.newDatabase();
      createProducts("products");
      createUsers("users");
      assertThat(db.value("select 'products'::regclass::oid")).isEqualTo(oid);
      sluice.setUp("db_update_connection", "name", "db", "url", db.url());
      assertMarked("users");
      assertPlain("products");
      db.run("alter table users rename to accounts");
      assertMarked("accounts");
    } finally {
      first.stop();
      second.stop();
    }
  }

  private void createUsers(String name) {
    db.run("create table " + name + USERS);
    db.run("insert into " + name + " values (1, '" + SECRET + "', 'none', 1, 1)");
  }

  private void createProducts(String name) {
    db.run("create table " + name + PRODUCTS);
    db.run("insert into " + name + " values (1, 'lamp', 5, 1, 1)");
  }

  private void mark(String column) {
    sluice.setUp("db_mark_personal", "connection", "db", "columns", column);
  }

  private void chart(String name, String connection, String sql) {
    sluice.setUp("chart_create", "name", name, "connection", connection, "sql", sql);
  }

  private void assertMarked(String... tables) {
    for (String table : tables) {
      assertThat(query("db", "select * from " + table).toString())
          .as(table)
          .contains("[personal:")
          .doesNotContain(SECRET);
    }
  }

  private void assertPlain(String... tables) {
    for (String table : tables) {
      ObjectNode reply = query("db", "select * from " + table);
      assertThat(code(reply)).as(table).isEqualTo("done");
      assertThat(reply.toString()).as(table).doesNotContain("[personal:");
    }
  }
}
