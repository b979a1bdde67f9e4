package dev.sluice.ssh.actions;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Call;
import dev.sluice.core.area.Credential;
import dev.sluice.core.files.Home;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.Secret;
import dev.sluice.ssh.classify.CommandClassifier;
import dev.sluice.ssh.classify.RemotePaths;
import dev.sluice.ssh.engine.FileReplacer;
import dev.sluice.ssh.engine.LocalUser;
import dev.sluice.ssh.engine.RemoteFiles;
import dev.sluice.ssh.engine.Route;
import dev.sluice.ssh.engine.SshEngine;
import dev.sluice.ssh.model.AllowedRead;
import dev.sluice.ssh.model.HostKey;
import dev.sluice.ssh.model.RemoteCommand;
import dev.sluice.ssh.model.SshConnection;
import dev.sluice.ssh.model.SshHost;
import dev.sluice.ssh.model.SshLogin;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What every SSH action needs: the engine, the local account and the rules for remote paths. */
record Hosts(SshEngine engine, LocalUser user, RemotePaths paths) {
  static Hosts of(Home sluiceHome) {
    var user = new LocalUser(sluiceHome.environment());
    Path home = sluiceHome.path();
    // Sluice's home is secret on a host too, which may be this machine or have the same layout.
    var spellings = new ArrayList<>(List.of(home.toString()));
    if (home.startsWith(user.home())) {
      spellings.add("~/" + user.home().relativize(home));
    }
    try {
      spellings.add(home.toRealPath().toString());
    } catch (IOException e) {
      throw SluiceException.io("find the home", e);
    }
    return new Hosts(new SshEngine(user), user, new RemotePaths(spellings));
  }

  static Route route(Call call, Saved<SshConnection> connection) {
    return new Route(connection.value().route().stream().map(host -> hop(call, host)).toList());
  }

  private static Route.Hop hop(Call call, SshHost host) {
    HostKey key = call.scope().find(HostKey.class, host.knownAs()).map(Saved::value).orElse(null);
    return new Route.Hop(host, key, credentials(host.login(), call));
  }

  private static Map<Secret, Credential> credentials(SshLogin login, Call call) {
    return Stream.of(login.password(), login.privateKey(), login.passphrase())
        .filter(Objects::nonNull)
        .distinct()
        .collect(Collectors.toMap(secret -> secret, call::credential));
  }

  CommandClassifier.Reading read(Scope scope, RemoteCommand command) {
    return CommandClassifier.read(
        command, scope.list(AllowedRead.class).stream().map(Saved::value).toList(), paths);
  }

  /** Works on all the hosts at once, and gives the results in their order. */
  static <T> List<T> onEach(
      List<Saved<SshConnection>> connections, Function<Saved<SshConnection>, T> work) {
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      List<CompletableFuture<T>> started =
          connections.stream()
              .map(
                  connection ->
                      CompletableFuture.supplyAsync(() -> work.apply(connection), threads))
              .toList();
      return started.stream().map(CompletableFuture::join).toList();
    }
  }

  /** Works on a connection's route. A refused host key gets the name that ssh_trust_host needs. */
  static <T> T on(Call call, Saved<SshConnection> connection, Function<Route, T> work) {
    try {
      return work.apply(route(call, connection));
    } catch (SluiceException failure) {
      throw failure.code() == ErrorCode.HOST_KEY_UNTRUSTED
          ? failure.detail("connection", connection.name())
          : failure;
    }
  }

  <T> T withFiles(
      Call call, Saved<SshConnection> connection, String path, RemoteFiles.Work<T> work) {
    return on(call, connection, route -> engine.withFiles(route, path, call.cancellation(), work));
  }

  FileReplacer replacer(Call call, Saved<SshConnection> connection, String path) {
    return engine.replacer(route(call, connection), path, call.cancellation());
  }
}
