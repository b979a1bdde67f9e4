package dev.sluice.sql;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.db.DbAddress;
import dev.sluice.core.db.DbEngine;
import dev.sluice.core.db.Table;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** What one kind of database does its own way. */
interface Dialect {
  static Dialect of(DbEngine engine) {
    return switch (engine) {
      case POSTGRES -> new Postgres();
      case SQLITE -> new Sqlite();
      default -> throw new IllegalArgumentException("No dialect for " + engine);
    };
  }

  /** Opens a session outside auto-commit; a read-only one is in the engine's read-only mode. */
  Connection connect(DbAddress address, String password, boolean readOnly) throws SQLException;

  /** Those of the names that are functions which may have an effect. */
  List<String> functionsWithEffects(Connection session, Set<String> names) throws SQLException;

  void bind(PreparedStatement statement, int index, JsonNode value) throws SQLException;

  /** How to read a column of this type, exactly. */
  ColumnReader reader(String type);

  List<Table> catalog(Connection session) throws SQLException;

  /** A failed statement as callers see it, with the database's own diagnosis. */
  SluiceException explain(SQLException failure);

  interface ColumnReader {
    JsonNode read(ResultSet row, int column) throws SQLException;
  }
}
