package dev.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.testkit.Programs;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A change that names its row, and needs no consent, is judged inside its own transaction. */
class ChangeByKeyTest extends ChangeTest {
  private static final String UPDATE = "update t set v = 'x' where id = 1";

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "PGBOUNCER"})
  void itsRowIsReadOnceAndWhatOthersAddedAMomentAgoIsSeen(Engine engine) {
    use(engine, T + "create table stock(n int); insert into stock values (9)");
    JsonNode first = done(unconfirmed("update t set v = ? where id = ?", "it's; ?", 2));
    assertThat(changed(first)).isEqualTo(Map.of("t", 1L));
    assertThat(done(undo(first)).path("exact").asBoolean()).isTrue();
    done(unconfirmed("delete from t where id = 3"));

    database.run(K.replace(",(3,2)", ""));
    Map<String, List<String>> before = dump();
    JsonNode cascading = done(unconfirmed("delete from t where id = 1"));
    assertThat(changed(cascading)).isEqualTo(Map.of("t", 1L, "k", 2L));
    done(undo(cascading));

    database.run(
        """
        create function take() returns trigger language plpgsql as $$ begin update stock set n = n - 1; return new; end $$;
        create trigger taken after update on t for each row execute function take()""");
    ObjectNode risky = failed("CONFIRMATION_REQUIRED", unconfirmed(UPDATE));
    assertThat(risky.at("/preview/triggers")).hasToString("[\"taken on t\"]");
    assertThat(dump()).isEqualTo(before);
    assertThat(database.value("select v from t where id = 1 for update nowait")).isEqualTo("a");
  }

  @Test
  void aDeferredTriggerThatAppearsWhileItWaitsIsWatched() throws SQLException {
    use(Engine.POSTGRES, T + "create table stock(n int); insert into stock values (9)");
    Map<String, List<String>> before = dump();
    try (Connection other = database.connect()) {
      other.setAutoCommit(false);
      other
          .createStatement()
          .execute(
              """
              create function take() returns trigger language plpgsql as $$ begin update stock set n = n - 1; return new; end $$;
              create constraint trigger taken after update on t initially deferred for each row execute function take()""");
      var write = CompletableFuture.supplyAsync(() -> unconfirmed(UPDATE));
      Programs.await(
          () -> "the write to wait",
          () ->
              !database
                  .value(
                      "select count(*) from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'")
                  .equals("0"));
      other.commit();
      failed("CONFLICT", write.join());
    }
    assertThat(dump()).isEqualTo(before);
  }

  @Test
  void aDeferredConstraintFailsTheWrite() {
    use(
        Engine.POSTGRES,
        T + "create table child(id int primary key, t int references t initially deferred)");
    assertThat(failed("QUERY_ERROR", unconfirmed("insert into child values (1, 99)")).toString())
        .contains("23503");
    assertThat(database.value("select count(*) from child")).isEqualTo("0");
  }

  @Test
  void codeThatWritesIsNotRunByTheReadThatJudgesIt() {
    use(
        Engine.POSTGRES,
        T
            + """
            create table stock(n int); insert into stock values (9);
            create function take() returns int language sql as 'delete from stock; select 7';
            create function pure() returns int language sql stable as 'select take()';
            create table guarded(id int primary key, v text); insert into guarded values (1, 'a');
            alter table guarded enable row level security;
            create policy reading on guarded for select using (take() = 7);
            create policy writing on guarded for update using (true)""");
    Map<String, List<String>> before = dump();
    failed("CONFIRMATION_REQUIRED", unconfirmed("update t set id = pure() where id = 1"));
    failed("CONFLICT", unconfirmed("insert into t values (pure(), 'x') on conflict do nothing"));
    grantOnly(Engine.POSTGRES, "guarded", "stock");
    failed("CONFIRMATION_REQUIRED", unconfirmed("update guarded set v = 'x' where id = 1"));
    assertThat(dump()).isEqualTo(before);
  }

  @Test
  void aFunctionThatIsOnlyDeclaredHarmlessIsWatched() {
    use(Engine.MARIADB, T + "create table stock(n int); insert into stock values (9)");
    database.run(
        "create function pure() returns int deterministic begin delete from stock; return 7; end");
    Map<String, List<String>> before = dump();
    String sql = "update t set v = pure() where id = 1";
    failed("CONFLICT", unconfirmed(sql));
    failed("CONFIRMATION_REQUIRED", unconfirmed(sql));
    assertThat(dump()).isEqualTo(before);
  }

  @Test
  void itOpensNoSessionForAPreview() {
    use(Engine.POSTGRES, T);
    done(unconfirmed(UPDATE));
    done(unconfirmed("insert into t values (4, 'd')"));
    assertThat(
            database.value(
                "select count(*) from pg_stat_activity where datname = current_database() and application_name = 'sluice'"))
        .isEqualTo("1");
  }

  @Test
  void aChangeOfManyRowsLocksNoneBeforeItIsConfirmed() throws SQLException {
    use(
        Engine.POSTGRES,
        T
            + K
            + "insert into t select i, 'a' from generate_series(4, 1100) i;"
            + "insert into k select i, 2 from generate_series(4, 1100) i");
    try (Connection other = database.connect()) {
      other.setAutoCommit(false);
      dump(other, "select * from t, k where t.id = 1 and k.id = 3 for update");
      for (String sql :
          List.of(
              "update t set v = 'x' where v = 'a'",
              "update t set v = 'x' where id = 2 or v = 'a'",
              "delete from t where id = 2")) {
        failed("CONFIRMATION_REQUIRED", unconfirmed(sql));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB", "SQLITE", "H2"})
  void anUpdateToTheSameValuesHasTheUndoThatItsPreviewPromised(Engine engine) {
    use(engine, T);
    Map<String, List<String>> before = dump();
    for (String sql :
        List.of("update t set v = 'a' where id = 1", "update t set v = v where id > 1")) {
      assertThat(preview(sql).at("/preview/undoable").asBoolean()).isTrue();
      JsonNode undone = done(undo(done(unconfirmed(sql))));
      assertThat(undone.path("restored")).hasToString("0");
      assertThat(undone.path("exact").asBoolean()).isTrue();
    }
    assertThat(dump()).isEqualTo(before);
  }

  private ObjectNode unconfirmed(String sql, Object... params) {
    return call("db_execute", "sql", sql, "params", List.of(params));
  }
}
