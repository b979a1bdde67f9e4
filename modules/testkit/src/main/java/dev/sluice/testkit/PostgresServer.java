package dev.sluice.testkit;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.Lazy;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A real PostgreSQL on loopback, started from the installed programs and stopped at exit. */
public final class PostgresServer {
  public static final String PASSWORD = "pg-Secret-7f3a";

  private static final Lazy<PostgresServer> SHARED = new Lazy<>(PostgresServer::new);
  private static final Lazy<PostgresServer> VERSION_18 =
      new Lazy<>(() -> new PostgresServer(Programs.fromCondaForge("postgresql-18", "initdb")));

  private final Path initdb;
  private final int port = Programs.freePort();
  private final AtomicInteger databases = new AtomicInteger();
  private final Path folder = Programs.scratchFolder("postgres", this::stop);
  private boolean running;

  /** Starts a server for a test that stops or reconfigures it. Other tests share one. */
  public PostgresServer() {
    this(locate());
  }

  private PostgresServer(Path initdb) {
    this.initdb = initdb;
    Programs.write(folder.resolve("password"), PASSWORD);
    if (Programs.ROOT) {
      Programs.run("chown", "-R", "nobody", folder);
    }
    run(
        "initdb",
        "-D",
        dataFolder(),
        "-U",
        "postgres",
        "-A",
        "scram-sha-256",
        "--pwfile",
        folder.resolve("password"),
        "-E",
        "UTF8",
        "--no-locale",
        "--no-sync");
    start();
  }

  public static PostgresServer shared() {
    return SHARED.get();
  }

  /** The newest PostgreSQL, shared by the tests of what Debian's lacks. */
  public static PostgresServer version18() {
    return VERSION_18.get();
  }

  public int port() {
    return port;
  }

  public Path dataFolder() {
    return folder.resolve("data");
  }

  public TestDatabase newDatabase() {
    String name = "test" + databases.incrementAndGet();
    database("postgres").run("create database " + name);
    return database(name);
  }

  public TestDatabase database(String name) {
    String address = "127.0.0.1:" + port + "/" + name;
    return new TestDatabase(
        "postgres://postgres:" + PASSWORD + "@" + address,
        "jdbc:postgresql://" + address + "?user=postgres&password=" + PASSWORD);
  }

  public synchronized void start() {
    run(
        "pg_ctl",
        "start",
        "-w",
        "-D",
        dataFolder(),
        "-l",
        folder.resolve("log"),
        "-o",
        "-p %s -c listen_addresses=127.0.0.1 -c unix_socket_directories=%s -c fsync=off -c max_connections=300 -c shared_preload_libraries=pg_stat_statements"
            .formatted(port, folder));
    running = true;
  }

  public synchronized void stop() {
    if (running) {
      run("pg_ctl", "stop", "-w", "-m", "immediate", "-D", dataFolder());
      running = false;
    }
  }

  /** PostgreSQL refuses to run as root. */
  private void run(String program, Object... arguments) {
    var command =
        new ArrayList<Object>(
            Programs.ROOT
                ? List.of(Programs.require("runuser", "util-linux"), "-u", "nobody", "--")
                : List.of());
    command.add(initdb.resolveSibling(program));
    command.addAll(List.of(arguments));
    Programs.run(command.toArray());
  }

  /** Debian keeps the server's programs off the PATH. */
  private static Path locate() {
    File[] versions = requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]);
    Path[] folders =
        Stream.of(versions)
            .sorted(Comparator.reverseOrder())
            .map(version -> version.toPath().resolve("bin"))
            .toArray(Path[]::new);
    return Programs.require("initdb", "postgresql", folders);
  }
}
