package dev.sluice.testkit;

import dev.sluice.core.Lazy;
import java.nio.file.Path;
import java.util.List;

/** A real MySQL on loopback, started from conda-forge's programs and stopped at exit. */
public final class MysqlServer extends MysqlFamilyServer {
  public static final String PASSWORD = "my-Secret-52e8";

  private static final Lazy<MysqlServer> VERSION_8 = new Lazy<>(() -> new MysqlServer("mysql-8.4"));
  private static final Lazy<MysqlServer> VERSION_9 = new Lazy<>(() -> new MysqlServer("mysql-9"));

  private MysqlServer(String installation) {
    super("mysql", PASSWORD);
    Path daemon = Programs.fromCondaForge(installation, "mysqld");
    List<String> common =
        List.of(
            "--innodb-redo-log-capacity=32M",
            "--innodb-flush-method=nosync",
            "--innodb-doublewrite=off",
            "--skip-log-bin");
    Programs.run(command(daemon, common, "--initialize-insecure").toArray());
    start(
        command(daemon, common),
        "--mysqlx=off",
        "--character-set-server=utf8mb4",
        "--collation-server=utf8mb4_0900_ai_ci");
  }

  /** MySQL 8.4, which the tests share. */
  public static MysqlServer version8() {
    return VERSION_8.get();
  }

  /** MySQL 9, which the tests share. */
  public static MysqlServer version9() {
    return VERSION_9.get();
  }
}
