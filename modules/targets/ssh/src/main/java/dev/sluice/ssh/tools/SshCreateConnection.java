package dev.sluice.ssh.tools;

import static dev.sluice.core.tool.Syntax.TEXT;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.Effect;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.text.Names;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.ssh.model.SshConnection;
import dev.sluice.ssh.model.SshHost;
import dev.sluice.ssh.model.SshLogin;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    about =
        "Save an SSH connection. Nothing connects until it is used. Given no credential, the operator's connection uses ssh-agent and the default keys.",
    example = "--name web --host web1.example.com --username deploy --key-path ~/.ssh/id_ed25519",
    atMost = Effect.WRITE)
record SshCreateConnection(
    @Arg(value = "Its name.", syntax = TEXT) String name,
    @Arg(value = "The host's name or address.", syntax = TEXT) String host,
    @Arg(value = "By default 22.", min = 1, max = 65_535) @Nullable Integer port,
    @Arg(value = "Who logs in.", syntax = TEXT) String username,
    LoginArguments credentials,
    @Arg(value = "A known_hosts file to use in place of the usual ones.", operatorOnly = true)
        @Nullable String knownHosts,
    @Arg(
            value = "A saved connection to go through.",
            names = SshConnection.class,
            operatorOnly = true)
        @Nullable String jump,
    @Arg(value = "Allow only reads through it, whatever the policy.", operatorOnly = true)
        boolean readOnly)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {

    SshLogin login =
        credentials.over(
            credentials.isBare() && scope.caller().isOperator()
                ? SshLogin.OPERATORS_OWN
                : SshLogin.NONE);
    List<String> files = LoginArguments.paths(requireNonNullElse(knownHosts, ""));
    int number = requireNonNullElse(port, SshHost.DEFAULT_PORT);
    var target = new SshHost(host, number, username, login, null, files, null);
    var connection =
        new SshConnection(
            target, LoginArguments.jumps(scope, requireNonNullElse(jump, "")), readOnly);
    return Plan.change(
        Targets.describe(name, connection),
        scope.create(Names.checked("a connection", name), connection));
  }
}
