package dev.sluice.ssh.tools;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.tool.Arg;
import dev.sluice.ssh.model.SshConnection;
import dev.sluice.ssh.model.SshHost;
import dev.sluice.ssh.model.SshLogin;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The credentials that creating and updating a connection both take. What is not given stays. */
record LoginArguments(
    @Arg("The password.") @Nullable Secret password,
    @Arg(value = "An environment variable to read the password from.", operatorOnly = true)
        @Nullable String passwordEnv,
    @Arg(
            value =
                "A command that prints the password, such as: vault kv get -field=password secret/shop. No shell runs it.",
            operatorOnly = true)
        @Nullable String passwordCommand,
    @Arg("A private key's text, to be stored.") @Nullable Secret privateKey,
    @Arg(value = "A private key file.", operatorOnly = true) @Nullable String keyPath,
    @Arg("The key's passphrase.") @Nullable Secret passphrase,
    @Arg(
            value = "A certificate, if it is not the -cert.pub file beside the key.",
            operatorOnly = true)
        @Nullable String certificatePath,
    @Arg(value = "Offer the keys in ssh-agent.", operatorOnly = true) @Nullable Boolean useAgent) {
  /** Whether no way to log in is given. */
  boolean isBare() {
    return password == null
        && passwordEnv == null
        && passwordCommand == null
        && privateKey == null
        && keyPath == null
        && useAgent == null;
  }

  SshLogin over(SshLogin previous) {
    boolean newKey = keyPath != null || privateKey != null;
    List<String> keyPaths =
        keyPath != null ? paths(keyPath) : newKey ? List.of() : previous.keyPaths();
    // A key that is locked here may be open in the agent, which is then asked for no other.
    boolean agentForKey = keyPath != null && !keyPaths.isEmpty() && previous.agent() == null;
    boolean agent = useAgent != null ? useAgent : agentForKey || previous.agent() != null;
    return new SshLogin(
        replaced(previous.password(), Secret.password(password, passwordEnv, passwordCommand)),
        keyPath != null ? null : replaced(previous.privateKey(), privateKey),
        replaced(newKey ? null : previous.passphrase(), passphrase),
        keyPaths,
        certificatePath != null
            ? paths(certificatePath)
            : newKey ? List.of() : previous.certificates(),
        agent ? requireNonNullElse(previous.agent(), SshLogin.DEFAULT_AGENT) : null,
        useAgent == null && (agentForKey || previous.identitiesOnly()));
  }

  /** A local path that means the same in any folder, or none for empty text. */
  static List<String> paths(String path) {
    return path.isEmpty()
        ? List.of()
        : List.of(
            path.startsWith("~/") ? path : Path.of(path).toAbsolutePath().normalize().toString());
  }

  /** The route through a saved connection, or none for empty text. */
  static List<SshHost> jumps(Scope scope, String jump) {
    return jump.isEmpty() ? List.of() : scope.get(SshConnection.class, jump).value().route();
  }

  private static @Nullable Secret replaced(@Nullable Secret previous, @Nullable Secret given) {
    return given == null ? previous : given.value().isEmpty() ? null : given;
  }
}
