package dev.sluice.ssh.log;

import static java.util.Comparator.comparingLong;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.text.Names;
import dev.sluice.ssh.model.LogQuery;
import dev.sluice.ssh.model.LogSource;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Searches one host's files, journal, container or pod. The host does the filtering. */
public final class LogSearcher {
  private static final long CLOCK_DOUBT_SECONDS = 86_400;

  /** A smaller file is read sooner than a time is found in it. */
  private static final long SEEK_FROM_BYTES = 1 << 20;

  private LogSearcher() {}

  /** What a search came across besides its entries. */
  public record Tally(
      int files, long matches, long undated, long unlevelled, List<String> problems) {}

  /**
   * Hands over the latest {@code keep} matches of each file, oldest file first, or all of them if
   * that is 0.
   */
  public static Tally search(
      LogHost host, LogQuery query, int context, int keep, Consumer<LogEntry> entries) {
    var script = new LogScript(host, query, context, keep);
    var calls = new LinkedHashMap<String, String>();
    switch (query.source()) {
      case LogSource.Files(String path) -> {
        LogScript.Listing listing = script.list(path, false);
        if (listing.files().isEmpty()) {
          throw noFile(host, path);
        }
        files(listing, query.since())
            .forEach(file -> calls.put(file.path(), file(file, listing, query)));
      }
      case LogSource.Journal(String unit) -> calls.put(unit, journal(unit, query));
      case LogSource.Container(String name) -> calls.put(name, container(name, query));
      case LogSource.Pod pod -> calls.put(pod.pod(), pod(pod, query));
    }
    LogScript.Report report = script.read(calls, entries);
    return new Tally(
        calls.size(), report.matches(), report.undated(), report.unlevelled(), report.problems());
  }

  private static List<LogFile> files(LogScript.Listing listing, @Nullable Instant since) {
    // A file that was last written before the range began holds none of it.
    long oldest =
        since == null
            ? Long.MIN_VALUE
            : Math.min(since.getEpochSecond(), listing.now()) - CLOCK_DOUBT_SECONDS;
    return listing.files().stream()
        .filter(file -> file.modified() >= oldest)
        .sorted(
            comparingLong(LogFile::modified)
                .thenComparing(LogFile::path, Comparator.reverseOrder()))
        .toList();
  }

  static SluiceException noFile(LogHost host, String path) {
    return new SluiceException(
        ErrorCode.NOT_FOUND,
        "No file on '"
            + host.name()
            + "' that the login can see matches '"
            + Names.abbreviate(path)
            + "'.");
  }

  private static String file(LogFile file, LogScript.Listing listing, LogQuery query) {
    if (query.since() == null
        || file.size() < SEEK_FROM_BYTES
        || file.isPacked()
        || !file.decoder().isEmpty()) {
      return LogScript.call("search", file.path(), file.modified(), file.decoder());
    }
    var old = new OldLines(query.since(), listing, file.modified());
    return LogScript.call(
        "search_recent", file.path(), file.modified(), LineFilter.passedOver(query, old));
  }

  private static String container(String name, LogQuery query) {
    var words = new ArrayList<Object>(List.of("container", name));
    if (query.since() != null) {
      words.addAll(List.of("--since", wholeSeconds(query.since())));
    }
    if (query.until() != null) {
      words.addAll(List.of("--until", wholeSeconds(query.until().plusSeconds(1))));
    }
    return LogScript.call(words.toArray());
  }

  private static String pod(LogSource.Pod pod, LogQuery query) {
    var words = new ArrayList<Object>(List.of("pod", pod.pod()));
    if (pod.namespace() != null) {
      words.addAll(List.of("-n", pod.namespace()));
    }
    words.addAll(
        pod.container() == null ? List.of("--all-containers") : List.of("-c", pod.container()));
    if (query.since() != null) {
      words.add("--since-time=" + wholeSeconds(query.since()));
    }
    return LogScript.call(words.toArray());
  }

  private static Instant wholeSeconds(Instant time) {
    return Instant.ofEpochSecond(Math.max(0, time.getEpochSecond()));
  }

  private static String journal(String unit, LogQuery query) {
    var words = new ArrayList<Object>(List.of("journal", 0, "--unit=" + unit));
    if (query.since() != null) {
      words.add("--since=@" + Math.max(0, query.since().getEpochSecond()));
    }
    if (query.until() != null) {
      words.add("--until=@" + Math.max(0, query.until().getEpochSecond() + 1));
    }
    return LogScript.call(words.toArray());
  }
}
