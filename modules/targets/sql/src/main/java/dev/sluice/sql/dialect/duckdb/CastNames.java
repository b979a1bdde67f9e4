package dev.sluice.sql.dialect.duckdb;

import static java.util.stream.Collectors.groupingBy;

import dev.sluice.sql.classify.SqlStatement;
import dev.sluice.sql.classify.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Names a selected cast of a column after that column, as PostgreSQL does. Otherwise {@code select
 * amount::numeric … order by amount} would sort by the value before the cast.
 */
final class CastNames {
  private static final Set<String> ITEM_ENDS =
      Token.words(", from where group having window order limit offset union intersect except");
  private static final Set<String> CONSTANTS =
      Token.words(
"""
null true false user localtime localtimestamp session_user current_date current_time current_timestamp
current_user current_role current_schema current_catalog""");

  /** The tokens of one expression in a select list. */
  private record Item(int first, int end) {}

  private CastNames() {}

  static List<Edit> in(SqlStatement statement) {
    var edits = new ArrayList<Edit>();
    for (int i = 0; i < statement.size(); i++) {
      if (statement.has(i, "select")) {
        edits.addAll(names(statement, items(statement, i)));
      }
    }
    return edits;
  }

  /** A name that the list has twice would be ambiguous, and a star may hold any name. */
  private static List<Edit> names(SqlStatement statement, List<Item> items) {
    if (items.stream().anyMatch(item -> statement.has(item.end - 1, "*"))) {
      return List.of();
    }
    var edits = new ArrayList<Edit>();
    items.stream()
        .collect(groupingBy(item -> resultName(statement, item)))
        .forEach(
            (name, named) -> {
              Item item = named.getFirst();
              int column = column(statement, item.first, item.end);
              if (named.size() == 1 && column >= 0 && column < item.end - 1) {
                String alias = Workbench.quoted(statement.at(column).text());
                edits.add(new Edit(item.end, item.end, " as " + alias + " "));
              }
            });
    return edits;
  }

  private static String resultName(SqlStatement statement, Item item) {
    int column = column(statement, item.first, item.end);
    return statement.nameAt(column >= 0 ? column : item.end - 1);
  }

  private static List<Item> items(SqlStatement statement, int select) {
    int first = select + (statement.at(select + 1).isIn(Set.of("distinct", "all")) ? 2 : 1);
    if (statement.has(first, "on")) {
      first = statement.find(Set.of(), first + 2) + 1;
    }
    var items = new ArrayList<Item>();
    int end;
    do {
      end = statement.find(ITEM_ENDS, first);
      items.add(new Item(first, end));
      first = end + 1;
    } while (statement.has(end, ","));
    return items;
  }

  /**
   * Where the column's name stands, if these tokens are only a column and its casts, or else -1.
   */
  private static int column(SqlStatement statement, int first, int end) {
    int name = first;
    int next;
    if (statement.has(first, "cast") && statement.has(first + 1, "(")) {
      name = column(statement, first + 2, statement.find(Set.of("as"), first + 2));
      next = statement.find(Set.of(), first + 2) + 1;
    } else if (statement.has(first, "(")) {
      next = statement.find(Set.of(), first + 1) + 1;
      name = column(statement, first + 1, next - 1);
    } else if (statement.nameAt(first).isEmpty() || statement.at(first).isIn(CONSTANTS)) {
      return -1;
    } else {
      while (statement.has(name + 1, ".")) {
        name += 2;
      }
      next = name + 1;
    }
    while (Casts.isCastMark(statement, next)) {
      next = Casts.typeEnd(statement, next + 2);
    }
    return next == end ? name : -1;
  }
}
