package dev.sluice.testkit;

import dev.sluice.core.Lazy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A real PgBouncer in transaction mode, in front of the shared PostgreSQL, and stopped at exit. */
public final class PgBouncer {
  private static final Lazy<PgBouncer> SHARED = new Lazy<>(PgBouncer::new);

  private final Path daemon = Programs.require("pgbouncer", "pgbouncer");
  private final int serverPort = PostgresServer.shared().port();
  private final int port = Programs.freePort();
  private final Path folder = Programs.scratchFolder("pgbouncer", this::stop);
  private @Nullable Process running;

  private PgBouncer() {
    Path users =
        Programs.write(
            folder.resolve("users"), "\"postgres\" \"" + PostgresServer.PASSWORD + "\"\n");
    Path settings =
        Programs.write(
            folder.resolve("pgbouncer.ini"),
            """
              [databases]
              * = host=127.0.0.1 port=%d auth_user=postgres
              [pgbouncer]
              listen_addr = 127.0.0.1
              listen_port = %d
              unix_socket_dir =
              auth_type = scram-sha-256
              auth_file = %s
              pool_mode = transaction
              server_idle_timeout = 5
              """
                .formatted(serverPort, port, users));
    var command = new ArrayList<>(List.of(daemon.toString(), settings.toString()));
    // It refuses to run as root.
    if (Programs.ROOT) {
      Programs.run("chown", "-R", "nobody", folder);
      command.addAll(1, List.of("-u", "nobody"));
    }
    Path log = folder.resolve("log");
    running = Programs.start(command, log);
    Programs.awaitLine(log, "process up");
  }

  public static PgBouncer shared() {
    return SHARED.get();
  }

  /** A new database that Sluice reaches through the pooler, and the test itself directly. */
  public TestDatabase newDatabase() {
    TestDatabase direct = PostgresServer.shared().newDatabase();
    return new TestDatabase(pooled(direct.url()), direct.jdbcUrl());
  }

  /** The database as another client of the pooler, such as an application, reaches it. */
  public TestDatabase asClient(TestDatabase database) {
    return new TestDatabase(database.url(), pooled(database.jdbcUrl()));
  }

  private String pooled(String url) {
    return url.replace(":" + serverPort + "/", ":" + port + "/");
  }

  private synchronized void stop() {
    if (running != null) {
      var _ = running.destroyForcibly().onExit().join();
      running = null;
    }
  }
}
