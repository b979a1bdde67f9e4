package dev.sluice.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;

/** Copies SQLite databases through SQLite's own locks, so that others may go on using them. */
final class SqliteFiles {
  private static final byte[] HEADER = "SQLite format 3\0".getBytes(US_ASCII);

  private SqliteFiles() {}

  static boolean isDatabase(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return Arrays.equals(in.readNBytes(HEADER.length), HEADER);
    }
  }

  /** Makes {@code target} what {@code source} is at one moment, its write-ahead log included. */
  static void copy(Path source, Path target) throws IOException {
    try (Connection from = open(source);
        Statement statement = from.createStatement()) {
      // Without a transaction of its own, the copy would start again after each write by another
      // process.
      statement.execute("begin");
      statement.executeQuery("select count(*) from sqlite_schema").close();
      statement.executeUpdate("backup to " + target.toUri());
    } catch (SQLException e) {
      throw new IOException(
          "the SQLite database %s could not be copied to %s: %s"
              .formatted(source, target, e.getMessage()),
          e);
    }
  }

  private static Connection open(Path file) throws SQLException {
    return DriverManager.getConnection("jdbc:sqlite:" + file.toUri() + "?busy_timeout=30000");
  }
}
