package dev.sluice.ssh.log;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.text.TextFiles;
import dev.sluice.ssh.model.LogQuery;
import dev.sluice.ssh.model.LogQuery.Level;
import dev.sluice.ssh.model.LogSource;
import dev.sluice.testkit.Cases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogFormatsTest {
  private static final int ROUNDS = Integer.getInteger("rounds", 1);
  private static final Instant WRITTEN = Instant.parse("2026-03-02T00:00:00Z");

  @TempDir Path folder;

  private record Sample(String time, String level, String text) {
    String expected() {
      return "%s %s %d"
          .formatted(
              time.equals("none") ? null : Instant.parse(time + "Z"), level, text.lines().count());
    }
  }

  private static List<List<Sample>> files() {
    String text =
        TextFiles.read(LogFormatsTest.class.getResourceAsStream("formats.txt"), "formats.txt")
            .replace("<TAB>", "\t")
            .replace("<NBSP>", "\u00a0")
            .replace("<NNBSP>", "\u202f")
            .replace("<ESC>", "\u001b");
    return Stream.of(text.split("(?m)^== .*\n"))
        .skip(1)
        .map(
            file ->
                Stream.of(file.split("(?m)^@ "))
                    .skip(1)
                    .map(entry -> entry.split("[ \n]", 3))
                    .map(parts -> new Sample(parts[0], parts[1], parts[2]))
                    .toList())
        .toList();
  }

  private static String found(LogEntry entry) {
    return "%s %s %d"
        .formatted(
            entry.time(),
            entry.level() == null ? "none" : entry.level().label(),
            entry.text().lines().count());
  }

  private Path write(String content) throws IOException {
    return Files.setLastModifiedTime(
        Files.writeString(folder.resolve("app.log"), content), FileTime.from(WRITTEN));
  }

  private static List<LogEntry> search(
      LocalHost host, Path file, String pattern, Level level, int context) {
    var entries = new ArrayList<LogEntry>();
    var query = new LogQuery(new LogSource.Files(file.toString()), pattern, level, null, null);
    assertThat(LogSearcher.search(host, query, context, 5000, entries::add).problems()).isEmpty();
    return entries;
  }

  private static List<LogEntry> inFileOrder(LocalHost host, Path file) {
    var entries = new ArrayList<LogEntry>();
    var query = new LogQuery(new LogSource.Files(file.toString()), null, null, null, null);
    assertThat(LogSearcher.search(host, query, 0, 0, entries::add).problems()).isEmpty();
    return entries;
  }

  @ParameterizedTest
  @ValueSource(strings = {"mawk", "awk"})
  void eachFormatGivesItsTimesLevelsAndEntries(String awk) throws IOException {
    var wrong = new ArrayList<String>();
    for (List<Sample> file : files()) {
      String text = file.stream().map(Sample::text).collect(joining());
      for (String saved : List.of(text, "\ufeff" + text.replace("\n", "\r\n"))) {
        List<String> expected = file.stream().map(Sample::expected).toList();
        List<String> found =
            inFileOrder(new LocalHost(awk, "UTC"), write(saved)).stream()
                .map(LogFormatsTest::found)
                .toList();
        if (!found.equals(expected)) {
          wrong.add("\n" + found + " and not\n" + expected);
        }
      }
    }
    assertThat(wrong).isEmpty();
  }

  @Test
  void eachSharedCaseGivesItsTimeAndLevel() throws IOException {
    for (var each : Cases.lines("logs.jsonl").toList()) {
      Level level = Level.named(each.path("level").asText());
      assertThat(search(LocalHost.PLAIN, write(each.path("line").asText()), null, level, 0))
          .as(each.toString())
          .map(entry -> entry.time().toString().substring(0, 19) + entry.level())
          .containsExactly(each.path("time").asText() + level);
    }
  }

  @Test
  void aContainersLinesAreUnwrappedAndJoinedWhereTheyWereCut() throws IOException {
    Path file =
        write(
            """
            {"log":"\\u001b[1mERROR\\u001b[0m \\"a\\" \\u0026 C:\\\\n","stream":"stdout","time":"2026-03-01T10:00:00Z"}
            {"log":"ew\\r\\n","stream":"stdout","time":"2026-03-01T10:00:00Z"}
            2026-03-01T10:01:00Z stdout P ERROR C:\\n
            2026-03-01T10:01:00Z stdout F ew
            """);
    assertThat(search(LocalHost.PLAIN, file, "^ERROR .*\\\\new$", null, 0))
        .map(LogEntry::text)
        .containsExactly("ERROR \"a\" & C:\\new", "ERROR C:\\new");
    assertThat(search(LocalHost.PLAIN, file, "2026|stdout", null, 0)).isEmpty();
  }

  @Test
  void anyMomentIsReadBackInAnyFormAndZone() throws IOException {
    var random = new Random(19);
    List<String> forms =
        List.of(
            "yyyy-MM-dd'T'HH:mm:ssXXX 'INFO'",
            "yyyy-MM-dd HH:mm:ss.SSS zzz '[1] LOG:  x'",
            "'::1 - - ['dd/MMM/yyyy:HH:mm:ss Z'] \"GET /\" 200 1'",
            "EEE MMM ppd HH:mm:ss zzz yyyy",
            "M/d/yyyy h:mm:ss a XXX",
            "'{\"a\":{\"ts\":1},\"ts\":\"'yyyy-MM-dd'T'HH:mm:ssXX'\"}'");
    List<String> zones =
        List.of("UTC", "Europe/Berlin", "America/Los_Angeles", "Asia/Kolkata", "Australia/Sydney");
    var times = new ArrayList<Instant>();
    var log = new StringBuilder();
    for (int i = 0; i < 500 * ROUNDS; i++) {
      times.add(Instant.ofEpochSecond(random.nextLong(1_000_000_000, 2_500_000_000L)));
      log.append(
              DateTimeFormatter.ofPattern(forms.get(random.nextInt(forms.size())), Locale.US)
                  .withZone(ZoneId.of(zones.get(random.nextInt(zones.size()))))
                  .format(times.getLast()))
          .append('\n');
    }
    assertThat(inFileOrder(LocalHost.PLAIN, write(log.toString())))
        .map(LogEntry::time)
        .isEqualTo(times);
  }

  @Test
  void aZonesNameMeansWhatItDoesOnTheHost() throws IOException {
    assertThat(inFileOrder(new LocalHost("mawk", "CST-8"), write("2026-03-01 18:00:00 CST x")))
        .map(LogEntry::time)
        .containsExactly(Instant.parse("2026-03-01T10:00:00Z"));
  }

  /**
   * The lines of all formats, shuffled and spliced, are searched with and without grep's filter.
   */
  @Test
  void filteringFirstNeverChangesAResult() throws IOException {
    var random = new Random(23);
    List<String> lines =
        Stream.concat(
                files().stream().flatMap(List::stream).flatMap(sample -> sample.text().lines()),
                Cases.lines("logs.jsonl").map(each -> each.path("line").asText()))
            .toList();
    for (int round = 0; round < 2 * ROUNDS; round++) {
      var log = new StringBuilder();
      for (int i = 0; i < 1500; i++) {
        String line = lines.get(random.nextInt(lines.size()));
        String other = lines.get(random.nextInt(lines.size()));
        log.append(
                random.nextBoolean()
                    ? line
                    : line.substring(0, random.nextInt(line.length() + 1))
                        + other.substring(random.nextInt(other.length() + 1)))
            .append('\n');
      }
      Path file = write(log.toString());
      List<LogEntry> all = search(LocalHost.PLAIN, file, null, null, 0);
      for (Level level : List.of(Level.WARN, Level.ERROR)) {
        assertThat(search(LocalHost.PLAIN, file, null, level, 0))
            .containsExactlyElementsOf(
                all.stream()
                    .filter(entry -> entry.level() != null && entry.level().compareTo(level) >= 0)
                    .toList());
      }
      for (String pattern : List.of("Pool", "(?i)error f", "^main|x$", "\\d{5}")) {
        assertThat(search(LocalHost.PLAIN, file, pattern, null, 0))
            .as(pattern)
            .containsExactlyElementsOf(
                all.stream()
                    .filter(
                        e -> Pattern.compile(pattern, Pattern.MULTILINE).matcher(e.text()).find())
                    .toList());
      }
    }
  }

  @Test
  void contextSurvivesTheFilter() throws IOException {
    var log = new StringBuilder();
    for (int i = 10; i < 30; i++) {
      log.append("2026-03-01 10:00:%d %s\n".formatted(i, i == 20 ? "ERROR x" : "INFO y"))
          .append(i % 2 == 0 ? "\tat frame\n" : "");
    }
    Path file = write(log.toString());
    List<String> all = inFileOrder(LocalHost.PLAIN, file).stream().map(LogEntry::text).toList();
    for (List<LogEntry> found :
        List.of(
            search(LocalHost.PLAIN, file, null, Level.ERROR, 3),
            search(LocalHost.PLAIN, file, "x", null, 3))) {
      assertThat(found).map(LogEntry::before).containsExactly(all.subList(7, 10));
      assertThat(found).map(LogEntry::after).containsExactly(all.subList(11, 14));
    }
  }

  @Test
  void aLogInUtf16OrWithCrAloneReadsAsAPlainOne() throws IOException {
    String log = "2026-03-01T10:00:00Z INFO fine\n2026-03-01T10:00:01Z ERROR für\n\tat x\n";
    String longFirst = log.replace("fine", "fine ".repeat(1000));
    for (byte[] saved :
        List.of(
            log.replace('\n', '\r').getBytes(UTF_8),
            log.replace('\n', '\r').getBytes(UTF_16),
            (log.strip().replace('\n', '\r') + "\n").getBytes(UTF_8),
            (log.strip().replace('\n', '\r') + "\r\n").getBytes(UTF_16),
            ("# exported\n" + longFirst.replace('\n', '\r')).getBytes(UTF_8),
            log.replace('\n', '\r').replace("fine", "fine\nand\nwell\ntoo").getBytes(UTF_8),
            longFirst.replace('\n', '\r').getBytes(UTF_8),
            longFirst.replace("\n", "\r\n").getBytes(UTF_8),
            log.getBytes(UTF_16),
            log.getBytes(UTF_16LE),
            ("\ufeff" + log.replace("\n", "\r\n")).getBytes(UTF_16LE))) {
      Path file = Files.write(folder.resolve("app.log"), saved);
      assertThat(search(LocalHost.PLAIN, file, "für", Level.ERROR, 0))
          .map(LogEntry::text)
          .containsExactly("2026-03-01T10:00:01Z ERROR für\n\tat x");
    }
  }

  @Test
  void progressBarsDoNotEndLines() throws IOException {
    String stamp = "2026-03-01T10:00:00Z INFO ";
    for (String step : List.of("\r%d%%", "\r%d MB", "\r" + stamp + "copying %d%%")) {
      String bar = IntStream.range(0, 1200).mapToObj(step::formatted).collect(joining());
      List<String> lines = List.of(stamp + "copying" + bar, stamp + "copied");
      assertThat(inFileOrder(LocalHost.PLAIN, write(String.join("\n", lines) + "\n")))
          .map(LogEntry::text)
          .isEqualTo(lines);
    }
  }

  @Test
  void aLogWithNoStampsMayEndItsLinesInCr() throws IOException {
    for (String log : List.of("a\rb\rc\rd\re\n", "a\rb\nc\rd\re\n")) {
      assertThat(inFileOrder(LocalHost.PLAIN, write(log))).hasSize(5);
    }
  }

  @Test
  void aMarginBeforeEveryLineChangesNothing() throws IOException {
    String log = "2026-03-01T10:00:00Z fine\n2026-03-01T10:00:01Z ERROR no\n\tat x\n".indent(2);
    for (String start : List.of("", "\ufeff", "\n", "Starting shop\n")) {
      for (var charset : List.of(UTF_8, UTF_16LE)) {
        Path file = Files.writeString(folder.resolve("app.log"), start + log, charset);
        assertThat(search(LocalHost.PLAIN, file, null, Level.ERROR, 0))
            .map(LogEntry::text)
            .containsExactly("  2026-03-01T10:00:01Z ERROR no\n  \tat x");
      }
    }
  }

  /** Each sample stands alone among old entries, in a file so large that its start is skipped. */
  @Test
  void skippingOldLinesNeverChangesAResult() throws IOException {
    String old = ("2025-01-01 00:00:00 INFO " + "old ".repeat(200) + "\n").repeat(700);
    Instant since = Instant.parse("2026-03-01T00:00:00Z");
    for (Sample sample : files().stream().flatMap(List::stream).toList()) {
      if (!sample.text().matches("(?s)(\\s|\\S+ +\\|).*")) {
        continue;
      }
      Path file = write(old + sample.text() + old);
      var found = new ArrayList<LogEntry>();
      var query = new LogQuery(new LogSource.Files(file.toString()), null, null, since, null);
      LogSearcher.search(LocalHost.PLAIN, query, 0, 0, found::add);
      assertThat(found)
          .as(sample.text())
          .isEqualTo(
              inFileOrder(LocalHost.PLAIN, file).stream()
                  .filter(entry -> entry.time() != null && entry.time().isAfter(since))
                  .toList());
    }
  }

  @Test
  void groupingKeepsTheStatus() throws IOException {
    var similar = new SimilarEntries(text -> text);
    String request = "10.0.0.%d - - [01/Mar/2026:10:00:00 +0000] \"GET /pay HTTP/1.1\" %d 16\n";
    inFileOrder(
            LocalHost.PLAIN,
            write(
                request.formatted(1, 200) + request.formatted(2, 504) + request.formatted(3, 200)))
        .forEach(similar);
    assertThat(similar.largest(5))
        .map(group -> group.get("count") + group.get("pattern").asText().replaceAll(".*\"", ""))
        .containsExactly("2 200 <*>", "1 504 <*>");
  }
}
