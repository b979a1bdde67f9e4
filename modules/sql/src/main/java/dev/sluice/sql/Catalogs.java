package dev.sluice.sql;

import dev.sluice.core.Json;
import dev.sluice.core.db.Table;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Reads the answers to Sluice's own catalog queries. */
final class Catalogs {
  private Catalogs() {}

  interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  /** Runs a query that returns each table as one JSON value. */
  static List<Table> fromJson(Connection session, String query) throws SQLException {
    try (Statement statement = session.createStatement()) {
      return list(statement.executeQuery(query), row -> Json.read(row.getString(1), Table.class));
    }
  }

  static <T> List<T> list(ResultSet rows, RowMapper<T> mapper) throws SQLException {
    var mapped = new ArrayList<T>();
    while (rows.next()) {
      mapped.add(mapper.map(rows));
    }
    return mapped;
  }
}
