package dev.sluice.sql.dialect.sqlite;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.sql.engine.Catalog;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.model.TableFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads SQLite's catalog, which keeps checks only as part of a table's SQL, and fails on a view
 * whose tables are gone.
 */
final class SqliteCatalog {
  private static final Pattern PIECE =
      Pattern.compile(
          "(?is)'[^']*+'|\"[^\"]*+\"|`[^`]*+`|--[^\\n]*+|/\\*.*?\\*/|(\\bcheck\\s*+\\()|[()]");

  private SqliteCatalog() {}

  static List<Catalog.Entry> query(Session session, TableFilter names) {
    return Catalog.assemble(
        part ->
            switch (part) {
              case "columns" -> columns(session, names);
              case "checks" ->
                  session.ask("definitions", names).stream()
                      .flatMap(SqliteCatalog::checks)
                      .toList();
              default -> session.ask(part, names);
            });
  }

  private static List<ArrayNode> columns(Session session, TableFilter names) {
    try {
      return session.ask("columns", names);
    } catch (SluiceException broken) {
      broken.rethrowUnless(ErrorCode.QUERY_ERROR);
      List<String> all =
          session.ask("tables", names).stream().map(table -> table.get(1).asText()).toList();
      return all.size() <= 1
          ? List.of()
          : Stream.of(all.subList(0, all.size() / 2), all.subList(all.size() / 2, all.size()))
              .flatMap(half -> columns(session, new TableFilter(half)).stream())
              .toList();
    }
  }

  private static Stream<ArrayNode> checks(ArrayNode table) {
    String sql = table.get(2).asText();
    var checks = new ArrayList<ArrayNode>();
    int start = 0;
    int depth = 0;
    for (Matcher piece = PIECE.matcher(sql); piece.find(); ) {
      if (piece.group(1) != null) {
        start = piece.end();
        depth = 1;
      } else if (depth > 0) {
        depth += piece.group().equals("(") ? 1 : piece.group().equals(")") ? -1 : 0;
        if (depth == 0) {
          checks.add(
              Json.array()
                  .add(table.get(0))
                  .add(table.get(1))
                  .add(sql.substring(start, piece.start())));
        }
      }
    }
    return checks.stream();
  }
}
