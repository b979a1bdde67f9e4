package dev.sluice.sql.dialect.mysql;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.sql.engine.Session;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.OptionalInt;
import java.util.TreeMap;

/**
 * A session's time zone, in which the server prints each TIMESTAMP. Its name is mostly just SYSTEM,
 * so the server is asked when its clocks change.
 *
 * @param offsets the seconds ahead of UTC, by the epoch second from which they hold
 */
record MysqlZone(NavigableMap<Long, Integer> offsets) {
  static final MysqlZone UNKNOWN = new MysqlZone(Collections.emptyNavigableMap());

  private static final long DAY = Duration.ofDays(1).toSeconds();

  static MysqlZone ask(Session session, String name) {
    var offsets = new TreeMap<Long, Integer>();
    if (name.matches("UTC|[+-]\\d\\d:\\d\\d")) {
      offsets.put(
          Long.MIN_VALUE, ZoneId.of(name).getRules().getOffset(Instant.EPOCH).getTotalSeconds());
      return new MysqlZone(offsets);
    }
    try {
      for (ArrayNode change : session.ask("clock changes", List.of())) {
        offsets.put(change.get(0).asLong(), change.get(1).asInt());
      }
    } catch (SluiceException e) {
      // Before version 8, MySQL has no recursive queries.
      e.rethrowUnless(ErrorCode.QUERY_ERROR);
    }
    return new MysqlZone(offsets);
  }

  /** The offset of a local time. One that the clocks showed twice has none that can be known. */
  OptionalInt offsetOf(LocalDateTime local) {
    if (offsets.isEmpty()) {
      return OptionalInt.empty();
    }
    long seconds = local.toEpochSecond(ZoneOffset.UTC);
    int before = offsetAt(seconds - DAY);
    int after = offsetAt(seconds + DAY);
    boolean fitsBefore = offsetAt(seconds - before) == before;
    boolean fitsAfter = offsetAt(seconds - after) == after;
    return before != after && fitsBefore == fitsAfter
        ? OptionalInt.empty()
        : OptionalInt.of(fitsBefore ? before : after);
  }

  private int offsetAt(long second) {
    return requireNonNullElse(offsets.floorEntry(second), offsets.firstEntry()).getValue();
  }
}
