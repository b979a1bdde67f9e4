package dev.sluice.sql.engine;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.rows.Rows;
import dev.sluice.sql.model.Sql;
import dev.sluice.sql.model.Trait;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Streams every row of a query, although rows may suddenly be too wide for a fetch. The query then
 * runs again, and fetches singly from there. The rows that the sink already has are skipped, and
 * must come out the same, so the sink gets the result of one run.
 */
public final class ResumableStream implements RowSink {
  private final RowSink sink;
  private final Set<Long> wideAfter = new HashSet<>();
  private Runnable fetchSingly = () -> {};
  private boolean named;
  private long delivered;
  private long deliveredHash;
  private long seen;
  private long seenHash;

  public ResumableStream(RowSink sink) {
    this.sink = sink;
  }

  /** Runs the query once. Returns false if it must run again, on another session. */
  public boolean run(Session session, Sql sql, Guard guard, boolean literals) {
    fetchSingly = session.fetches()::goSingly;
    seen = 0;
    seenHash = 0;
    Reads.check(session, guard);
    // Printed rows come one at a time, however wide they are.
    if (!literals
        && !named
        && guard.shownTo(sink) instanceof PrintedSink printed
        && session.print(sql, printed)) {
      return true;
    }
    try {
      var _ = session.run(sql, guard.shownTo(this), literals);
    } catch (SluiceException failure) {
      boolean fetchFailed =
          failure.code() == ErrorCode.TOO_LARGE
              && failure.getCause() instanceof SQLException
              && !session.engine().has(Trait.STREAMS_ROWS)
              && !session.engine().has(Trait.EMBEDDED);
      if (fetchFailed && seen > 0 && seen == delivered && wideAfter.add(seen)) {
        return false;
      }
      throw failure;
    }
    if (seen < delivered) {
      throw changed();
    }
    return true;
  }

  @Override
  public void columns(List<Rows.Column> columns) {
    if (!named) {
      named = true;
      sink.columns(columns);
    }
  }

  @Override
  public boolean row(ArrayNode values) {
    seen++;
    seenHash = seenHash * 1_000_003 + values.hashCode();
    if (!wideAfter.isEmpty() && wideAfter.contains(seen)) {
      fetchSingly.run();
    }
    if (seen <= delivered) {
      if (seen == delivered && seenHash != deliveredHash) {
        throw changed();
      }
      return true;
    }
    delivered = seen;
    deliveredHash = seenHash;
    return sink.row(values);
  }

  private static SluiceException changed() {
    return SluiceException.conflict(
            "The rows became too wide to fetch together, and a second run of the query gave other rows.")
        .hint("Add an ORDER BY, or select part of each large value.");
  }
}
