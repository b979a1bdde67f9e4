package dev.sluice.ssh.log;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.ssh.model.LogQuery;
import dev.sluice.ssh.model.LogSource;
import dev.sluice.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogFollowerTest {
  @TempDir Path folder;
  private final List<String> read = new ArrayList<>();
  private LogFollower.Position position;

  private LogFollower.NewEntries poll() {
    LogFollower.NewEntries gain =
        new LogFollower(
                LocalHost.PLAIN,
                new LogQuery(
                    new LogSource.Files(folder.resolve("app.log").toString()),
                    null,
                    null,
                    null,
                    null))
            .since(position);
    gain.entries().forEach(entry -> read.add(entry.text()));
    position = gain.position();
    return gain;
  }

  private void append(String name, String text) throws IOException {
    Files.writeString(
        folder.resolve(name), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  private void shell(String script) {
    Programs.run("sh", "-c", "cd " + folder + " && " + script);
  }

  @Test
  void linesMayEndInCrAloneButNotBeUtf16() throws IOException {
    append("app.log", "10:00:01 one\r10:00:02 two\r10:00:03 three\r");
    poll();
    assertThat(read).startsWith("10:00:01 one", "10:00:02 two");
    Files.writeString(folder.resolve("app.log"), "10:00:04 four\n", UTF_16);
    assertThatThrownBy(this::poll).hasMessageContaining("UTF-16");
  }

  @Test
  void everyEntryComesOnceThroughAnyRotation() throws IOException {
    var random = new Random(8);
    var written = new ArrayList<String>();
    append("app.log.1", "from before it was followed\n");
    append("app.log", "");
    poll();
    String shift =
        "for n in 4 3 2 1; do for z in '' .gz; do if [ -f app.log.$n$z ]; then mv app.log.$n$z app.log.$((n + 1))$z; fi; done; done; rm -f app.log.5*; ";
    List<String> rotations =
        List.of(
            "mv app.log app.log.1; : >app.log",
            "cp app.log app.log.1; : >app.log",
            "mv app.log app.log.1; : >app.log; gzip app.log.1");
    for (int round = 0; round < 15; round++) {
      for (int step = random.nextInt(3); step >= 0; step--) {
        for (int i = random.nextInt(30); i >= 0; i--) {
          written.add(
              "2026-03-01 10:00:00 entry é " + written.size() + (i % 7 == 0 ? "\n\tat frame" : ""));
          append("app.log", written.getLast() + "\n");
        }
        if (random.nextBoolean()) {
          shell(shift + rotations.get(random.nextInt(3)));
        }
      }
      assertThat(poll().gap()).isNull();
    }
    poll();
    assertThat(read).containsExactlyInAnyOrderElementsOf(written);
  }

  @Test
  void aLineThatIsHalfWrittenWaits() throws IOException {
    append("app.log", "one\ntw");
    poll();
    poll();
    assertThat(read).containsExactly("one");
    append("app.log", "o\n");
    shell("cp app.log app.log.1");
    poll();
    shell("mv app.log app.log.1; echo three >app.log");
    append("app.log.1", "late");
    poll();
    poll();
    assertThat(read).containsExactlyInAnyOrder("one", "two", "late", "three");
  }

  @Test
  void aBacklogComesInPartsAndALostFileIsAGap() throws IOException {
    append("app.log", "start\n");
    poll();
    append(
        "app.log",
        IntStream.range(0, 6000).mapToObj(i -> i + "x".repeat(1000) + "\n").collect(joining()));
    assertThat(poll().more()).isTrue();
    assertThat(poll().more()).isFalse();
    assertThat(read).hasSize(6001).doesNotHaveDuplicates();
    shell("echo anew >app.log");
    assertThat(poll().gap()).contains("may be missing");
  }
}
