package dev.sluice.store;

import dev.sluice.core.SluiceException;
import dev.sluice.core.files.Exports;
import dev.sluice.core.files.Home;
import dev.sluice.core.files.ScratchFolder;
import dev.sluice.core.files.StagedFile;
import java.io.File;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Timer;
import java.util.TimerTask;

/** Removes from a home what killed processes left, and what has expired. */
public record Housekeeping(Home home, Store store, Clock clock) {
  private static final Duration INTERVAL = Duration.ofHours(1);

  /** The folders in which single files are staged. No call takes more than a day to write one. */
  private static final List<String> STAGING =
      List.of("store", "undo", "ssh-undo", "downloads", "backups", Exports.FOLDER);

  private static final Duration LONGEST_CALL = Duration.ofDays(1);

  /** Sweeps now, and then once an hour for as long as the timer is not cancelled. */
  public Timer start() {
    var timer = new Timer("sluice-housekeeping", true);
    timer.schedule(
        new TimerTask() {
          @Override
          public void run() {
            sweep();
          }
        },
        INTERVAL.toMillis(),
        INTERVAL.toMillis());
    sweep();
    return timer;
  }

  /** Expired files are looked for only if no process has done that in the last hour. */
  void sweep() {
    try {
      UnfinishedBackup.removeAbandoned(home);
      ScratchFolder.removeAbandoned(home.path().resolve(Exports.FOLDER));
      File marker = home.path().resolve("store/swept").toFile();
      Instant now = clock.instant();
      if (marker.lastModified() < now.minus(INTERVAL).toEpochMilli()) {
        var _ = home.folder("store");
        var _ = marker.createNewFile();
        var _ = marker.setLastModified(now.toEpochMilli());
        removeExpired(now);
      }
    } catch (IOException | SluiceException unswept) {
      // A home that cannot be written to, or a store that is away, must not stop a process.
    }
  }

  private void removeExpired(Instant now) {
    new Exports(home).sweep(now);
    for (String folder : STAGING) {
      StagedFile.removeOlderThan(now.minus(LONGEST_CALL), home.path().resolve(folder));
    }
    store.sweepChangeRecords();
  }
}
