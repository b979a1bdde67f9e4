package dev.sluice.ssh.tools;

import static dev.sluice.core.tool.Syntax.TEXT;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.Effect;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Edit;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.text.Names;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.ssh.model.SshConnection;
import dev.sluice.ssh.model.SshHost;
import dev.sluice.ssh.model.SshLogin;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Tool(
    about =
        "Change an SSH connection. Empty text removes a setting, and a new host, port or username drops the stored password.",
    example = "--name web --port 2222",
    atMost = Effect.WRITE)
record SshUpdateConnection(
    @Arg(value = "Its name.", names = SshConnection.class) String name,
    @Arg(value = "A new name.", syntax = TEXT) @Nullable String newName,
    @Arg(value = "The host's name or address.", syntax = TEXT) @Nullable String host,
    @Arg(value = "The port.", min = 1, max = 65_535) @Nullable Integer port,
    @Arg(value = "Who logs in.", syntax = TEXT) @Nullable String username,
    LoginArguments credentials,
    @Arg(value = "A known_hosts file to use in place of the usual ones.", operatorOnly = true)
        @Nullable String knownHosts,
    @Arg(
            value = "A saved connection to go through.",
            names = SshConnection.class,
            operatorOnly = true)
        @Nullable String jump,
    @Arg(value = "Allow only reads through it, whatever the policy.", operatorOnly = true)
        @Nullable Boolean readOnly,
    @Arg("Fail unless it is still at this revision.") @Nullable Long expectedRevision)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    Saved<SshConnection> saved = scope.get(SshConnection.class, name).expecting(expectedRevision);
    SshConnection before = saved.value();
    SshHost old = before.host();
    var place =
        new SshHost(
            requireNonNullElse(host, old.name()),
            requireNonNullElse(port, old.port()),
            requireNonNullElse(username, old.username()),
            old.login(),
            null,
            old.knownHosts(),
            old.restrictions());
    List<SshHost> jumps = jump == null ? before.jumps() : LoginArguments.jumps(scope, jump);
    boolean moved = !new SshConnection(place, jumps, false).address().equals(before.address());
    if (moved && (before.borrowsFromOperator() || before.readOnly())) {
      scope.requireOperator(
          "change where a connection leads that is read-only, or that uses the operator's keys, agent or jump hosts");
    }
    SshLogin login = credentials.over(moved ? old.login().withoutStoredCredentials() : old.login());
    var after =
        new SshConnection(
            new SshHost(
                place.name(),
                place.port(),
                place.username(),
                login,
                place.name().equals(old.name()) ? old.keyAlias() : null,
                knownHosts == null ? old.knownHosts() : LoginArguments.paths(knownHosts),
                old.restrictions()),
            jumps,
            requireNonNullElse(readOnly, before.readOnly()));
    String finalName = newName == null ? name : Names.checked("a connection", newName);
    Stream<Edit> followers =
        scope.caller().isOperator() ? followers(scope, old, after.host()) : Stream.of();
    return Plan.change(
        Targets.describe(finalName, after),
        Stream.concat(Stream.of(scope.replace(saved, finalName, after)), followers)
            .toArray(Edit[]::new));
  }

  /** The connections that jump through this host hold a copy of it. */
  private Stream<Edit> followers(Scope scope, SshHost old, SshHost changed) {
    return scope.list(SshConnection.class).stream()
        .filter(other -> !other.name().equals(name) && !other.agentEdited())
        .filter(other -> other.value().jumps().contains(old))
        .map(
            other -> scope.replace(other, other.name(), other.value().replacingJump(old, changed)));
  }
}
