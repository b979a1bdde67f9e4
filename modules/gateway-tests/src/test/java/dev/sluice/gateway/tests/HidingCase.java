package dev.sluice.gateway.tests;

import static dev.sluice.testkit.Cases.args;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.testkit.Harness;
import dev.sluice.testkit.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** An operator who captures from a database, and an agent who must not see its secret. */
abstract class HidingCase {
  static final String SECRET = "zq-4711";

  @TempDir Path folder;
  @AutoClose Harness sluice;
  TestDatabase db;

  @BeforeEach
  void open() {
    sluice = new Harness(folder);
  }

  void capture(String table, String connection, String sql) {
    sluice.setUp(
        "data_capture",
        "table",
        table,
        "tool",
        "db_query_readonly",
        "arguments",
        args("connection", connection, "sql", sql));
  }

  ObjectNode query(String connection, String sql) {
    return sluice.asAgent("db_query_readonly", "connection", connection, "sql", sql);
  }
}
