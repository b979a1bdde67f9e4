package dev.sluice.evidence.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.rows.Rows;
import dev.sluice.sql.dialect.duckdb.ParquetTable;
import dev.sluice.sql.dialect.duckdb.StagedRows;
import dev.sluice.sql.dialect.duckdb.Workbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalDatabaseTest {
  private Path folder;

  @BeforeEach
  void makeFolder(@TempDir Path parent) throws IOException {
    folder = Files.createDirectory(parent.resolve("it's [a]=b"));
  }

  private LocalDatabase open() {
    return LocalDatabase.open(folder, 1 << 30, new Cancellation());
  }

  private static LocalTable table(String name) {
    return new LocalTable(name, "operator", "test", "", List.of());
  }

  private static Consumer<RowSink> numbers(int from, int count) {
    return sink -> {
      sink.columns(List.of(new Rows.Column("n", "integer")));
      for (int n = from; n < from + count; n++) {
        sink.row(Json.array().add(n));
      }
    };
  }

  private void replaceBoth(int value, Runnable between) {
    try (LocalDatabase local = open()) {
      var first = local.stageTable(_ -> true, _ -> {}, numbers(value, 1));
      var second = local.stageTable(_ -> true, _ -> {}, numbers(value, 1));
      local.writing(
          () -> {
            local.replace(table("a"), first, false);
            between.run();
            local.replace(table("b"), second, false);
          });
    }
  }

  private List<String> read(String selected, Runnable meanwhile) {
    try (var bench = new Workbench(folder, new Cancellation())) {
      List<ParquetTable> tables = ParquetTable.snapshot(folder, _ -> true, bench.folder());
      meanwhile.run();
      return tables.stream()
          .map(
              each ->
                  bench
                      .list("select " + selected + " from (" + each.select(bench.folder()) + ")")
                      .toString())
          .toList();
    }
  }

  @Test
  void severalTablesChangeTogetherOrNotAtAll() {
    replaceBoth(1, () -> {});
    assertThatThrownBy(
            () ->
                replaceBoth(
                    2,
                    () -> {
                      throw SluiceException.conflict("half way");
                    }))
        .hasMessage("half way");
    assertThat(read("n", () -> replaceBoth(3, () -> {}))).containsExactly("[[1]]", "[[1]]");
    assertThat(read("n", () -> {})).containsExactly("[[3]]", "[[3]]");
  }

  @Test
  void whatAKilledWriterLeftIsRemoved() throws IOException {
    Path unlisted = Files.writeString(folder.resolve("0123.parquet"), "half");
    Path scratch = Files.createDirectory(folder.resolve(".staged0123456789abcdef"));
    replaceBoth(1, () -> {});
    assertThat(List.of(unlisted, scratch)).noneMatch(Files::exists);
  }

  @Test
  void aFeedKeepsFewFilesAndExactlyTheRowsWithinItsRetention() {
    try (LocalDatabase local = open()) {
      for (int poll = 0; poll < 40; poll++) {
        long now = 1000L * poll;
        try (StagedRows rows = local.stage(Set.of(), _ -> true, _ -> {}, numbers(poll * 2, 2))) {
          local.writing(
              () -> {
                local.expire("f", now - 25_000);
                local.append(table("f"), rows, now);
              });
        }
      }
    }
    assertThat(read("count(*), min(n), max(n), list(n order by n) = range(28, 80)", () -> {}))
        .containsExactly("[[52,28,79,true]]");
    assertThat(Manifest.read(folder).parts()).hasSizeLessThan(7);
  }
}
