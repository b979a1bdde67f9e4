package dev.sluice.sql.tools;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.sql.model.Table;
import java.util.stream.Stream;

/**
 * A table in few bytes: each column, key and index is one line of something like DDL, and what is
 * empty is left out.
 */
final class TableSummary {
  private TableSummary() {}

  static ObjectNode of(Table table) {
    ObjectNode summary =
        Json.object()
            .put("name", table.qualifiedName())
            .put("kind", table.kind())
            .put("comment", table.comment())
            .put("rowEstimate", table.rowEstimate())
            .removeNulls();
    add(summary, "columns", table.columns().stream().map(TableSummary::column));
    add(summary, "primaryKey", table.primaryKey().stream());
    add(summary, "foreignKeys", table.foreignKeys().stream().map(key -> key.describe(",")));
    add(summary, "indexes", table.indexes().stream().map(TableSummary::index));
    add(summary, "checks", table.checks().stream());
    return summary;
  }

  private static String index(Table.Index index) {
    String unique = index.unique() ? "unique " : "";
    return unique + index.name() + " " + index.on() + Table.marked(index.flaw());
  }

  private static String column(Table.Field field) {
    String type =
        field
            .type()
            .replace("character varying", "varchar")
            .replace(" without time zone", "")
            .replace("timestamp with time zone", "timestamptz");
    String origin =
        switch (field.generated()) {
          case IDENTITY -> " identity";
          case COMPUTED ->
              " computed" + (field.defaultValue() == null ? "" : " " + field.defaultValue());
          case NO ->
              field.defaultValue() == null
                  ? ""
                  : " default " + field.defaultValue().replaceFirst("^('[^']*')::[\\w ]+$", "$1");
        };
    return (field.name() + " " + type).strip()
        + (field.values().isEmpty()
            ? ""
            : field.values().stream().collect(joining("','", " enum('", "')")))
        + (field.nullable() ? "" : " not null")
        + origin
        + (field.comment() == null ? "" : " -- " + field.comment());
  }

  private static void add(ObjectNode summary, String name, Stream<String> lines) {
    lines.forEach(line -> summary.withArrayProperty(name).add(line));
  }
}
