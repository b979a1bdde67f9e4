package dev.sluice.sql.migration;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a change does to one table.
 *
 * @param rows an estimate
 * @param lock the engine's own name for the lock
 * @param algorithm the engine's own name for the way it makes the change, if it has several
 * @param heldBy the sessions that hold a conflicting lock now
 */
public record TableLock(
    String table,
    Blocks blocks,
    Work work,
    long rows,
    long bytes,
    String lock,
    @Nullable String algorithm,
    List<Blocker> heldBy) {
  private static final long MANY_ROWS = 10_000;
  private static final long MANY_BYTES = 16 << 20;
  private static final int MAX_HOLDERS = 3;

  /** Whether the work takes long enough for an application to notice. */
  public boolean takesLong() {
    return work != Work.NONE && (rows > MANY_ROWS || bytes > MANY_BYTES);
  }

  ObjectNode toJson(boolean withQueries) {
    ObjectNode json =
        Json.object()
            .put("table", table)
            .put("blocks", blocks.label())
            .put("work", work.label())
            .put("rows", rows)
            .put("bytes", bytes)
            .put("lock", lock)
            .put("algorithm", algorithm)
            .removeNulls();
    heldBy.stream()
        .limit(MAX_HOLDERS)
        .forEach(holder -> json.withArrayProperty("heldBy").add(holder.toJson(withQueries)));
    return heldBy.size() > MAX_HOLDERS ? json.put("holders", heldBy.size()) : json;
  }
}
