package dev.sluice.store;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.files.Home;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The hash-chained record of every call. */
public interface ActivityLog {
  static ActivityLog in(Home home) {
    return new FileActivityLog(home.folder("activity"), FileActivityLog.SEGMENT_BYTES);
  }

  /**
   * Adds a record and returns its number.
   *
   * @param durable whether it must be on disk before this returns
   */
  long append(ObjectNode event, boolean durable);

  /** For a record whose call has no time left to wait for the log. */
  default void appendLater(ObjectNode event) {
    var _ = CompletableFuture.supplyAsync(() -> append(event, false), Thread::startVirtualThread);
  }

  /**
   * The records that pass the filter, from the newest back, read as they are needed. The others are
   * not parsed. Close the stream.
   */
  Stream<ObjectNode> newestFirst(LineFilter filter);

  /**
   * The newest of the records numbered above {@code after} and up to {@code last}, oldest first.
   */
  default List<ObjectNode> newest(int limit, long after, long last) {
    try (Stream<ObjectNode> records = newestFirst((seq, _) -> seq <= last)) {
      return records
          .takeWhile(record -> record.path("seq").asLong() > after)
          .limit(limit)
          .toList()
          .reversed();
    }
  }

  /** Looks at a record's number and its compact JSON. */
  interface LineFilter {
    boolean passes(long seq, String json);
  }

  /** Checks the whole chain, and names the first record that does not fit it. */
  ObjectNode verify();
}
