package dev.sluice.testkit;

import dev.sluice.core.Lazy;
import java.nio.file.Path;
import java.util.List;

/** A real MariaDB on loopback, started from the installed programs and stopped at exit. */
public final class MariadbServer extends MysqlFamilyServer {
  public static final String PASSWORD = "my-Secret-91c4";
  private static final Lazy<MariadbServer> SHARED = new Lazy<>(MariadbServer::new);

  /** Starts a server of the test's own, with more options. Other tests share one. */
  public MariadbServer(String... options) {
    super("mariadb", PASSWORD);
    Path daemon = Programs.require("mariadbd", "mariadb-server");
    Path install = Programs.require("mariadb-install-db", "mariadb-server");
    List<String> common = List.of("--innodb-log-file-size=8M");
    Programs.run(command(install, common, "--skip-test-db").toArray());
    start(
        command(daemon, common, "--character-set-server=utf8mb4", "--max-allowed-packet=128M"),
        options);
  }

  public static MariadbServer shared() {
    return SHARED.get();
  }
}
