package dev.sluice.ssh.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.ssh.model.LogQuery;
import dev.sluice.ssh.model.LogSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Large logs whose lines are more or less out of order. */
class LogOrderTest {
  private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");
  private static final int LINES = 30_000;

  private final Random random = new Random(23);
  @TempDir Path folder;

  /** Every tenth line is an error. The first has no time, and is counted only if it is read. */
  private LogSearcher.Tally check(IntToLongFunction secondOfLine, long fromSecond)
      throws IOException {
    List<Instant> times =
        IntStream.range(0, LINES).mapToLong(secondOfLine).mapToObj(START::plusSeconds).toList();
    var log = new StringBuilder("starting\n");
    for (int i = 0; i < LINES; i++) {
      log.append(times.get(i)).append(i % 10 == 0 ? " ERROR x\n\tat " : " INFO ");
      log.append("y".repeat(150)).append('\n');
    }
    Instant since = START.plusSeconds(fromSecond);
    var source = new LogSource.Files(Files.writeString(folder.resolve("app.log"), log).toString());
    List<Instant> expected =
        IntStream.range(0, LINES / 10)
            .mapToObj(i -> times.get(10 * i))
            .filter(time -> !time.isBefore(since))
            .sorted()
            .toList();
    search(new LogQuery(source, null, LogQuery.Level.ERROR, since, null), expected);
    return search(new LogQuery(source, "ERROR|starting", null, since, null), expected);
  }

  private static LogSearcher.Tally search(LogQuery query, List<Instant> expected) {
    var found = new ArrayList<LogEntry>();
    LogSearcher.Tally tally = LogSearcher.search(LocalHost.PLAIN, query, 0, 20, found::add);
    assertThat(tally.problems()).isEmpty();
    assertThat(tally.matches()).isEqualTo(expected.size());
    assertThat(found)
        .map(LogEntry::time)
        .isEqualTo(expected.subList(Math.max(0, expected.size() - 20), expected.size()));
    return tally;
  }

  @Test
  void theOldPartIsSkippedAndNoLateLineIsLost() throws IOException {
    for (int jitter : List.of(1, 60, 1800)) {
      long from = random.nextInt(LINES / 2, LINES);
      assertThat(check(i -> i + random.nextInt(jitter), from).undated()).isZero();
    }
    assertThat(check(i -> i, 2 * LINES).undated()).isZero();
  }

  @Test
  void oneNewEntryAmongOldOnesIsFound() throws IOException {
    check(i -> i == 7770 ? LINES : i, LINES - 100);
  }

  @Test
  void aShortLogBeforeALongOneAndAClockThatIsSetBackLoseNothing() throws IOException {
    check(i -> i < 100 ? i * (LINES / 100) : i, LINES - 3600);
    check(i -> i < LINES / 2 ? i : i - 3600, LINES / 2 - 900);
  }

  /** Each form, in each host's zone, around the ends of a month, of winter time and of a year. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "uuuu-MM-dd'T'HH:mm:ss.SSSXXX' ERROR x'",
        "'['uuuu/MM/dd HH:mm:ss'] ERROR x'",
        "uuuu-MM-dd hh:mm:ss a' ERROR x'",
        "MMM ppd HH:mm:ss' web app[1]: ERROR x'",
        "'10.0.0.1 - - ['dd/MMM/uuuu:HH:mm:ss Z'] \"GET / HTTP/1.1\" 500 1'",
        "'{\"level\":\"error\",\"time\":\"'uuuu-MM-dd'T'HH:mm:ssXXX'\"}'",
        "'time=\"'uuuu-MM-dd'T'HH:mm:ssXXX'\" level=error'"
      })
  void grepPassesOverOldStampsAndNoOthers(String form) {
    for (String zone : List.of("UTC", "America/New_York", "Asia/Kolkata")) {
      for (String day : List.of("2026-03-01", "2026-03-08", "2026-11-01", "2027-01-01")) {
        Instant since = Instant.parse(day + "T00:00:00Z").plusSeconds(random.nextInt(86_400));
        Instant now = since.plusSeconds(random.nextInt(40_000));
        ZoneOffset offset = ZoneId.of(zone).getRules().getOffset(now);
        var host = new LogScript.Listing(now.getEpochSecond(), offset, zone, List.of(), List.of());
        Pattern old =
            Pattern.compile(
                new OldLines(since, host, host.now())
                    .expression()
                    .replace("[][", "[\\]\\[")
                    .replace("[]", "[\\]"));
        var stamp = DateTimeFormatter.ofPattern(form, Locale.US).withZone(ZoneId.of(zone));
        for (int i = 0; i < 200; i++) {
          String line = stamp.format(since.plusSeconds(random.nextInt(1 << random.nextInt(1, 22))));
          assertThat(old.matcher(line).find()).as("%s since %s", line, since).isFalse();
        }
        if (!day.endsWith("01-01") && !form.contains(" a")) {
          assertThat(stamp.format(since.minusSeconds(7500))).containsPattern(old);
        }
      }
    }
  }

  @Test
  void aLargeLogWithNoTimesSaysSo() throws IOException {
    Path file = Files.writeString(folder.resolve("app.log"), "no time here\n".repeat(100_000));
    var query = new LogQuery(new LogSource.Files(file.toString()), "time", null, START, null);
    assertThat(LogSearcher.search(LocalHost.PLAIN, query, 0, 1, _ -> {}).undated()).isPositive();
  }

  @Test
  void aTimeInAMessageDoesNotHideANewEntry() throws IOException {
    var log = new StringBuilder();
    for (int i = 0; i < LINES; i++) {
      Instant old = START.plusSeconds(i);
      log.append(
          "{\"msg\":\"at %s\",\"time\":\"%s\"}\n"
              .formatted(old, i == 700 ? old.plusSeconds(86_400) : old));
    }
    var source = new LogSource.Files(Files.writeString(folder.resolve("app.log"), log).toString());
    var query = new LogQuery(source, "at", null, START.plusSeconds(86_400), null);
    assertThat(LogSearcher.search(LocalHost.PLAIN, query, 0, 1, _ -> {}).matches()).isOne();
  }

  @Test
  void aFileInNoOrderIsReadWhole() throws IOException {
    assertThat(check(i -> LINES - i, LINES - 900).undated()).isOne();
    check(i -> i % (LINES / 3), LINES / 3 - 900);
    check(i -> i < LINES - 2000 ? i : i - LINES, LINES - 2900);
    check(_ -> random.nextInt(LINES), LINES - 900);
  }
}
