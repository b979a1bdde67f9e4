package dev.sluice.ssh.log;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.text.Shell;
import dev.sluice.core.text.Times;
import dev.sluice.ssh.model.LogQuery;
import dev.sluice.ssh.model.LogSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogSearcherTest {
  private static final String LOG =
      """
      2026-03-01 10:00:00,001 INFO starting
      2026-03-01 10:00:01,000 WARN slow request: error rate fine
      2026-03-01 10:00:02,000 ERROR request 17 failed
      java.lang.IllegalStateException: pool is empty
      \tat shop.Pool.take(Pool.java:42)
      Caused by: java.net.ConnectException: refused
      \t... 3 more
      2026-03-01 10:00:03,000 INFO retrying
      2026-03-01 10:00:04,000 INFO done""";

  @TempDir Path folder;

  private List<LogEntry> search(
      LocalHost host,
      String content,
      String pattern,
      LogQuery.Level level,
      String since,
      int context,
      int keep)
      throws IOException {
    var found = new ArrayList<LogEntry>();
    var query =
        new LogQuery(
            new LogSource.Files(Files.writeString(folder.resolve("app.log"), content).toString()),
            pattern,
            level,
            Times.moment("since", since, Clock.systemUTC()),
            null);
    assertThat(LogSearcher.search(host, query, context, keep, found::add).problems()).isEmpty();
    return found;
  }

  @ParameterizedTest
  @ValueSource(strings = {"mawk", "awk"})
  void aStackTraceStaysWholeBetweenItsContext(String awk) throws IOException {
    var host = new LocalHost(awk, "UTC");
    List<String> lines = LOG.lines().toList();
    assertThat(search(host, LOG.replace("\n", "\r\n"), "^Caused by.*refused$", null, null, 1, 5))
        .containsExactly(
            new LogEntry(
                "here",
                folder.resolve("app.log").toString(),
                Instant.parse("2026-03-01T10:00:02Z"),
                LogQuery.Level.ERROR,
                String.join("\n", lines.subList(2, 7)),
                List.of(lines.get(1)),
                List.of(lines.get(7))));
    assertThat(search(host, LOG, null, LogQuery.Level.WARN, null, 0, 0))
        .map(LogEntry::level)
        .containsExactly(LogQuery.Level.WARN, LogQuery.Level.ERROR);
    assertThat(search(host, LOG, "INFO", null, "2026-03-01T10:00:00.002Z", 0, 0))
        .map(LogEntry::text)
        .isEqualTo(lines.subList(7, 9));
    assertThat(search(host, LOG, "(?i)info", null, null, 0, 1))
        .map(LogEntry::text)
        .containsExactly(lines.getLast());
  }

  @ParameterizedTest
  @ValueSource(strings = {"mawk", "awk"})
  void commonFormatsGiveTheirTimeAndLevel(String awk) throws IOException {
    List<LogEntry> entries =
        search(
            new LocalHost(awk, "CET-1CEST,M3.5.0,M10.5.0/3"),
            """
        2026-07-01T12:00:00.5+02:00 WARN offset
        2026-07-01 12:00:00 [error] local time in summer
        2026/01/01 11:00:00 [crit] 12#12: local time in winter
        2026-07-01 10:00:00.123 UTC [99] LOG:  checkpoint
        10.0.0.1 - - [01/Jul/2026:05:00:00 -0500] "GET /ERROR HTTP/1.1" 200 5
        {"level":"debug","msg":"ERROR in text","time":"2026-07-01T10:00:00Z"}
        {"level":50,"time":1782900000250}
        [Wed Jul 01 12:00:00.25 2026] [core:warn] [pid 1] apache
        01-Jul-2026 12:00:00.000 SEVERE tomcat
        """,
            null,
            null,
            null,
            0,
            0);
    assertThat(entries)
        .map(entry -> entry.time() + " " + entry.level())
        .containsExactly(
            "2026-07-01T10:00:00.500Z WARN",
            "2026-07-01T10:00:00Z ERROR",
            "2026-01-01T10:00:00Z FATAL",
            "2026-07-01T10:00:00.123Z INFO",
            "2026-07-01T10:00:00Z INFO",
            "2026-07-01T10:00:00Z DEBUG",
            "2026-07-01T10:00:00.250Z ERROR",
            "2026-07-01T10:00:00.250Z WARN",
            "2026-07-01T10:00:00Z ERROR");
  }

  @Test
  void aSyslogTimeIsInThePast() throws IOException {
    Instant time = Instant.now().minus(Duration.ofDays(200)).truncatedTo(ChronoUnit.SECONDS);
    String line =
        DateTimeFormatter.ofPattern("MMM ppd HH:mm:ss", Locale.US)
                .withZone(ZoneOffset.UTC)
                .format(time)
            + " web1 cron[1]: due 2020-01-01 00:00:00";
    assertThat(search(LocalHost.PLAIN, line, null, null, null, 0, 0))
        .map(LogEntry::time)
        .containsExactly(time);
  }

  @Test
  void grepFindsWhatJavaWould() throws IOException {
    var random = new Random(8);
    List<String> letters = List.of("a", "b", "é", "7", " ", ".", "-", "]", "'", "$", "\\", "%");
    List<String> atoms =
        List.of(
            "a",
            "b",
            "é",
            ".",
            "\\d",
            "\\w",
            "\\D",
            "\\s",
            "\\.",
            "\\$",
            "\\\\",
            "'",
            "%",
            "[a-b7]",
            "[^a\\]-]",
            "[é\\d.]",
            "(a|b7)",
            "(?:é.)",
            "-");
    List<String> repeats = List.of("", "", "", "*", "+", "?", "{2}", "{1,2}", "+?");
    List<String> lines =
        Stream.generate(
                () ->
                    random
                        .ints(random.nextInt(7), 0, letters.size())
                        .mapToObj(letters::get)
                        .collect(joining("", "x", "a")))
            .limit(200)
            .toList();
    for (int round = 0; round < 60; round++) {
      String pattern =
          IntStream.range(0, 1 + random.nextInt(3))
              .mapToObj(
                  _ ->
                      atoms.get(random.nextInt(atoms.size()))
                          + repeats.get(random.nextInt(repeats.size())))
              .collect(joining("", round % 3 == 0 ? "^x" : "", round % 4 == 0 ? "$" : ""));
      assertThat(search(LocalHost.PLAIN, String.join("\n", lines), pattern, null, null, 0, 0))
          .as(pattern)
          .map(LogEntry::text)
          .isEqualTo(lines.stream().filter(Pattern.compile(pattern).asPredicate()).toList());
    }
  }

  @Test
  void aPathologicalPatternEndsOrIsRefused() throws IOException {
    assertThat(
            search(LocalHost.PLAIN, "a".repeat(50_000) + "!", "^(a+)+(a|aa)*$", null, null, 0, 0))
        .isEmpty();
    for (String pattern :
        List.of(
            "(a*)*\\1",
            "((a{200}){200}){200}",
            "(?=a)",
            "a**",
            "(a",
            "a)",
            "[a",
            "a\\",
            "a{3,1}")) {
      assertThatThrownBy(() -> new GrepPattern(pattern))
          .as(pattern)
          .hasMessageContaining("The pattern has");
    }
  }

  @Test
  void similarEntriesAreCounted() throws IOException {
    var similar = new SimilarEntries(text -> text);
    search(
            LocalHost.PLAIN,
            LOG
                + "\n"
                + LOG.replace("17", "4f2a-99").replace("10:00", "11:30")
                + "\nMar  1 10:00:00 web1 user 'ann' from 10.0.0.1",
            "failed|user",
            null,
            null,
            0,
            0)
        .forEach(similar);
    assertThat(similar.largest(5))
        .map(group -> group.get("count") + " " + group.get("pattern").asText())
        .containsExactly(
            "2 <*> ERROR request <*> failed | java.lang.IllegalStateException: pool is empty",
            "1 <*> user <*> from <*>");
  }

  @Test
  void aJournalIsReadFromJournalctlsVerboseOutput() {
    var journal =
        new LogHost() {
          @Override
          public String name() {
            return "here";
          }

          @Override
          public void requireReadable(String path) {}

          @Override
          public String run(String script, Consumer<String> lines) {
            return LocalHost.PLAIN.run(
                "journalctl() { printf %s "
                    + Shell.quote(
                        """
            Sun 2026-03-01 10:00:00.000500 UTC [s=1;i=1]
                PRIORITY=6
                MESSAGE=ERROR it failed
            Sun 2026-03-01 10:00:00.000600 UTC [s=1;i=2]
                MESSAGE=\tat shop.Pool.take
                PRIORITY=6
            Sun 2026-03-01 10:00:00.000700 UTC [s=1;i=2a]
                MESSAGE= WARN 2026-03-01 10:00:00,000 Pool is low
                PRIORITY=6
            Sun 2026-03-01 10:00:01.000000 UTC [s=1;i=3]
                PRIORITY=4
                MESSAGE=status 500
                        second line
            """)
                    + "; }\n"
                    + script,
                lines);
          }
        };
    var found = new ArrayList<LogEntry>();
    LogSearcher.search(
        journal,
        new LogQuery(new LogSource.Journal("shop"), "500|Pool", LogQuery.Level.WARN, null, null),
        0,
        0,
        found::add);
    assertThat(found)
        .map(entry -> entry.time() + " " + entry.level() + " " + entry.text())
        .containsExactly(
            "2026-03-01T10:00:00.000500Z ERROR ERROR it failed\n\tat shop.Pool.take",
            "2026-03-01T10:00:00.000700Z WARN  WARN 2026-03-01 10:00:00,000 Pool is low",
            "2026-03-01T10:00:01Z WARN status 500\nsecond line");
    assertThat(
            new LogFollower(
                    journal,
                    new LogQuery(new LogSource.Journal("shop"), "nothing", null, null, null))
                .since(null)
                .position()
                .journal())
        .isEqualTo("s=1;i=3");
  }
}
