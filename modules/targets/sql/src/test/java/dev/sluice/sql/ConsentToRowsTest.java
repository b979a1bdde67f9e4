package dev.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.call.Request;
import dev.sluice.sql.model.Trait;
import dev.sluice.testkit.Cases;
import dev.sluice.testkit.Harness;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a preview shows of a change, what its consent then covers, and what its undo refuses. */
class ConsentToRowsTest extends ChangeTest {
  private static final String STOCK =
      """
      create table stock(id int primary key, n int); insert into stock values (1, 10), (2, 10);
      create function take() returns trigger language plpgsql as $$ begin update stock set n = n - 1; return old; end $$;
      create trigger taken after delete on t for each row execute function take();""";

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB", "SQLITE"})
  void aSampleHasTheKeyAndWhatChanges(Engine engine) {
    use(
        engine,
        "create table t(id int primary key, v varchar(9), w varchar(9), n int); insert into t values (1,'a','same',5);");
    assertThat(
            previewOf(
                    "sql",
                    "update t set v = ?, w = 'same' where id = ?",
                    "params",
                    List.of("b", "1"))
                .at("/preview/sample")
                .toString())
        .isEqualTo(
            "[{\"table\":\"t\",\"before\":[{\"id\":1,\"v\":\"a\"}],\"after\":[{\"id\":1,\"v\":\"b\"}]}]");
    String upsert =
        engine == Engine.MARIADB
            ? "duplicate key update v = values(v)"
            : "conflict (id) do update set v = excluded.v";
    assertThat(
            preview("insert into t(id, v) values (2, 'y'), (1, 'x') on " + upsert)
                .at("/preview/sample/0")
                .toString())
        .isEqualTo(
            "{\"table\":\"t\",\"before\":[{\"id\":1,\"v\":\"a\"}],\"after\":[{\"id\":1,\"v\":\"x\"},{\"id\":2,\"v\":\"y\"}]}");
    JsonNode undo = done(execute("update t set n = 6 where id = 1")).path("undo");
    assertThat(
            sluice
                .asAgent("tool_preview", "tool", "db_undo", "arguments", Map.of("undo", undo))
                .at("/preview/sample/0")
                .toString())
        .isEqualTo(
            "{\"table\":\"t\",\"before\":[{\"id\":1,\"n\":6}],\"after\":[{\"id\":1,\"n\":5}]}");
  }

  @Test
  void consentIsToTheseRowsAndNotToTheirNumber() {
    use(Engine.POSTGRES, T);
    sluice.policy("guarded");
    String sql = "delete from t where v = 'a'";
    ObjectNode byKeys = previewOf("sql", sql);
    ObjectNode upToTwo = previewOf("sql", sql, "maxRows", 2);
    assertThat(byKeys.at("/preview/bound").asText()).isEqualTo("keys");
    assertThat(upToTwo.at("/preview/bound").asText()).isEqualTo("maxRows");
    database.run("update t set v = case id when 1 then 'z' when 2 then 'a' else v end");
    assertThat(
            Harness.code(
                call(
                    "db_execute",
                    "sql",
                    sql,
                    "confirm",
                    true,
                    "confirmation_text",
                    byKeys.path("confirmation_text"))))
        .isNotEqualTo("done");
    done(
        call(
            "db_execute",
            "sql",
            sql,
            "maxRows",
            2,
            "confirm",
            true,
            "confirmation_text",
            upToTwo.path("confirmation_text")));
    failed("CONFLICT", execute("delete from t where id > 0", "maxRows", 1));
    assertThat(rows("select id from t order by id")).isEqualTo("[[1],[3]]");
    assertThat(
            preview("delete from t where id in (select id from t order by random() limit 1)")
                .at("/preview/bound")
                .asText())
        .isEqualTo("count");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB", "SQLITE"})
  void aLaterStatementThatTakesMoreIsRolledBackAndThenShown(Engine engine) {
    use(engine, T + K);
    List<String> statements =
        List.of("update t set v = 'old' where id = 1", "delete from t where v = 'old'");
    ObjectNode refused = failed("CONFLICT", call("db_execute", "statements", statements));
    assertThat(changed(refused)).isEqualTo(Map.of("t", 2L, "k", 2L));
    assertThat(database.value("select count(*) from k")).isEqualTo("3");
    assertThat(changed(previewOf("statements", statements).path("preview")))
        .isEqualTo(changed(refused));
    assertThat(
            done(undo(done(call("db_execute", "statements", statements))))
                .path("exact")
                .asBoolean())
        .isTrue();
  }

  @Test
  void aTriggerIsNamedAndWhatItOverwritesIsShownBeforeItCommits() {
    use(Engine.POSTGRES, T + STOCK);
    String sql = "delete from t where id = 1";
    ObjectNode first = preview(sql);
    assertThat(first.path("effect").asText()).isEqualTo("risky");
    assertThat(first.at("/preview/triggers/0").asText()).isEqualTo("taken on t");
    failed("CONFLICT", execute(sql));
    assertThat(changed(preview(sql).path("preview"))).isEqualTo(Map.of("t", 1L, "stock", 2L));
    ObjectNode undone = done(undo(done(execute(sql))));
    assertThat(undone.path("exact").asBoolean()).isFalse();
    assertThat(undone.path("differs").toString()).isEqualTo("[\"stock\"]");
  }

  @Test
  void aLargeCascadeAndWideRowsAreRiskyAndPromiseNothing() {
    use(
        Engine.POSTGRES,
        T
            + K
            + "insert into k select g, 3 from generate_series(4, 12003) g;"
            + "create table wide(id int primary key, v text); insert into wide select g, repeat('x', 400000) from generate_series(1, 90) g");
    ObjectNode cascade = preview("delete from t where id = 3");
    assertThat(changed(cascade.path("preview"))).isEqualTo(Map.of("t", 1L, "k", 12000L));
    for (ObjectNode each : List.of(cascade, preview("delete from wide where id > 0"))) {
      assertThat(each.path("effect").asText()).isEqualTo("risky");
      assertThat(each.at("/preview/undoable").asBoolean()).isFalse();
    }
    assertThat(changed(done(execute("delete from t where id = 3"))))
        .isEqualTo(changed(cascade.path("preview")));
  }

  @Test
  void aPromisedUndoThatCannotBeKeptRollsTheChangeBack() {
    use(Engine.POSTGRES, T);
    String sql = "update t set v = repeat('x', 12000000) where id > 0";
    database.run("alter table t alter v type text");
    assertThat(failed("CONFLICT", execute(sql)).at("/error/message").asText()).contains("promised");
    assertThat(database.value("select max(length(v)) from t")).isEqualTo("1");
    assertThat(preview(sql).path("effect").asText()).isEqualTo("risky");
    assertThat(done(execute(sql)).path("noUndo").asText()).contains("too large");
  }

  @Test
  void cancelledBatchesSayHowFarTheyGot() {
    use(Engine.POSTGRES, T);
    var cancellation = new Cancellation();
    Request request =
        Request.of(
                "db_execute",
                Cases.args("connection", "db", "sql", "delete from t where id > 0", "batchSize", 2))
            .watchedBy(cancellation, (_, _, _) -> cancellation.cancel());
    ObjectNode stopped = failed("CANCELLED", sluice.gateway.call(sluice.agent, request).json());
    assertThat(stopped.path("complete").toString()).isEqualTo("false");
    assertThat(changed(stopped)).isEqualTo(Map.of("t", 2L));
    assertThat(database.value("select count(*) from t")).isEqualTo("1");
    assertThat(done(undo(stopped)).path("exact").asBoolean()).isTrue();
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "MYSQL"})
  void aLoginWithOneDatabaseSaysWhatItCannotSee(Engine engine) {
    use(
        engine,
        T
            + K
            + "create table stock(n int); insert into stock values (9); create trigger g after update on t for each row update stock set n = n - 1");
    String name = URI.create(database.url()).getPath().substring(1);
    grantOnly(engine, name + ".*");
    ObjectNode shown = preview("delete from t where id = 1");
    assertThat(shown.path("effect").asText()).isEqualTo("risky");
    assertThat(shown.at("/preview/unforeseen").toString()).contains("other databases");
    assertThat(done(undo(done(execute("delete from t where id = 1")))).path("differs"))
        .hasToString("[\"(other databases)\"]");
    database.run("grant references on *.* to narrow_" + name);
    assertThat(preview("delete from t where id = 1").path("effect").asText()).isEqualTo("write");
    assertThat(done(undo(done(execute("delete from t where id = 1")))).path("exact").asBoolean())
        .isTrue();
    String sql = "update t set v = 'x' where id = 1";
    assertThat(changed(failed("CONFLICT", execute(sql))))
        .isEqualTo(Map.of("t", 1L, "(other tables)", 1L));
    assertThat(preview(sql).path("effect").asText()).isEqualTo("risky");
    assertThat(done(undo(done(execute(sql)))).path("differs").toString())
        .isEqualTo("[\"(other tables)\"]");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB", "SQLITE", "H2"})
  void anUndoLosesNobodysLaterWork(Engine engine) {
    use(engine, T + K);
    ObjectNode updated = done(execute("update t set v = 'x' where id = 1"));
    ObjectNode inserted = done(execute("insert into t values (4, 'd')"));
    database.run("update t set v = 'y' where id = 1; insert into k values (4, 4)");
    var before = dump();
    failed("CONFLICT", undo(updated));
    failed("CONFLICT", undo(inserted));
    assertThat(dump()).isEqualTo(before);

    ObjectNode noted = done(execute("insert into t values (5, 'e')"));
    ObjectNode bare = done(execute("insert into t values (6, 'f')"));
    database.run("alter table t add note varchar(9); update t set note = 'keep' where id = 5");
    failed("CONFLICT", undo(noted));
    done(undo(bare));
    assertThat(database.value("select max(id) from t")).isEqualTo("5");
  }

  @ParameterizedTest
  @EnumSource
  void aRehearsalShowsTheTruthAndLeavesNothing(Engine engine) {
    use(engine, T + K);
    var before = dump();
    List<String> checks = List.of("select count(*) from k");
    ObjectNode rehearsed =
        done(execute("delete from t where id = 1", "rehearse", true, "checks", checks));
    assertThat(rehearsed.path("rehearsed").asBoolean()).isTrue();
    assertThat(rehearsed.has("undo")).isFalse();
    assertThat(changed(rehearsed)).isEqualTo(Map.of("t", 1L, "k", 2L));
    assertThat(rehearsed.at("/checks/0/rows").toString()).isEqualTo("[[1]]");
    failed("BAD_PARAMS", execute("delete from t where id = 1", "checks", List.of("delete from k")));
    failed(
        engine.dialect().has(Trait.TRANSACTIONAL_DDL) ? "done" : "BAD_PARAMS",
        execute("drop table k", "rehearse", true));
    assertThat(dump()).isEqualTo(before);
    sluice.policy("guarded");
    failed(
        "CONFIRMATION_REQUIRED",
        call("db_execute", "sql", "delete from t where id = 1", "rehearse", true));
    assertThat(
            done(execute("delete from t where id = 1", "checks", checks))
                .at("/checks/0/rows")
                .toString())
        .isEqualTo("[[1]]");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB", "SQLITE"})
  void batchesCommitOneByOneAndSayHowFarTheyGot(Engine engine) {
    use(
        engine,
        "create table big(n int primary key, v int default 0, check (n <> 45 or v < 2)); insert into big(n) "
            + engine.numbers(60));
    var before = dump();
    ObjectNode all = done(execute("update big set v = v + 1 where n > 5", "batchSize", 20));
    assertThat(all.path("batches").asInt()).isEqualTo(3);
    assertThat(all.path("affected").toString()).isEqualTo("[55]");
    ObjectNode stopped =
        failed("QUERY_ERROR", execute("update big set v = v + 1 where n > 5", "batchSize", 20));
    assertThat(stopped.path("affected").toString()).isEqualTo("[20]");
    assertThat(database.value("select sum(v) from big")).isEqualTo("75");
    done(undo(stopped));
    done(undo(all));
    assertThat(dump()).isEqualTo(before);
    failed("BAD_PARAMS", execute("update big set n = n + 100 where n > 5", "batchSize", 20));
  }

  @Test
  void batchesTakeMoreRowsThanCanBeKept() {
    use(
        Engine.POSTGRES,
        "create table big(n int primary key); insert into big " + Engine.POSTGRES.numbers(12_000));
    ObjectNode purged = done(execute("delete from big where n > 500", "batchSize", 4000));
    assertThat(changed(purged)).isEqualTo(Map.of("big", 11_500L));
    assertThat(purged.path("noUndo").asText()).contains("10,000");
    assertThat(database.value("select count(*) from big")).isEqualTo("500");
  }

  @Test
  void aPreviewRunsNoFunctionWithAnEffectAndShowsNothingHidden() {
    use(
        Engine.POSTGRES,
        T
            + K
            + "create sequence s; create function loud() returns int language plpgsql as $$ begin raise exception 'ran'; end $$;");
    assertThat(preview("update t set id = loud() where id = 1").at("/preview/rows").asInt())
        .isEqualTo(1);
    assertThat(
            preview("insert into t select nextval('s') + 9, v from t")
                .at("/preview/undoable")
                .asBoolean())
        .isTrue();
    assertThat(database.value("select is_called from s")).isEqualTo("f");
    sluice.setUp("db_hide", "connection", "db", "tables", List.of("k"), "columns", List.of("t.v"));
    ObjectNode shown = preview("delete from t where id = 1");
    assertThat(changed(shown.path("preview"))).isEqualTo(Map.of("t", 1L, "(hidden)", 2L));
    assertThat(shown.at("/preview/sample/0/before").toString()).isEqualTo("[{\"id\":1}]");
    JsonNode undo = done(execute("delete from t where id = 1")).path("undo");
    assertThat(
            sluice
                .asAgent("tool_preview", "tool", "db_undo", "arguments", Map.of("undo", undo))
                .at("/preview/sample")
                .toString())
        .isEqualTo("[{\"table\":\"t\",\"after\":[{\"id\":1}]}]");
  }
}
