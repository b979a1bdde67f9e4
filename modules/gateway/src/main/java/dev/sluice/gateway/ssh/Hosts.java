package dev.sluice.gateway.ssh;

import dev.sluice.core.Classification;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.ssh.AllowedRead;
import dev.sluice.core.ssh.HostKey;
import dev.sluice.core.ssh.RemoteCommand;
import dev.sluice.core.ssh.SshConnection;
import dev.sluice.gateway.Call;
import dev.sluice.gateway.Services;
import dev.sluice.policy.command.CommandClassifier;
import dev.sluice.policy.command.RemotePaths;
import dev.sluice.ssh.LocalUser;
import dev.sluice.ssh.RemoteFiles;
import dev.sluice.ssh.Route;
import dev.sluice.ssh.SshEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The engine, and what a workspace knows that bears on its use. */
record Hosts(SshEngine engine, LocalUser user, RemotePaths paths) {
  static Hosts of(Services services) {
    var user = new LocalUser(services.home().environment());
    Path home = services.home().path();
    // A host may be this machine, or be set up as it is.
    var spellings = new ArrayList<>(List.of(home.toString()));
    if (home.startsWith(user.home())) {
      spellings.add("~/" + user.home().relativize(home));
    }
    try {
      spellings.add(home.toRealPath().toString());
    } catch (IOException e) {
      throw SluiceException.io("find the home", e);
    }
    return new Hosts(
        new SshEngine(user, services.vault()::reveal), user, new RemotePaths(spellings));
  }

  static Route route(Scope scope, Saved<SshConnection> connection) {
    return new Route(
        connection.value().route().stream()
            .map(
                host ->
                    new Route.Hop(
                        host,
                        scope.find(HostKey.class, host.knownAs()).map(Saved::value).orElse(null)))
            .toList());
  }

  Classification classify(Scope scope, RemoteCommand command) {
    return CommandClassifier.classify(
        command, scope.list(AllowedRead.class).stream().map(Saved::value).toList(), paths);
  }

  /** Work whose refusal of a host key names the connection, which is what trusting it takes. */
  static <T> T on(Scope scope, Saved<SshConnection> connection, Function<Route, T> work) {
    try {
      return work.apply(route(scope, connection));
    } catch (SluiceException failure) {
      throw failure.code() == ErrorCode.HOST_KEY_UNTRUSTED
          ? failure.detail("connection", connection.name())
          : failure;
    }
  }

  <T> T withFiles(
      Call call, Saved<SshConnection> connection, String path, RemoteFiles.Work<T> work) {
    return on(
        call.scope(),
        connection,
        route -> engine.withFiles(route, path, call.cancellation(), work));
  }
}
