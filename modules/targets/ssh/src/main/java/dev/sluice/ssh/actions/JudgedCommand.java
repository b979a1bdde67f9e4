package dev.sluice.ssh.actions;

import dev.sluice.core.Classification;
import dev.sluice.core.Effect;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Call;
import dev.sluice.core.saved.Saved;
import dev.sluice.ssh.classify.CommandClassifier;
import dev.sluice.ssh.model.RemoteCommand;
import dev.sluice.ssh.model.SshConnection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A command's effect: first by its text, then by where its files lead on each host. It never runs
 * on a host where it would be graver than the policy was told.
 */
final class JudgedCommand {
  private final Hosts hosts;
  private final Call call;
  private final Classification byText;
  private final FileLookup lookup;
  private final Set<Saved<SshConnection>> previewed = ConcurrentHashMap.newKeySet();

  JudgedCommand(RemoteCommand command, Hosts hosts, Call call) {
    this.hosts = hosts;
    this.call = call;
    CommandClassifier.Reading reading = hosts.read(call.scope(), command);
    byText = reading.classification();
    lookup =
        new FileLookup(
            hosts.paths(),
            command.cwd(),
            byText.effect() == Effect.RISKY ? List.of() : reading.files());
  }

  Classification byText() {
    return byText;
  }

  /** What the hosts add to the effect. One that does not answer is asked again before the run. */
  Classification onHosts(List<Saved<SshConnection>> connections) {
    return Hosts.onEach(connections, this::previewOn).stream()
        .reduce(Classification.READ, Classification::orGraver);
  }

  /** Throws unless the command is, on that host, what it was judged to be. */
  void verifyOn(Saved<SshConnection> connection) {
    Classification found = previewed.contains(connection) ? byText : on(connection);
    if (found.effect().exceeds(byText.effect())) {
      throw SluiceException.denied(
              "Nothing ran, since this call is %s: %s."
                  .formatted(found.effect().label(), found.reason()))
          .hint(
              found.hint()
                  + " Given the real path, ssh_exec judges it under the workspace's policy.");
    }
  }

  private Classification previewOn(Saved<SshConnection> connection) {
    try {
      Classification found = on(connection);
      previewed.add(connection);
      return found;
    } catch (SluiceException unanswered) {
      return Classification.READ;
    }
  }

  private Classification on(Saved<SshConnection> connection) {
    return Hosts.on(
        call,
        connection,
        route -> lookup.judge(hosts.engine().commands(), route, call.cancellation()));
  }
}
