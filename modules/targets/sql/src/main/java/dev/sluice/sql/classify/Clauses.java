package dev.sluice.sql.classify;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.sql.model.Fragment;
import dev.sluice.sql.model.RowChange.Assignment;
import dev.sluice.sql.model.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the pieces that INSERT, UPDATE and DELETE have in common, by the places of their tokens.
 */
final class Clauses {
  static final Set<String> QUERIES = Token.words("select with values table");
  static final Set<String> MODIFIERS =
      Token.words("ignore low_priority high_priority delayed quick or top");
  static final Set<String> RETURNING = Set.of("returning");
  private static final Set<String> AFTER_ASSIGNMENT =
      Token.words(", from where order limit fetch returning");
  private static final Set<String> UNREPEATABLE =
      Token.words(
          """
      random rand random_normal randomblob random_uuid secure_rand gen_random_uuid uuid uuid_short uuidv4 uuidv7 uuid_generate_v1
      uuid_generate_v4 nextval last_insert_id""");
  private static final Set<String> LOCK_STRENGTHS = Token.words("update share no key");
  private static final Set<String> COMMA = Set.of(",");

  private final SqlStatement statement;
  private final List<JsonNode> params;
  private final int[] marksBefore;
  private final boolean locks;

  /** Without {@code locks}, fragments leave out the FOR UPDATE or FOR SHARE of a subquery. */
  Clauses(SqlStatement statement, List<JsonNode> params, boolean locks) {
    this.locks = locks;
    this.statement = statement;
    this.params = params;
    marksBefore = new int[statement.size() + 1];
    for (int i = 0; i < statement.size(); i++) {
      marksBefore[i + 1] = marksBefore[i] + (!params.isEmpty() && statement.isMark(i) ? 1 : 0);
    }
  }

  /**
   * Collects the assignments after a keyword, and returns their end, or -1 if one may be to another
   * table.
   */
  int assignments(int keyword, Token alias, List<Assignment> found) {
    int at = keyword;
    do {
      int equals = statement.find(Set.of("="), at + 1);
      int end =
          Math.min(statement.find(AFTER_ASSIGNMENT, equals), statement.find(Set.of("on"), equals));
      if (statement.has(at + 1, "(")) {
        var columns = new ArrayList<String>();
        if (!names(at + 1, columns)) {
          return -1;
        }
        boolean listed = statement.has(equals + 1, "(") && !statement.at(equals + 2).isIn(QUERIES);
        List<@Nullable Fragment> values = listed ? list(equals + 1) : List.of();
        for (int i = 0; i < columns.size(); i++) {
          found.add(
              new Assignment(
                  columns.get(i), values.size() == columns.size() ? values.get(i) : null));
        }
      } else if (statement.has(at + 2, ".")) {
        if (!statement.at(at + 1).folded().equals(alias.folded())) {
          return -1;
        }
        found.add(new Assignment(exact(at + 3), assigned(equals + 1, end, found)));
      } else {
        found.add(
            new Assignment(
                exact(at + 1), equals == at + 2 ? assigned(equals + 1, end, found) : null));
      }
      at = end;
    } while (statement.has(at, ","));
    return at;
  }

  /** A query would read the old value of a column that the statement has set by then. */
  private @Nullable Fragment assigned(int from, int to, List<Assignment> earlier) {
    boolean readsNewValue =
        statement.follows(Syntax.ASSIGNS_IN_ORDER)
            && earlier.stream()
                .map(each -> Token.fold(each.column()))
                .anyMatch(
                    column ->
                        IntStream.range(from, to)
                            .mapToObj(statement::at)
                            .anyMatch(token -> token.isName() && token.folded().equals(column)));
    return readsNewValue ? null : value(from, to);
  }

  /** Collects the names in brackets, and tells whether they hold nothing else. */
  boolean names(int open, List<String> names) {
    int close = statement.closing(open);
    for (int i = open + 1; i < close; i += 2) {
      if (!statement.at(i).isName() || (i + 1 < close && !statement.has(i + 1, ","))) {
        return false;
      }
      names.add(exact(i));
    }
    return true;
  }

  List<@Nullable Fragment> list(int open) {
    var values = new ArrayList<@Nullable Fragment>();
    for (int start = open + 1, close = statement.closing(open); start < close; ) {
      int end = statement.find(COMMA, start);
      values.add(value(start, end));
      start = end + 1;
    }
    return values;
  }

  private @Nullable Fragment value(int from, int to) {
    return statement.has(from, "default")
            || follow(from, "next", "value")
            || isUnrepeatable(from, to)
        ? null
        : fragment(from, to);
  }

  boolean isUnrepeatable(int from, int to) {
    return IntStream.range(from, to)
        .anyMatch(
            i ->
                (statement.at(i).isIn(UNREPEATABLE) && isCall(i))
                    || statement.has(i, "tablesample")
                    || follow(i, "skip", "locked"));
  }

  boolean isCall(int index) {
    return statement.at(index).isName()
        && statement.has(index + 1, "(")
        && !statement.at(index).isIn(Set.of("where", "and", "or", "not", "in"));
  }

  boolean follow(int from, String... words) {
    return IntStream.range(0, words.length).allMatch(i -> statement.has(from + i, words[i]));
  }

  int afterName(int name) {
    return statement.has(name + 1, ".") ? name + 3 : name + 1;
  }

  TableName table(int name) {
    return afterName(name) == name + 1
        ? new TableName(null, exact(name))
        : new TableName(exact(name), exact(name + 2));
  }

  /** A name as the catalog most likely has it. */
  String exact(int index) {
    Token name = statement.at(index);
    return name.type() == Token.Type.WORD
        ? statement.rules().storedName(name, statement.source(index, index + 1))
        : name.text();
  }

  /** Blanks take the place of the locking clauses, so that the other tokens keep theirs. */
  private String unlocked(int from, int to) {
    var text = new StringBuilder(statement.source(from, to));
    for (int i = from; i < to; i++) {
      int end =
          statement.has(i, "for") && statement.at(i + 1).isIn(LOCK_STRENGTHS)
              ? statement.find(Set.of("limit"), i)
              : to;
      if (end < to) {
        int start = statement.at(i).start() - statement.at(from).start();
        int length = statement.at(end - 1).end() - statement.at(i).start();
        text.replace(start, start + length, " ".repeat(length));
      }
    }
    return text.toString();
  }

  Fragment fragment(int from, int to) {
    int end = Math.min(to, statement.size());
    if (from >= end) {
      return Fragment.EMPTY;
    }
    String source = locks ? statement.source(from, end) : unlocked(from, end);
    var respelt = new StringBuilder(source);
    for (int i = end - 1; i >= from; i--) {
      int offset = statement.at(i).start() - statement.at(from).start();
      if (statement.has(i, "?") && params.isEmpty()) {
        respelt.insert(offset, '?');
      } else if (statement.has(i, "?") && !statement.isMark(i) && statement.has(i - 1, "?")) {
        respelt.deleteCharAt(offset);
      }
    }
    return params.isEmpty()
        ? new Fragment(source, respelt.toString(), params)
        : new Fragment(
            respelt.toString(), source, params.subList(marksBefore[from], marksBefore[end]));
  }
}
