package dev.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Wide rows, many calls at once, and what writes and exports leave in the home. */
class LoadTest extends DatabaseTest {
  /** A query with parameters is fetched, not copied. */
  @Test
  void anExportGoesOnWhenRowsBecomeTooWideForOneFetch() throws IOException {
    use(Engine.POSTGRES);
    ObjectNode export =
        done(
            call(
                "db_export",
                "format",
                "jsonl",
                "timeoutMs",
                300_000,
                "sql",
                "select n, case when n between 1201 and 1420 then repeat('a b ', 250000) end as wide from generate_series(1, ?::int) n",
                "params",
                List.of(4000)));
    try (Stream<String> lines = Files.lines(Path.of(export.path("path").asText()))) {
      assertThat(lines.map(line -> Integer.valueOf(line.substring(5, line.indexOf(',')))).toList())
          .isEqualTo(IntStream.rangeClosed(1, 4000).boxed().toList());
    }
  }

  @Test
  void aSecondRunThatGivesOtherRowsIsNotJoinedToTheFirst() {
    use(Engine.POSTGRES);
    failed(
        "CONFLICT",
        call(
            "db_export",
            "format",
            "jsonl",
            "timeoutMs",
            300_000,
            "sql",
            "select random(), case when n > 1200 then repeat('a b ', 250000) end from generate_series(1, ?::int) n",
            "params",
            List.of(1420)));
    assertThat(sluice.home.path().resolve("exports")).isEmptyDirectory();
  }

  @Test
  void aConnectionHoldsSixteenSessionsForReadsAndWritesTogether() throws Exception {
    use(Engine.POSTGRES);
    database.run(
        "create table counted(n int primary key); insert into counted select generate_series(0, 19)");
    String sessions =
        "select count(*) from pg_stat_activity where datname = current_database() and application_name = 'sluice'";
    try (Connection holder = database.connect();
        var threads = Executors.newCachedThreadPool()) {
      holder.setAutoCommit(false);
      holder.createStatement().execute("select * from counted for update");
      List<Future<ObjectNode>> writes =
          IntStream.range(0, 20)
              .mapToObj(
                  n ->
                      threads.submit(
                          () ->
                              execute(
                                  "delete from counted where n = " + n, "lockTimeoutMs", 40_000)))
              .toList();
      Programs.await(
          () -> "16 waiting writes",
          () -> database.value(sessions + " and wait_event_type = 'Lock'").equals("16"));
      Programs.await(() -> "no other session", () -> database.value(sessions).equals("16"));
      holder.rollback();
      for (Future<ObjectNode> write : writes) {
        done(write.get());
      }
    }
  }

  @Test
  void aWriteWithItsUndoLeavesTheStoresDatabaseAlone() throws IOException {
    use(Engine.POSTGRES);
    Path store = sluice.home.path().resolve("store/sluice.mv.db");
    byte[] before = Files.readAllBytes(store);
    String name = rows("select name from item where id = 1");
    ObjectNode write = done(execute("update item set name = 'changed-name' where id = 1"));
    assertThat(store).hasBinaryContent(before);
    assertThat(sluice.home.path().resolve("undo")).isNotEmptyDirectory();
    assertThat(sluice.filesHolding("changed-name"))
        .allMatch(file -> file.getParent().endsWith("activity"));
    done(sluice.asAgent("db_undo", "undo", write.path("undo")));
    assertThat(rows("select name from item where id = 1")).isEqualTo(name);
  }
}
