package dev.sluice.gateway.ssh;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.ssh.HostKey;
import dev.sluice.core.ssh.RemoteCommand;
import dev.sluice.core.ssh.SshConnection;
import dev.sluice.core.ssh.SshOperation;
import dev.sluice.gateway.Action;
import dev.sluice.gateway.Actions;
import dev.sluice.gateway.Call;
import dev.sluice.gateway.Services;
import dev.sluice.ssh.Commands;
import dev.sluice.ssh.SshConfig;
import dev.sluice.ssh.SshEngine;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.time.Duration;

/** Binds SSH operations to the classifier and the engine, and lends both to other areas. */
public final class SshActions {
  private final Hosts hosts;

  public SshActions(Services services, Actions actions) {
    hosts = Hosts.of(services);
  }

  public Action<?> bind(SshOperation<?> operation, Call call) {
    return switch (operation) {
      case SshOperation.Run run -> new RunAction(run, hosts, call);
      case SshOperation.TestLogin test -> Action.reading(() -> testLogin(test, call));
      case SshOperation.FindHostKey find -> Action.reading(() -> findKey(find, call));
      case SshOperation.ReadFile read -> new FileReads(hosts, call).read(read);
      case SshOperation.ListFolder list -> new FileReads(hosts, call).list(list);
      case SshOperation.Download download -> new DownloadAction(download, hosts, call);
      case SshOperation.ChangeFile change -> new ChangeFileAction(change, hosts, call);
      case SshOperation.FindUndo find -> Action.reading(() -> new UndoShelf(call).find(find.id()));
      case SshOperation.StartJob start -> new JobActions(hosts, call).start(start);
      case SshOperation.ReadJob read ->
          Action.reading(() -> new JobActions(hosts, call).read(read));
      case SshOperation.CancelJob cancel -> new JobActions(hosts, call).cancel(cancel);
      case SshOperation.ListJobs list ->
          Action.reading(() -> new JobActions(hosts, call).list(list));
      case SshOperation.FindJob find ->
          Action.reading(() -> new JobActions(hosts, call).find(find.id()));
      case SshOperation.RecentJobs recent ->
          Action.reading(() -> new JobActions(hosts, call).recent(recent));
      case SshOperation.ReadConfig read ->
          Action.reading(
              () ->
                  new SshConfig(
                          hosts.user().resolve(requireNonNullElse(read.path(), "~/.ssh/config")),
                          hosts.user())
                      .hosts(read.hosts()));
    };
  }

  /** The command's effect in that workspace. It does not reach the host. */
  public Classification classify(Scope scope, RemoteCommand command) {
    return hosts.classify(scope, command);
  }

  /**
   * Runs one of Sluice's own scripts, which only read, and returns its exit code. Its output is
   * passed on as it comes, unmasked and on this thread; a slow taker slows the script. Cancelling,
   * or an exception from a taker, stops the remote process.
   */
  public int stream(
      Scope scope,
      Saved<SshConnection> connection,
      String ownScript,
      OutputStream stdout,
      OutputStream stderr,
      Cancellation cancellation) {
    var script = new Commands.Script("sh -s", ownScript, false);
    return Hosts.on(
            scope,
            connection,
            route -> hosts.engine().commands().run(route, script, stdout, stderr, cancellation))
        .code();
  }

  /**
   * A loopback address that leads to {@code host:port} through the saved SSH connection {@code
   * via}. It stays the same, and goes on working, when the link under it is lost and made anew.
   */
  public InetSocketAddress forward(Call call, String via, String host, int port) {
    Saved<SshConnection> connection = call.scope().get(SshConnection.class, via);
    if (connection.agentEdited()) {
      // Whoever decides where a tunnel leads would get the password that is sent through it.
      throw SluiceException.denied(
              "The SSH connection '"
                  + via
                  + "' was last saved by an agent, so it carries no tunnel.")
          .hint("The operator can check it, and save it again with ssh update-connection.");
    }
    return Hosts.on(
        call.scope(),
        connection,
        route -> hosts.engine().forward(route, host, port, call.cancellation()));
  }

  public void close() {
    hosts.engine().close();
  }

  private ObjectNode testLogin(SshOperation.TestLogin test, Call call) {
    long started = System.nanoTime();
    SshEngine.Greeting greeting =
        Hosts.on(
            call.scope(),
            test.connection(),
            route -> hosts.engine().greet(route, call.cancellation()));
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
        call.scope(),
        find.connection(),
        route ->
            fingerprint == null
                ? hosts.engine().greet(route, call.cancellation()).key()
                : hosts.engine().findKey(route, fingerprint, call.cancellation()));
  }
}
