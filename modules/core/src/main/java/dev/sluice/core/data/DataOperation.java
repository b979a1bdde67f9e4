package dev.sluice.core.data;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.plan.Operation;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.ssh.SshConnection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Captures, feeds, charts and log searches. Those that read a source do it by a call of their own,
 * which is judged as a read.
 */
public sealed interface DataOperation<R> extends Operation<R> {
  @Override
  default @Nullable String target() {
    return null;
  }

  record Capture(String table, Source source) implements DataOperation<ObjectNode> {}

  record Import(String table, String path, ImportOptions options)
      implements DataOperation<ObjectNode> {}

  record Drop(String table) implements DataOperation<ObjectNode> {}

  record ListTables() implements DataOperation<ObjectNode> {}

  record ReadHistory(HistoryQuestion question) implements DataOperation<ObjectNode> {}

  record AddFeed(String name, String table, Source source, long everyMs, long retentionMs)
      implements DataOperation<ObjectNode> {}

  record SwitchFeed(Saved<Feed> feed, boolean on) implements DataOperation<ObjectNode> {}

  record RemoveFeed(Saved<Feed> feed) implements DataOperation<ObjectNode> {}

  record ListFeeds(List<Saved<Feed>> feeds) implements DataOperation<ObjectNode> {}

  /** Draws a chart and, if {@code save} is set, keeps it under its name once it has been drawn. */
  record Draw(String name, Chart chart, Canvas canvas, boolean save)
      implements DataOperation<ObjectNode> {}

  record DeleteChart(Saved<Chart> chart) implements DataOperation<ObjectNode> {}

  /** Reads of logs on SSH hosts. */
  sealed interface OnLogs extends DataOperation<ObjectNode> {
    List<Saved<SshConnection>> connections();

    LogQuery query();

    @Override
    default String target() {
      return connections().stream().map(Saved::name).collect(joining(","));
    }
  }

  /** The latest {@code limit} matches, or the largest groups of similar ones. */
  record SearchLogs(
      List<Saved<SshConnection>> connections,
      LogQuery query,
      int context,
      boolean group,
      @Nullable Integer limit)
      implements OnLogs {}

  /** The matches that were written since {@code cursor} was given out. */
  record FollowLogs(List<Saved<SshConnection>> connections, LogQuery query, @Nullable String cursor)
      implements OnLogs {}

  record ReadManual(@Nullable String topic, @Nullable String search)
      implements DataOperation<ObjectNode> {}
}
