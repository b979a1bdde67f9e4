package dev.sluice.ssh.actions;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.Classification;
import dev.sluice.core.Effect;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Ids;
import dev.sluice.core.Json;
import dev.sluice.core.JsonSize;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.Call;
import dev.sluice.core.area.Preview;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.text.Names;
import dev.sluice.ssh.engine.Jobs;
import dev.sluice.ssh.engine.RemoteFile;
import dev.sluice.ssh.engine.RemoteFiles;
import dev.sluice.ssh.engine.Route;
import dev.sluice.ssh.model.SshConnection;
import dev.sluice.ssh.model.SshJob;
import dev.sluice.ssh.model.SshOperation;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/**
 * Starts, follows, lists and cancels jobs. The store lists them, and their host keeps their state
 * and output.
 */
record JobActions(Hosts hosts, Call call) {
  private static final Duration KEEP = Duration.ofDays(30);
  private static final Duration POLL = Duration.ofMillis(250);
  private static final int MAX_LISTED = 10_000;
  private static final int SHOWN_COMMAND_BYTES = 300;
  private static final int STATE_BYTES = 600;

  Action<ObjectNode> start(SshOperation.StartJob start) {
    var judged = new JudgedCommand(start.command(), hosts, call);
    List<Saved<SshConnection>> host = List.of(start.connection());
    return Action.of(
        judged.byText().orGraver(Classification.write("it leaves a job running")),
        () ->
            new Preview(
                RunAction.shown(host, start.command()), NullNode.instance, judged.onHosts(host)),
        () -> {
          judged.verifyOn(start.connection());
          return launch(start);
        });
  }

  Action<ObjectNode> cancel(SshOperation.CancelJob cancel) {
    SshJob job = cancel.job();
    Classification found =
        job.startedBy().equals(call.caller().principal())
            ? new Classification(Effect.ORGANIZE, "it cancels the caller's own job")
            : Classification.write("it cancels a job that someone else started");
    Function<Route, Jobs.State> stop =
        route -> hosts.engine().jobs().cancel(route, job.id(), call.cancellation());
    return Action.of(
        found,
        () -> Preview.of(job.describe()),
        () -> describe(job, Hosts.on(call, cancel.connection(), stop)));
  }

  /** The state is taken before the output, so that an ended job's output is complete. */
  ObjectNode read(SshOperation.ReadJob read) {
    long until =
        System.nanoTime() + call.atMostUntilTimeout(Duration.ofMillis(read.waitMs())).toNanos();
    Jobs.State state = states(read.connection(), List.of(read.job())).getFirst();
    while (state.status() == Jobs.Status.RUNNING && System.nanoTime() - until < 0) {
      call.cancellation().sleep(POLL);
      state = states(read.connection(), List.of(read.job())).getFirst();
    }
    ObjectNode result = describe(read.job(), state);
    String path = state.outputPath();
    return hosts.withFiles(
        call, read.connection(), path, files -> result.setAll(output(read, files, path)));
  }

  private ObjectNode output(SshOperation.ReadJob read, RemoteFiles files, String path)
      throws IOException {
    Optional<RemoteFile> output = files.find(path);
    if (output.isEmpty()) {
      return Json.object();
    }
    FileReads.refuseSecret(hosts.paths().reading(files.realPath(path)));
    int maxBytes = call.trace().maxBytes();
    int room = maxBytes == Integer.MAX_VALUE ? maxBytes : maxBytes - STATE_BYTES;
    var reader = new Excerpt.Reader(files, output.get(), call.masker(), room);
    Excerpt excerpt =
        read.tail() != null
            ? reader.tail(read.tail())
            : reader.range(requireNonNullElse(read.offset(), 0L), null);
    return excerpt.toJson("output").put("nextOffset", excerpt.end());
  }

  ObjectNode list(SshOperation.ListJobs list) {
    var described = new ConcurrentHashMap<SshJob, ObjectNode>();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (Saved<SshConnection> connection : list.connections()) {
        threads.execute(() -> describeAll(connection, list.jobs(), described));
      }
    }
    String gone = "Its connection was changed or deleted.";
    return Json.listing(
        "jobs", list.jobs(), job -> described.getOrDefault(job, unknown(job, gone)));
  }

  SshJob find(String id) {
    return call.entries(entries -> entries.find(SshJob.class, id))
        .orElseThrow(
            () ->
                SluiceException.notFound(
                        "There is no job '" + Names.abbreviate(id) + "' in this workspace.")
                    .hint("ssh_list_jobs shows those of the last 30 days."));
  }

  List<SshJob> recent(SshOperation.RecentJobs recent) {
    String only = recent.connection();
    int read = only == null ? recent.limit() : MAX_LISTED;
    return call.entries(entries -> entries.newest(SshJob.class, read)).stream()
        .filter(job -> only == null || job.connection().equals(only))
        .limit(recent.limit())
        .toList();
  }

  /** It is recorded first, so that no job runs of which Sluice knows nothing. */
  private ObjectNode launch(SshOperation.StartJob start) {
    String command =
        JsonSize.fit(
                TextNode.valueOf(call.masker().mask(start.command().text())), SHOWN_COMMAND_BYTES)
            .asText();
    var job =
        new SshJob(
            Ids.next(),
            start.connection().name(),
            start.connection().value().address(),
            command,
            call.clock().instant().truncatedTo(ChronoUnit.SECONDS),
            call.caller().principal());
    call.trace().note("job", job.id());
    call.entries(
        entries -> {
          entries.put(job.id(), job, KEEP);
          return job;
        });
    try {
      return Hosts.on(
          call,
          start.connection(),
          route -> {
            hosts.engine().jobs().start(route, job.id(), start.command(), call.cancellation());
            return job.describe().put("status", Jobs.Status.RUNNING.label());
          });
    } catch (SluiceException failure) {
      if (failure.code() == ErrorCode.OUTCOME_UNKNOWN) {
        throw failure.attach(Json.object().put("job", job.id()));
      }
      call.entries(entries -> entries.remove(SshJob.class, job.id()));
      throw failure;
    }
  }

  private void describeAll(
      Saved<SshConnection> connection, List<SshJob> all, Map<SshJob, ObjectNode> described) {
    List<SshJob> jobs =
        all.stream()
            .filter(
                job ->
                    job.connection().equals(connection.name())
                        && job.address().equals(connection.value().address()))
            .toList();
    try {
      Iterator<Jobs.State> states = states(connection, jobs).iterator();
      jobs.forEach(job -> described.put(job, describe(job, states.next())));
    } catch (SluiceException failure) {
      jobs.forEach(job -> described.put(job, unknown(job, failure.getMessage())));
    }
  }

  private List<Jobs.State> states(Saved<SshConnection> connection, List<SshJob> jobs) {
    List<String> ids = jobs.stream().map(SshJob::id).toList();
    return Hosts.on(
        call, connection, route -> hosts.engine().jobs().states(route, ids, call.cancellation()));
  }

  private static ObjectNode describe(SshJob job, Jobs.State state) {
    return Json.sparse(
        job.describe()
            .put("status", state.status().label())
            .put("exitCode", state.exitCode())
            .put("outputDropped", state.outputFull()));
  }

  private static ObjectNode unknown(SshJob job, String why) {
    return job.describe().put("status", "unknown").put("problem", why);
  }
}
