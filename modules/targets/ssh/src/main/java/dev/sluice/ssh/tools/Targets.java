package dev.sluice.ssh.tools;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.ssh.model.FileChange;
import dev.sluice.ssh.model.SshConnection;
import dev.sluice.ssh.model.SshJob;
import dev.sluice.ssh.model.SshOperation;
import java.util.List;
import java.util.stream.Stream;

/** Finds the connections and checks the paths that SSH tools are given. */
final class Targets {
  private static final int MAX_CONNECTIONS = 64;
  private static final int MAX_PATH = 4_096;

  private Targets() {}

  /** One name, or several with commas between them. */
  static List<Saved<SshConnection>> each(Scope scope, String names) {
    List<Saved<SshConnection>> connections =
        Stream.of(names.split(",", -1))
            .map(String::strip)
            .distinct()
            .map(name -> scope.get(SshConnection.class, name))
            .toList();
    if (connections.size() > MAX_CONNECTIONS) {
      throw SluiceException.tooLarge(
          "A command goes to at most " + MAX_CONNECTIONS + " connections.");
    }
    return connections;
  }

  static Saved<SshConnection> writable(Saved<SshConnection> connection) {
    if (connection.value().readOnly()) {
      throw SluiceException.denied(
              "The operator has marked the connection '" + connection.name() + "' read-only.")
          .hint("ssh_run_diagnostic and ssh_read_file still work.");
    }
    return connection;
  }

  /** The connection that something was done through, if it still leads to the same place. */
  static Saved<SshConnection> unchanged(Scope scope, String name, String address) {
    Saved<SshConnection> connection = scope.get(SshConnection.class, name);
    if (!connection.value().address().equals(address)) {
      throw SluiceException.conflict(
          "The connection '" + name + "' no longer leads to " + address + ".");
    }
    return connection;
  }

  static Saved<SshConnection> of(Scope scope, SshJob job) {
    return unchanged(scope, job.connection(), job.address());
  }

  static Plan change(Scope scope, String connection, String path, FileChange change) {
    return Plan.run(
        new SshOperation.ChangeFile(
            writable(scope.get(SshConnection.class, connection)), path(path), change));
  }

  static String path(String path) {
    if (path.isEmpty() || path.length() > MAX_PATH || path.indexOf('\0') >= 0) {
      throw SluiceException.badParams("A path is 1 to 4,096 characters, none of them NUL.");
    }
    return path;
  }

  static ObjectNode describe(String name, SshConnection connection) {
    return Json.object()
        .put("name", name)
        .<ObjectNode>setAll(connection.describe())
        .set("logsInWith", Json.strings(connection.host().login().methods()));
  }
}
