package dev.sluice.testkit;

import dev.sluice.core.Lazy;
import dev.sluice.core.text.TextFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A real OpenSSH server on loopback, which logs in the user who runs the tests, and a client's home
 * with a key for it and its {@code known_hosts}. Nothing under the user's own home is involved.
 */
public final class SshServer implements AutoCloseable {
  public static final String USER = System.getProperty("user.name");
  private static final List<String> HOST_KEY_TYPES = List.of("ed25519", "ecdsa");
  private static final Lazy<SshServer> SHARED = new Lazy<>(SshServer::new);

  private final Path sshd = Programs.require("sshd", "openssh-server");
  private final int port = Programs.freePort();
  private final Path folder = Programs.scratchFolder("sshd", this::stop);
  private final List<String> settings;
  private @Nullable Process process;

  /** Starts a server for a test that stops it, or that needs these lines of sshd_config. */
  public SshServer(String... settings) {
    this.settings = List.of(settings);
    Programs.run("mkdir", "-p", remoteHome(), home().resolve(".ssh"));
    if (Programs.ROOT) {
      Programs.run("mkdir", "-p", "/run/sshd");
    }
    HOST_KEY_TYPES.forEach(type -> newKey(hostKey(type), type, ""));
    authorize(read(publicHalf(newKey(keyPath(), "ed25519", ""))));
    trustIn(home());
    start();
  }

  public static SshServer shared() {
    return SHARED.get();
  }

  /** Makes a key pair, and returns the private key's path. */
  public static Path newKey(Path file, String type, String passphrase, String... flags) {
    Programs.run(
        Stream.concat(
                Stream.of(
                    Programs.require("ssh-keygen", "openssh-client"),
                    "-q",
                    "-a",
                    "1",
                    "-t",
                    type,
                    "-N",
                    passphrase,
                    "-C",
                    "test",
                    "-f",
                    file),
                Stream.of(flags))
            .toArray());
    return file;
  }

  public static Path publicHalf(Path key) {
    return Path.of(key + ".pub");
  }

  public int port() {
    return port;
  }

  /** A value for a client's HOME, under which this host is known. */
  public Path home() {
    return folder.resolve("client");
  }

  /** The HOME of remote commands, and where SFTP starts. Commands start in the user's real home. */
  public Path remoteHome() {
    return folder.resolve("remote");
  }

  /** A key that logs in. It has no default name, so nothing uses it unasked. */
  public Path keyPath() {
    return home().resolve(".ssh/test_key");
  }

  public Path hostKey(String type) {
    return folder.resolve("host_" + type);
  }

  public String fingerprint() {
    return fingerprint("ed25519");
  }

  public String fingerprint(String type) {
    return Programs.run("ssh-keygen", "-lf", publicHalf(hostKey(type))).split(" ")[1];
  }

  public String knownHostsLine(String type) {
    return "[127.0.0.1]:" + port + " " + read(publicHalf(hostKey(type)));
  }

  /** Adds this host to the {@code known_hosts} of another HOME. */
  public SshServer trustIn(Path otherHome) {
    Programs.run("mkdir", "-p", otherHome.resolve(".ssh"));
    append(otherHome.resolve(".ssh/known_hosts"), knownHostsLine("ed25519"));
    return this;
  }

  /** Adds a line to {@code authorized_keys}. */
  public void authorize(String line) {
    append(folder.resolve("authorized_keys"), line);
  }

  /** The names and values that {@code ssh_create_connection} takes for this host, and any more. */
  public Object[] connection(String name, Object... more) {
    return Stream.concat(
            Stream.of(
                "name",
                name,
                "host",
                "127.0.0.1",
                "port",
                port,
                "username",
                USER,
                "keyPath",
                keyPath().toString()),
            Stream.of(more))
        .toArray();
  }

  /** The same as a line for the shell or a batch file. */
  public String connectionLine(String name) {
    return "ssh create-connection --name %s --host 127.0.0.1 --port %s --username %s --key-path %s"
        .formatted(name, port, USER, keyPath());
  }

  public String log() {
    return read(folder.resolve("log"));
  }

  public synchronized void start() {
    var lines = new ArrayList<>(settings);
    HOST_KEY_TYPES.forEach(type -> lines.add("HostKey " + hostKey(type)));
    lines.addAll(
        List.of(
            "ListenAddress 127.0.0.1:" + port,
            "AuthorizedKeysFile " + folder.resolve("authorized_keys"),
            "SetEnv HOME=" + remoteHome(),
            "PidFile none",
            "StrictModes no",
            "UsePAM no",
            "PermitUserRC no",
            "PasswordAuthentication no",
            "KbdInteractiveAuthentication no",
            "MaxStartups 100",
            "LogLevel VERBOSE"));
    if (settings.stream().noneMatch(line -> line.startsWith("Subsystem"))) {
      lines.add("Subsystem sftp internal-sftp -d " + remoteHome());
    }
    try {
      Path config = Files.write(folder.resolve("sshd_config"), lines);
      Process started =
          new ProcessBuilder(sshd.toString(), "-D", "-e", "-f", config.toString())
              .redirectErrorStream(true)
              .redirectOutput(folder.resolve("log").toFile())
              .start();
      process = started;
      Programs.await(this::log, () -> log().contains("Server listening") || !started.isAlive());
      if (!started.isAlive()) {
        throw new AssertionError("sshd did not start:\n" + log());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Ends the server and every session, as a reboot would. */
  public synchronized void stop() {
    if (process != null) {
      List<ProcessHandle> sessions = process.descendants().toList();
      process.destroyForcibly().onExit().join();
      sessions.forEach(ProcessHandle::destroyForcibly);
      process = null;
    }
  }

  public void restart() {
    stop();
    start();
  }

  @Override
  public void close() {
    stop();
  }

  private static String read(Path file) {
    return TextFiles.read(file).strip();
  }

  private static void append(Path file, String line) {
    Programs.write(file, line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }
}
