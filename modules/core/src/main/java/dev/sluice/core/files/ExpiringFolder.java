package dev.sluice.core.files;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A folder whose files are deleted when they are too old, too many or too large in all. */
public record ExpiringFolder(Path path, Duration keep, int maxFiles, long maxBytes) {
  private record Dated(File file, long modified) {}

  /** Deletes the files that are past a limit, keeping the newest and those being written. */
  public void sweep(Instant now) {
    sweep(now, _ -> true);
  }

  /** Files that do not expire are neither counted nor deleted. */
  void sweep(Instant now, Predicate<File> expires) {
    // Each time is read once, since another process may change it during the sort.
    List<Dated> newestFirst =
        files()
            .filter(expires)
            .map(file -> new Dated(file, file.lastModified()))
            .sorted(comparingLong(Dated::modified).thenComparing(Dated::file).reversed())
            .toList();
    long oldest = now.minus(keep).toEpochMilli();
    long bytes = 0;
    int count = 0;
    for (Dated dated : newestFirst) {
      if (StagedFile.isUnfinished(dated.file().getName()) && dated.modified() >= oldest) {
        continue;
      }
      bytes += dated.file().length();
      if (++count > maxFiles || bytes > maxBytes || dated.modified() < oldest) {
        var _ = dated.file().delete();
      }
    }
  }

  public Stream<File> files() {
    return filesIn(path);
  }

  /** None if the folder is missing. */
  public static Stream<File> filesIn(Path folder) {
    return Stream.of(requireNonNullElse(folder.toFile().listFiles(), new File[0]));
  }
}
