package dev.sluice.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileActivityLogTest {
  @TempDir Path folder;

  private ActivityLog filled(int records, long segmentBytes) {
    List<ActivityLog> writers =
        List.of(
            new FileActivityLog(folder, segmentBytes), new FileActivityLog(folder, segmentBytes));
    var random = new Random(3);
    for (int n = 1; n <= records; n++) {
      assertThat(
              writers.get(random.nextInt(2)).append(Json.object().put("tool", "tö\n" + n), false))
          .isEqualTo(n);
    }
    return writers.getFirst();
  }

  private void rewrite(UnaryOperator<String> change) throws IOException {
    Path file = folder.resolve("000001.jsonl");
    Files.writeString(file, change.apply(Files.readString(file)));
  }

  @Test
  void oneChainRunsThroughWritersAndRotation() {
    ActivityLog log = filled(200, 1000);
    assertThat(folder.resolve("000010.jsonl")).exists();
    assertThat(log.verify().path("records").asInt()).isEqualTo(200);
    try (var records = log.newestFirst((_, _) -> true)) {
      assertThat(records.map(record -> record.path("seq").asInt()))
          .containsExactlyElementsOf(IntStream.rangeClosed(1, 200).boxed().toList().reversed());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      value = {
        "n3\">n9\">3",
        "(?m)^\\{\"seq\":2,.*\\n>''>2",
        "(?m)^\\{\"seq\":5,.*\\n>''>5",
        "(?m)^\\{\"seq\":1,.*\\n>''>1"
      })
  void namesTheFirstAlteredRecord(String pattern, String replacement, int expected)
      throws IOException {
    ActivityLog log = filled(5, 10_000);
    rewrite(text -> text.replaceFirst(pattern, replacement));
    assertThat(log.verify().path("firstAltered").asInt()).isEqualTo(expected);
    log.append(Json.object().put("tool", "later"), true);
    assertThat(log.verify().path("firstAltered").asInt()).isEqualTo(expected);
  }

  @Test
  void goesOnAfterHalfALine() throws IOException {
    ActivityLog log = filled(3, 10_000);
    rewrite(text -> text + "{\"seq\":4,\"to");
    assertThat(log.append(Json.object().put("tool", "later"), true)).isEqualTo(4);
    assertThat(log.verify().toString()).contains("\"ok\":true", "\"unfinishedLines\":1");
  }
}
