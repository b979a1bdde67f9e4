package dev.sluice.store;

import dev.sluice.core.Json;
import dev.sluice.core.saved.ItemGroup;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Where the entries about changes are kept, such as their undo. Every write uses them, so that must
 * be quick, and together they must stay within a limit.
 */
abstract sealed class ChangeRecords permits ChangeRecordFiles, ChangeRecordRows {

  static final int MAX_RECORDS = 100_000;
  static final long MAX_BYTES = 1L << 30;

  /** What a record counts as at least, so that many small ones also lead to a sweep. */
  private static final long MIN_WEIGHT = MAX_BYTES / MAX_RECORDS;

  private final AtomicLong weightSinceSweep = new AtomicLong();

  /** Returns once the record is on disk. Now and then it drops the oldest ones first. */
  final void keep(String workspaceId, String id, Record value, Duration keep, Instant now) {
    String body = Json.write(value);
    long weight = Math.max(MIN_WEIGHT, body.length());
    if (weightSinceSweep.addAndGet(weight) > MAX_BYTES / 32) {
      weightSinceSweep.set(0);
      sweep(now, MAX_RECORDS, MAX_BYTES);
    }
    write(ItemGroup.of(value.getClass(), workspaceId), id, body, keep, now);
  }

  abstract void write(ItemGroup group, String id, String body, Duration keep, Instant now);

  abstract <T> Optional<T> find(String workspaceId, Class<T> type, String id, long now);

  /** Finds a record that is not a row of the entry table. */
  abstract <T> Optional<T> findOutsideTable(String workspaceId, Class<T> type, String id, long now);

  /** Drops the records that have expired, and the oldest of those past a limit. */
  abstract void sweep(Instant now, int maxRecords, long maxBytes);

  /** Drops what a deleted workspace kept outside the entry table. */
  abstract void forget(String workspaceId);
}
