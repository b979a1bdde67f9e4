package dev.sluice.sql.dialect.generic;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.core.Json;
import dev.sluice.sql.engine.Catalog;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.model.TableFilter;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads a catalog through JDBC's metadata. That has no way to ask for all keys at once, so only a
 * few tables get theirs.
 */
record JdbcCatalog(Connection jdbc, TableFilter names, List<ArrayNode> tables) {
  private static final int MAX_TABLES_WITH_KEYS = 50;

  static List<Catalog.Entry> query(Session session, TableFilter names) {
    var catalog = new JdbcCatalog(session.jdbc(), names, new ArrayList<>());
    return Catalog.assemble(
        part -> {
          try {
            return catalog.read(part);
          } catch (SQLException e) {
            throw session.failure(e);
          }
        });
  }

  static List<String> tableNames(Session session) {
    try {
      return new JdbcCatalog(session.jdbc(), TableFilter.ALL, new ArrayList<>())
          .read("tables").stream().map(row -> row.get(1).asText()).toList();
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  private List<ArrayNode> read(String part) throws SQLException {
    DatabaseMetaData meta = jdbc.getMetaData();
    var rows = new ArrayList<ArrayNode>();
    if (part.equals("tables")) {
      String current = jdbc.getSchema();
      try (ResultSet table =
          meta.getTables(
              jdbc.getCatalog(), null, "%", new String[] {"TABLE", "BASE TABLE", "VIEW"})) {
        while (table.next()) {
          ArrayNode row = cells(table, "TABLE_SCHEM", "TABLE_NAME");
          if (names.includes(row.get(1).asText())) {
            tables.add(
                row.add(Objects.equals(current, row.get(0).textValue()))
                    .add(table.getString("TABLE_TYPE").equals("VIEW") ? "view" : "table")
                    .add(table.getString("REMARKS"))
                    .addNull());
          }
        }
      }
      return tables;
    }
    if (part.equals("columns")) {
      try (ResultSet column =
          meta.getColumns(
              jdbc.getCatalog(),
              null,
              tables.size() == 1 ? tables.getFirst().get(1).asText() : "%",
              "%")) {
        while (column.next()) {
          ArrayNode row =
              cells(column, "TABLE_SCHEM", "TABLE_NAME", "COLUMN_NAME", "TYPE_NAME")
                  .add(column.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls);
          String comment = column.getString("REMARKS");
          rows.add(
              row.add(column.getString("COLUMN_DEF"))
                  .add("YES".equals(column.getString("IS_AUTOINCREMENT")) ? "identity" : "no")
                  .addNull()
                  .add(comment));
        }
      }
    }
    if (part.equals("keys") && tables.size() <= MAX_TABLES_WITH_KEYS) {
      for (ArrayNode table : tables) {
        readKeys(meta, table.get(0).textValue(), table.get(1).asText(), rows);
      }
    }
    return rows;
  }

  private void readKeys(
      DatabaseMetaData meta, @Nullable String schema, String table, List<ArrayNode> rows)
      throws SQLException {
    var primary = new TreeMap<Integer, ArrayNode>();
    try (ResultSet key = meta.getPrimaryKeys(jdbc.getCatalog(), schema, table)) {
      while (key.next()) {
        primary.put(
            key.getInt("KEY_SEQ"),
            cells(key, "TABLE_SCHEM", "TABLE_NAME", "PK_NAME", "COLUMN_NAME"));
      }
    }
    rows.addAll(primary.values());
    try (ResultSet key = meta.getImportedKeys(jdbc.getCatalog(), schema, table)) {
      while (key.next()) {
        rows.add(
            cells(
                key,
                "FKTABLE_SCHEM",
                "FKTABLE_NAME",
                "FK_NAME",
                "FKCOLUMN_NAME",
                "PKTABLE_NAME",
                "PKCOLUMN_NAME"));
      }
    }
  }

  private static ArrayNode cells(ResultSet row, String... labels) throws SQLException {
    ArrayNode cells = Json.array();
    for (String label : labels) {
      cells.add(row.getString(label));
    }
    return cells;
  }
}
