package dev.sluice.ssh.model;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.plan.LocalOperation;
import dev.sluice.core.plan.OnConnection;
import dev.sluice.core.plan.Operation;
import dev.sluice.core.saved.Saved;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Work on SSH hosts, and on what Sluice keeps about them. */
public sealed interface SshOperation<R> extends Operation<R> {
  /** Work on the host of one saved connection. */
  sealed interface OnHost<R> extends SshOperation<R>, OnConnection<SshConnection, R> {}

  /** The same work on several hosts. */
  sealed interface OnHosts extends SshOperation<ObjectNode> {
    List<Saved<SshConnection>> connections();

    @Override
    default String target() {
      return connections().stream().map(Saved::name).collect(joining(","));
    }

    @Override
    default List<Saved<?>> uses() {
      return List.copyOf(connections());
    }
  }

  /** A read that stays on this machine. */
  sealed interface Local<R> extends SshOperation<R>, LocalOperation<R> {}

  record Run(List<Saved<SshConnection>> connections, RemoteCommand command) implements OnHosts {}

  record TestLogin(Saved<SshConnection> connection) implements OnHost<ObjectNode> {}

  /**
   * The key with that fingerprint, of the first host on the route that is not trusted yet, or else
   * of the last.
   */
  record FindHostKey(Saved<SshConnection> connection, @Nullable String fingerprint)
      implements OnHost<HostKey> {}

  /** Bytes from {@code offset}, or the last {@code tail} lines, or else the file from its start. */
  record ReadFile(
      Saved<SshConnection> connection,
      String path,
      @Nullable Long offset,
      @Nullable Integer length,
      @Nullable Integer tail)
      implements OnHost<ObjectNode> {}

  record ListFolder(Saved<SshConnection> connection, String path, int offset, int limit)
      implements OnHost<ObjectNode> {}

  record ChangeFile(Saved<SshConnection> connection, String path, FileChange change)
      implements OnHost<ObjectNode> {
    @Override
    public Optional<Operation<ObjectNode>> withEarlierUndo(Operation<?> earlier) {
      if (change instanceof FileChange.Restore(var later)
          && earlier instanceof ChangeFile(var host, var file, FileChange.Restore(var older))
          && file.equals(path)
          && host.value().address().equals(connection.value().address())) {
        var both = new FileChange.Restore(Stream.concat(later.stream(), older.stream()).toList());
        return Optional.of(new ChangeFile(connection, path, both));
      }
      return Optional.empty();
    }
  }

  record Download(Saved<SshConnection> connection, String path, String localPath, boolean overwrite)
      implements OnHost<ObjectNode> {}

  record StartJob(Saved<SshConnection> connection, RemoteCommand command)
      implements OnHost<ObjectNode> {}

  record ReadJob(
      Saved<SshConnection> connection,
      SshJob job,
      @Nullable Long offset,
      @Nullable Integer tail,
      int waitMs)
      implements OnHost<ObjectNode> {}

  record CancelJob(Saved<SshConnection> connection, SshJob job) implements OnHost<ObjectNode> {}

  record ListJobs(List<Saved<SshConnection>> connections, List<SshJob> jobs) implements OnHosts {}

  /** Reads of logs. */
  sealed interface OnLogs extends OnHosts {
    LogQuery query();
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

  record FindJob(String id) implements Local<SshJob> {}

  record RecentJobs(@Nullable String connection, int limit) implements Local<List<SshJob>> {}

  record FindUndo(String id) implements Local<FileUndo> {}

  /** The hosts that an OpenSSH client configuration names, or only {@code hosts}. */
  record ReadConfig(@Nullable String path, List<String> hosts) implements Local<ConfiguredHosts> {}

  /** Connections by their alias, and why each of the other aliases cannot be one. */
  record ConfiguredHosts(
      SequencedMap<String, SshConnection> usable, SequencedMap<String, String> skipped) {}
}
