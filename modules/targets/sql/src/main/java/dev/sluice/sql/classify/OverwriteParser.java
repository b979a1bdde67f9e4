package dev.sluice.sql.classify;

import dev.sluice.sql.model.Fragment;
import dev.sluice.sql.model.RowChange;
import dev.sluice.sql.model.RowChange.Assignment;
import dev.sluice.sql.model.RowChange.Picking;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes an UPDATE or DELETE apart. */
record OverwriteParser(SqlStatement statement, Clauses clauses) {
  private static final Set<String> AFTER_SOURCE =
      Token.words("set where order limit fetch returning");
  private static final Set<String> AFTER_CONDITION = Token.words("order limit fetch returning");
  private static final Set<String> JOINS =
      Token.words(", using join inner left right cross natural straight_join");
  private static final Set<String> BEFORE_TABLE = Token.words(", join straight_join");
  private static final Set<String> ALTERNATIVES = Token.words("or xor | ||");

  @Nullable RowChange parse(int verb) {
    boolean updates = statement.has(verb, "update");
    // DELETE t FROM t JOIN … names the table that it deletes from twice.
    boolean namesTwice = !updates && statement.has(verb + 2, "from");
    int source = updates ? verb + 1 : namesTwice ? verb + 3 : verb + 2;
    int afterSource = statement.find(AFTER_SOURCE, source);
    int first = statement.has(source, "only") ? source + 1 : source;
    int name =
        namesTwice
            ? tableCalled(verb + 1, first, afterSource)
            : updates && statement.has(afterSource + 2, ".")
                ? tableCalled(afterSource + 1, first, afterSource)
                : first;
    int afterName = clauses.afterName(name);
    int afterAlias = afterAlias(name, afterSource);
    int aliasLength = afterAlias - afterName - (statement.has(afterName, "as") ? 1 : 0);
    if (!statement.at(name).isName()
        || statement.at(verb + 1).isIn(Clauses.MODIFIERS)
        || aliasLength < 0
        || aliasLength > 1
        || updates != statement.has(afterSource, "set")
        || (!updates && !statement.has(source - 1, "from"))
        || (namesTwice
            && !statement.at(verb + 1).folded().equals(statement.at(afterAlias - 1).folded()))) {
      return null;
    }
    var assignments = new ArrayList<Assignment>();
    int afterAssignments =
        updates
            ? clauses.assignments(afterSource, statement.at(afterAlias - 1), assignments)
            : afterSource;
    if (afterAssignments < 0) {
      return null;
    }
    int where = statement.find(AFTER_SOURCE, afterAssignments);
    int tail = statement.find(AFTER_CONDITION, where);
    int returning = statement.find(Clauses.RETURNING, where);
    int limit = statement.find(Set.of("limit", "fetch"), where);
    if (clauses.follow(where + 1, "current", "of")
        || (statement.has(where, "where") ? tail == where + 1 : tail != where)
        || (limit > returning && limit < statement.size())) {
      return null;
    }
    Fragment tables = clauses.fragment(source, afterSource);
    if (statement.has(afterAssignments, "from")) {
      tables = tables.then(", ").then(clauses.fragment(afterAssignments + 1, where));
    } else if (name == first && statement.has(afterAlias, "using")) {
      // Some engines list the table again after USING.
      boolean repeats =
          aliasLength == 0
              && statement.at(afterAlias + 1).folded().equals(statement.at(name).folded())
              && (statement.at(afterAlias + 2).isIn(JOINS) || afterAlias + 2 == where);
      tables =
          (repeats ? Fragment.EMPTY : clauses.fragment(source, afterAlias).then(", "))
              .then(clauses.fragment(afterAlias + 1, where));
    }
    boolean joined = name != first || afterAlias < afterSource || afterAssignments < where;
    boolean queries =
        IntStream.range(where, tail)
            .anyMatch(i -> statement.at(i).isIn(Clauses.QUERIES) || clauses.isCall(i));
    Picking picking =
        clauses.isUnrepeatable(0, afterSource)
                || clauses.isUnrepeatable(afterAssignments, returning)
            ? Picking.AT_RANDOM
            : joined || queries || limit < returning ? Picking.BY_QUERY : Picking.BY_ROW;
    return new RowChange.Overwrite(
        clauses.table(name),
        statement.source(afterAlias - 1, afterAlias),
        assignments,
        clauses.fragment(0, verb),
        tables,
        joined,
        clauses.fragment(0, where),
        statement.has(where, "where") ? clauses.fragment(where + 1, tail) : Fragment.EMPTY,
        limit < returning ? clauses.fragment(tail, returning) : Fragment.EMPTY,
        clauses.fragment(tail, statement.size()),
        picking,
        picking == Picking.BY_ROW ? pinned(where, tail) : List.of());
  }

  /** The columns of the tests {@code column = value} with which a condition begins. */
  private List<String> pinned(int where, int end) {
    if (statement.find(ALTERNATIVES, where) < end) {
      return List.of();
    }
    var columns = new ArrayList<String>();
    for (int at = where; at < end; ) {
      int equals = clauses.afterName(at + 1);
      int next = equals + 2;
      if (!statement.has(equals, "=")
          || statement.at(equals + 1).isName()
          || (next != end && !statement.has(next, "and"))) {
        break;
      }
      columns.add(clauses.exact(equals - 1));
      at = next;
    }
    return columns;
  }

  /** Where a join names the table that has this alias or name; failing that, its first table. */
  private int tableCalled(int alias, int first, int end) {
    for (int name = first; name < end; name = statement.find(BEFORE_TABLE, name) + 1) {
      if (statement.at(afterAlias(name, end) - 1).folded().equals(statement.at(alias).folded())) {
        return name;
      }
    }
    return first;
  }

  private int afterAlias(int name, int end) {
    return Math.min(end, Math.min(statement.find(JOINS, name), statement.find(Set.of("on"), name)));
  }
}
