package dev.sluice.testkit;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * A database of one test's own, which the test can also reach past Sluice.
 *
 * @param url the URL that a user would paste
 */
public record TestDatabase(String url, String jdbcUrl) {
  public static TestDatabase sqlite(Path file) {
    return new TestDatabase("sqlite:" + file, "jdbc:sqlite:" + file).run("pragma user_version = 0");
  }

  /** An empty one of postgres or mariadb, or else of h2 or sqlite in {@code file}. */
  public static TestDatabase of(String engine, Path file) {
    return switch (engine) {
      case "postgres" -> PostgresServer.shared().newDatabase();
      case "mariadb" -> MariadbServer.shared().newDatabase();
      case "h2" -> new TestDatabase("jdbc:h2:" + file, "jdbc:h2:" + file + ";USER=sa");
      default -> sqlite(file);
    };
  }

  public Connection connect() throws SQLException {
    return DriverManager.getConnection(jdbcUrl);
  }

  public TestDatabase run(String script) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(script);
      return this;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The first value that a query returns, as text. */
  public String value(String query) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      return rows.next() ? String.valueOf(rows.getString(1)) : "no rows";
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
