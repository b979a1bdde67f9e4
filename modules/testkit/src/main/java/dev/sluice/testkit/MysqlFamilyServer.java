package dev.sluice.testkit;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What the test servers of MySQL and MariaDB have in common. Each is stopped at exit. */
public abstract sealed class MysqlFamilyServer permits MariadbServer, MysqlServer {
  private final String scheme;
  private final String password;
  private final int port = Programs.freePort();
  private final AtomicInteger databases = new AtomicInteger();
  private final Path folder;
  private @Nullable Process running;

  MysqlFamilyServer(String scheme, String password) {
    this.scheme = scheme;
    this.password = password;
    folder = Programs.scratchFolder(scheme, this::stop);
  }

  /** A program with the options that it needs both to make the data folder and to serve it. */
  List<String> command(Path program, List<String> options, String... more) {
    var command =
        new ArrayList<>(
            List.of(
                program.toString(),
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                // A server that starts deletes the temporary tables that it finds, also another's.
                "--tmpdir=" + folder,
                "--user=" + System.getProperty("user.name"),
                "--innodb-buffer-pool-size=32M",
                "--innodb-flush-log-at-trx-commit=0"));
    command.addAll(options);
    command.addAll(List.of(more));
    return command;
  }

  /** Starts the server, and waits until it takes connections. */
  void start(List<String> command, String... options) {
    String setUp =
        "create user admin@'%' identified by '"
            + password
            + "';\ngrant all on *.* to admin@'%' with grant option;\n";
    var all = new ArrayList<>(command);
    all.addAll(
        List.of(
            "--port=" + port,
            "--bind-address=127.0.0.1",
            "--socket=" + folder.resolve("socket"),
            "--skip-name-resolve",
            "--init-file=" + Programs.write(folder.resolve("init.sql"), setUp)));
    all.addAll(List.of(options));
    Path log = folder.resolve("log");
    running = Programs.start(all, log);
    Programs.awaitLine(log, "ready for connections");
  }

  public int port() {
    return port;
  }

  public TestDatabase newDatabase() {
    String name = "test" + databases.incrementAndGet();
    database("").run("create database " + name);
    return database(name);
  }

  private TestDatabase database(String name) {
    String address = "127.0.0.1:" + port + "/" + name;
    String options = "?allowMultiQueries=true&allowPublicKeyRetrieval=true&user=admin&password=";
    return new TestDatabase(
        scheme + "://admin:" + password + "@" + address,
        "jdbc:mariadb://" + address + options + password);
  }

  public synchronized void stop() {
    if (running != null) {
      var _ = running.destroyForcibly().onExit().join();
      running = null;
    }
  }
}
