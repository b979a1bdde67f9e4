package dev.sluice.ssh.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import dev.sluice.core.Digests;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.ssh.model.LogQuery;
import dev.sluice.ssh.model.LogSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads what one host's log has gained since a position, whether it was renamed, copied and
 * truncated, or compressed meanwhile.
 */
public final class LogFollower {
  private static final long BYTES_AT_ONCE = 4 << 20;
  private static final long BYTES_AT_START = 1 << 20;
  private static final int JOURNAL_AT_ONCE = 10_000;
  private static final int JOURNAL_AT_START = 1000;
  private static final long QUIET_SECONDS = 2;

  /** The offset of a file that was rotated before the log was followed, and is never read. */
  private static final long PAST = Long.MAX_VALUE;

  private final LogHost host;
  private final LogQuery query;
  private final LogScript script;
  private final List<LogEntry> entries = new ArrayList<>();
  private long budget = BYTES_AT_ONCE;
  private boolean more;

  /**
   * How far a host's log has been read.
   *
   * @param time the host's clock then, in seconds
   * @param journal journald's own cursor
   */
  public record Position(long time, List<Mark> marks, @Nullable String journal) {}

  /**
   * How far one file has been read. It is known by the hash of its first {@code head} hex digits.
   *
   * @param size its size when it was last seen
   * @param length the same after decompression
   */
  public record Mark(
      long inode, int head, String hash, boolean live, long size, long length, long offset) {
    boolean fits(LogFile file) {
      return (file.isPacked() || offset == PAST || file.size() >= offset)
          && file.head().length() >= head
          && head >= 0
          && hash.equals(hashOf(file.head().substring(0, head)));
    }
  }

  /**
   * {@code more} says that the log was not read to its end; {@code gap}, why entries may have been
   * missed.
   */
  public record NewEntries(
      List<LogEntry> entries, Position position, boolean more, @Nullable String gap) {}

  public LogFollower(LogHost host, LogQuery query) {
    this.host = host;
    this.query = query;
    script = new LogScript(host, query, 0, 0);
  }

  public NewEntries since(@Nullable Position position) {
    return switch (query.source()) {
      case LogSource.Files(String path) -> files(path, position);
      case LogSource.Journal(String unit) ->
          journal(unit, position == null ? null : position.journal());
      case LogSource.Container _, LogSource.Pod _ ->
          throw SluiceException.badParams("Only a file or a journald unit can be followed.");
    };
  }

  private NewEntries journal(String unit, @Nullable String cursor) {
    String[] progress =
        read(
                unit,
                LogScript.call(
                    "journal",
                    JOURNAL_AT_ONCE,
                    "--unit=" + unit,
                    cursor == null ? "--lines=" + JOURNAL_AT_START : "--after-cursor=" + cursor))
            .split(" ");
    return new NewEntries(
        entries,
        new Position(0, List.of(), progress[0].isEmpty() ? cursor : progress[0]),
        progress.length > 1,
        null);
  }

  private NewEntries files(String path, @Nullable Position before) {
    LogScript.Listing listing = script.list(path, true);
    requireNone(listing.problems());
    if (listing.files().isEmpty()) {
      throw LogSearcher.noFile(host, path);
    }
    List<LogFile> files =
        listing.files().stream()
            .filter(file -> !file.head().isEmpty())
            .sorted(
                comparing(LogFile::live)
                    .thenComparingLong(LogFile::modified)
                    .thenComparing(LogFile::path, Comparator.reverseOrder()))
            .toList();
    var unmatched = new ArrayList<>(before == null ? List.of() : before.marks());
    Map<LogFile, Mark> matched = matchMarks(files, unmatched);
    var marks = new ArrayList<Mark>();
    for (LogFile file : files) {
      Mark known = matched.get(file);
      if (known != null || !isCopy(file, files, matched)) {
        marks.add(advance(file, known, before, listing.now()));
      }
    }
    if ((before == null || !marks.equals(before.marks())) && hasRotatedSince(listing, path)) {
      if (before == null) {
        throw SluiceException.conflict("The log was rotated while it was being read. Try again.");
      }
      return new NewEntries(List.of(), before, true, null);
    }
    boolean lost =
        unmatched.stream().anyMatch(mark -> mark.live() || mark.offset() < mark.length());
    return new NewEntries(
        entries,
        new Position(listing.now(), marks, null),
        more,
        lost
            ? "A log on '"
                + host.name()
                + "' was deleted or truncated with no copy beside it, so its last entries may be missing."
            : null);
  }

  /** A renamed file keeps its inode; a copied or compressed one, only its content. */
  private static Map<LogFile, Mark> matchMarks(List<LogFile> files, List<Mark> unmatched) {
    var matched = new HashMap<LogFile, Mark>();
    for (boolean sameInode : List.of(true, false)) {
      for (LogFile file :
          files.stream()
              .sorted(comparing(LogFile::isPacked))
              .filter(each -> !matched.containsKey(each))
              .toList()) {
        unmatched.stream()
            .filter(mark -> (!sameInode || mark.inode() == file.inode()) && mark.fits(file))
            .findFirst()
            .ifPresent(
                mark -> {
                  matched.put(file, mark);
                  unmatched.remove(mark);
                });
      }
    }
    return matched;
  }

  /**
   * In the middle of a rotation the same entries are in two files, of which the newer is left for
   * later.
   */
  private static boolean isCopy(LogFile file, List<LogFile> files, Map<LogFile, Mark> matched) {
    return !file.live()
        && files.stream()
            .anyMatch(
                other ->
                    !other.equals(file)
                        && other.head().startsWith(file.head())
                        && (other.live()
                            || matched.containsKey(other)
                            || (file.isPacked() && !other.isPacked())));
  }

  private Mark advance(LogFile file, @Nullable Mark known, @Nullable Position before, long now) {
    boolean past =
        known == null && !file.live() && (before == null || file.modified() < before.time());
    if (past || (known != null && known.offset() == PAST)) {
      return mark(file, file.size(), PAST);
    }
    boolean unchanged =
        known != null && known.size() == file.size() && known.inode() == file.inode();
    long length =
        !file.isPacked()
            ? file.size()
            : known != null && unchanged
                ? known.length()
                : Long.parseLong(read(file.path(), LogScript.call("measure", file.path())));
    long offset =
        known != null
            ? Math.max(0, known.offset())
            : before == null ? Math.max(0, length - BYTES_AT_START) : 0;
    long wanted = Math.min(length - offset, budget);
    more |= wanted < length - offset;
    if (wanted <= 0) {
      return mark(file, length, offset);
    }
    boolean quiet = unchanged || file.isPacked() || now - file.modified() >= QUIET_SECONDS;
    String ending = wanted < length - offset || !quiet ? "entries" : file.live() ? "lines" : "all";
    long taken = part(file, offset, wanted, ending, known == null && offset > 0);
    if (taken == 0 && wanted == BYTES_AT_ONCE) {
      taken = part(file, offset, wanted, "all", false);
    }
    budget -= wanted;
    return mark(file, length, offset + taken);
  }

  private long part(LogFile file, long offset, long length, String ending, boolean midLine) {
    if (!file.charset().equals(UTF_8)) {
      requireNone(List.of(file.path() + " is in UTF-16, so it can be searched but not followed."));
    }
    return Long.parseLong(
        read(
            file.path(),
            LogScript.call(
                "part",
                file.path(),
                file.modified(),
                offset,
                length,
                ending,
                midLine ? 1 : 0,
                file.decoder())));
  }

  /** After a rotation, what was read under a name may have come from another file. */
  private boolean hasRotatedSince(LogScript.Listing listing, String path) {
    List<LogFile> now = script.list(path, true).files();
    return now.size() != listing.files().size()
        || !listing.files().stream()
            .allMatch(earlier -> now.stream().anyMatch(file -> file.continues(earlier)));
  }

  private String read(String source, String call) {
    LogScript.Report report = script.read(source, call, entries::add);
    requireNone(report.problems());
    return report.progress();
  }

  private void requireNone(List<String> problems) {
    if (!problems.isEmpty()) {
      throw new SluiceException(
          ErrorCode.QUERY_ERROR, "On '" + host.name() + "': " + String.join(" ", problems));
    }
  }

  private static Mark mark(LogFile file, long length, long offset) {
    return new Mark(
        file.inode(),
        file.head().length(),
        hashOf(file.head()),
        file.live(),
        file.size(),
        length,
        offset);
  }

  private static String hashOf(String head) {
    return Digests.sha256Hex(head.getBytes(UTF_8)).substring(0, 16);
  }
}
