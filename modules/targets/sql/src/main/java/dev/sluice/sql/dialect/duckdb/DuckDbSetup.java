package dev.sluice.sql.dialect.duckdb;

import dev.sluice.sql.engine.Values;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.duckdb.DuckDBDriver;

/** Starts DuckDB. Each connection has an empty database of its own, in memory. */
final class DuckDbSetup {
  private static final int MAX_THREADS = 4;

  /** The kind of error at the start, and suggestions or an excerpt of the SQL at the end. */
  private static final Pattern TRIMMINGS =
      Pattern.compile(
          "(?s)^[A-Za-z ]+ Error: |\\s+(Did you mean|Candidate |LINE \\d+:|Possible solutions:).*");

  private DuckDbSetup() {}

  /** Without {@code streaming}, a result is held in memory whole. */
  static Connection open(boolean streaming) throws SQLException {
    var properties = new Properties();
    properties.putAll(
        Map.of(
            DuckDBDriver.JDBC_STREAM_RESULTS,
            String.valueOf(streaming),
            "autoinstall_known_extensions",
            "false",
            "autoload_known_extensions",
            "false",
            "allow_community_extensions",
            "false",
            "enable_external_file_cache",
            "false",
            "memory_limit",
            "640MiB",
            "threads",
            String.valueOf(Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors()))));
    return new DuckDBDriver().connect("jdbc:duckdb:", properties);
  }

  /**
   * Leaves it one folder and no other file, for good. Division and the order of nulls are set to be
   * as in PostgreSQL.
   */
  static void confine(Connection connection, Path folder, long maxTemporaryBytes)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          """
          set TimeZone = 'UTC';
          set Calendar = 'gregorian';
          set integer_division = true;
          set default_null_order = 'nulls_last_on_asc_first_on_desc';
          set allow_persistent_secrets = false;
          set temp_directory = %s;
          set max_temp_directory_size = '%sB';
          set allowed_directories = [%s];
          set enable_external_access = false;
          set lock_configuration = true"""
              .formatted(literal(folder.resolve("spill")), maxTemporaryBytes, literal(folder)));
    }
  }

  static String literal(Path path) {
    return Values.quoted(path.toString());
  }

  static String message(SQLException failure) {
    return TRIMMINGS.matcher(String.valueOf(failure.getMessage())).replaceAll("");
  }

  static boolean lacksRoom(SQLException failure) {
    return String.valueOf(failure.getMessage()).startsWith("Out of Memory Error");
  }
}
