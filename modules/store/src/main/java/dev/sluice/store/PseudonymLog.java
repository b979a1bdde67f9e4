package dev.sluice.store;

import java.time.Duration;
import java.util.stream.Stream;

/**
 * Where the values behind pseudonyms are kept, in batches that are already encrypted. Each
 * workspace has books of them, and a book's oldest batches are dropped when they are too old or too
 * large in all.
 */
interface PseudonymLog {
  Duration KEPT_FOR = Duration.ofDays(30);
  long MAX_BYTES = 64 << 20;

  /** {@code batch} is one line of ASCII. */
  void append(String book, String batch);

  /** Roughly the newest first. A batch that a dying process was writing may be incomplete. */
  Stream<String> batches(String book);
}
