package dev.sluice.ssh.actions;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.AreaContext;
import dev.sluice.core.area.Binder;
import dev.sluice.core.area.Call;
import dev.sluice.core.net.Tunnel;
import dev.sluice.core.plan.OpenTunnel;
import dev.sluice.core.plan.Operation;
import dev.sluice.core.saved.Saved;
import dev.sluice.ssh.engine.SshConfig;
import dev.sluice.ssh.engine.SshEngine;
import dev.sluice.ssh.model.HostKey;
import dev.sluice.ssh.model.SshConnection;
import dev.sluice.ssh.model.SshOperation;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Binds SSH operations to the classifier and the engine. */
public final class SshActions implements Binder {
  private final AreaContext context;
  private final Hosts hosts;

  public SshActions(AreaContext context) {
    this.context = context;
    hosts = Hosts.of(context.home());
  }

  @Override
  public Action<?> bind(Operation<?> given, Call call) {
    if (given instanceof OpenTunnel tunnel) {
      return Action.reading(() -> open(tunnel, call));
    }
    var operation = (SshOperation<?>) given;
    var jobs = new JobActions(hosts, call);
    return switch (operation) {
      case SshOperation.Run run -> new RunAction(run, hosts, call);
      case SshOperation.OnLogs read -> new LogAction(read, hosts, call);
      case SshOperation.TestLogin test -> Action.reading(() -> testLogin(test, call));
      case SshOperation.FindHostKey find -> Action.reading(() -> findKey(find, call));
      case SshOperation.ReadFile read -> new FileReads(hosts, call).read(read);
      case SshOperation.ListFolder list -> new FileReads(hosts, call).list(list);
      case SshOperation.Download download -> new DownloadAction(download, hosts, call);
      case SshOperation.ChangeFile change -> new ChangeFileAction(change, hosts, call);
      case SshOperation.FindUndo find ->
          Action.reading(() -> new FileUndoStore(call).find(find.id()));
      case SshOperation.StartJob start -> jobs.start(start);
      case SshOperation.ReadJob read -> Action.reading(() -> jobs.read(read));
      case SshOperation.CancelJob cancel -> jobs.cancel(cancel);
      case SshOperation.ListJobs list -> Action.reading(() -> jobs.list(list));
      case SshOperation.FindJob find -> Action.reading(() -> jobs.find(find.id()));
      case SshOperation.RecentJobs recent -> Action.reading(() -> jobs.recent(recent));
      case SshOperation.ReadConfig read ->
          Action.reading(() -> config(read.path()).hosts(read.hosts()));
    };
  }

  private Tunnel open(OpenTunnel tunnel, Call call) {
    String via = tunnel.via();
    // Not from the call's scope: a token that names the connection behind it sees no other.
    Saved<SshConnection> connection =
        context
            .find(call.workspace().id(), SshConnection.class, via)
            .orElseGet(() -> call.scope().get(SshConnection.class, via));
    if (connection.agentEdited()) {
      // Whoever decides where a tunnel leads would get the password that is sent through it.
      throw SluiceException.denied(
              "The SSH connection '"
                  + via
                  + "' was last saved by an agent, so it carries no tunnel.")
          .hint("The operator can check it, and save it again with ssh update-connection.");
    }
    return Hosts.on(call, connection, route -> hosts.engine().tunnel(route, call.cancellation()));
  }

  @Override
  public void close() {
    hosts.engine().close();
  }

  private SshConfig config(@Nullable String path) {
    return path == null
        ? SshConfig.usual(hosts.user(), Path.of("/etc/ssh"))
        : new SshConfig(hosts.user().resolve(path), hosts.user());
  }

  private ObjectNode testLogin(SshOperation.TestLogin test, Call call) {
    long started = System.nanoTime();
    SshEngine.Greeting greeting =
        Hosts.on(
            call, test.connection(), route -> hosts.engine().greet(route, call.cancellation()));
    return Json.object()
        .put("ok", true)
        .put("connection", test.connection().name())
        .put("server", greeting.server())
        .put("keyType", greeting.key().keyType())
        .put("fingerprint", greeting.key().fingerprint())
        .put("ms", Duration.ofNanos(System.nanoTime() - started).toMillis());
  }

  /** Without a fingerprint this is a login, whose refusal shows the key that is in question. */
  private HostKey findKey(SshOperation.FindHostKey find, Call call) {
    String fingerprint = find.fingerprint();
    return Hosts.on(
        call,
        find.connection(),
        route ->
            fingerprint == null
                ? hosts.engine().greet(route, call.cancellation()).key()
                : hosts.engine().findKey(route, fingerprint, call.cancellation()));
  }
}
