package dev.sluice.sql.dialect.duckdb;

import dev.sluice.sql.classify.SqlStatement;
import dev.sluice.sql.classify.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Casts that DuckDB reads otherwise than PostgreSQL. It would round a {@code numeric} of no stated
 * size to three places, and would not cut text to the length of a {@code varchar(n)}.
 */
final class Casts {
  /**
   * Like PostgreSQL, it takes 15 digits of a double and 6 of a float. They and text get nine
   * places, which leaves room to multiply three such numbers. Text that has more is refused.
   */
  static final String TO_NUMERIC =
      """
      create or replace macro to_numeric(x) as cast_to_type(
        case
          when typeof(x) in ('VARCHAR', 'JSON') and regexp_matches(x::varchar, '\\.\\d{9}0*[1-9]')
            then error('A text has over nine decimal places. Give its cast a size, such as decimal(38, 18).')
          when typeof(x) = 'DOUBLE' then printf('%.15g', try_cast(x::varchar as double))
          when typeof(x) = 'FLOAT' then printf('%.6g', try_cast(x::varchar as double))
          else x::varchar
        end,
        replace_type(x, null, null::hugeint)
          .replace_type(null::smallint, null::hugeint)
          .replace_type(null::integer, null::hugeint)
          .replace_type(null::bigint, null::hugeint)
          .replace_type(null::hugeint, null::decimal(38, 0))
          .replace_type(null::json, null::double)
          .replace_type(null::varchar, null::double)
          .replace_type(null::float, null::double)
          .replace_type(null::double, null::decimal(38, 9)))""";

  private static final Set<String> NUMERIC_TYPES = Set.of("numeric", "decimal", "dec");
  private static final Set<String> TEXT_TYPES = Set.of("varchar", "char", "character", "bpchar");
  private static final Set<String> LITERAL_TYPES =
      Token.words("date time timestamp timestamptz interval");
  private static final int MAX_TYPE_TOKENS = 10;

  /** A bracket after one of these holds an expression, and not a function's arguments. */
  private static final Set<String> KEYWORDS =
      Token.words(
          "select distinct all where and or not on case when then else by having between from limit offset like ilike");

  /** These join a bracket to the call before them. */
  private static final Set<String> CALL_SUFFIXES = Set.of("over", "filter", "within");

  private Casts() {}

  static List<Edit> in(SqlStatement statement) {
    var edits = new ArrayList<Edit>();
    // From the end, since a later cast encloses an earlier one of the same operand.
    for (int i = statement.size() - 1; i >= 0; i--) {
      if (i > 0 && isCastMark(statement, i)) {
        int length = lengthOfText(statement, i + 2);
        if (isUnsizedNumeric(statement, i + 2)) {
          int first = operandStart(statement, i - 1);
          edits.addAll(List.of(new Edit(first, first, " to_numeric("), new Edit(i, i + 3, ")")));
        } else if (length >= 0) {
          edits.addAll(cut(operandStart(statement, i - 1), length + 1, statement.at(length)));
        }
      } else if (statement.has(i, "cast") && statement.has(i + 1, "(")) {
        int as = statement.find(Set.of("as"), i + 2);
        int length = lengthOfText(statement, as + 1);
        if (isUnsizedNumeric(statement, as + 1)) {
          edits.addAll(List.of(new Edit(i, i + 1, "to_numeric"), new Edit(as, as + 2, "")));
        } else if (length >= 0) {
          edits.addAll(cut(i, length + 2, statement.at(length)));
        }
      }
    }
    return edits;
  }

  static boolean callsToNumeric(SqlStatement statement) {
    return in(statement).stream().anyMatch(edit -> edit.text().contains("to_numeric"));
  }

  /** Keeps the first characters of the cast that runs from {@code first} to a closing bracket. */
  private static List<Edit> cut(int first, int closing, Token length) {
    return List.of(
        new Edit(first, first, " left("),
        new Edit(closing, closing + 1, "), " + length.text() + ")"));
  }

  /** Where the length of a text type such as {@code varchar(10)} stands, or else -1. */
  private static int lengthOfText(SqlStatement statement, int type) {
    int opening = statement.has(type + 1, "varying") ? type + 2 : type + 1;
    return statement.at(type).isIn(TEXT_TYPES)
            && statement.has(opening, "(")
            && statement.at(opening + 1).type() == Token.Type.NUMBER
            && statement.has(opening + 2, ")")
            && !statement.has(opening + 3, "[")
        ? opening + 1
        : -1;
  }

  static boolean isCastMark(SqlStatement statement, int index) {
    return statement.has(index, ":") && statement.has(index + 1, ":");
  }

  private static boolean isUnsizedNumeric(SqlStatement statement, int type) {
    return statement.at(type).isIn(NUMERIC_TYPES)
        && !statement.has(type + 1, "(")
        && !statement.has(type + 1, "[");
  }

  /** The token after a type, such as {@code timestamp(3) with time zone[]}. */
  static int typeEnd(SqlStatement statement, int type) {
    int end = type + 1;
    end += statement.at(end).isIn(Set.of("precision", "varying")) ? 1 : 0;
    if (statement.has(end, "(")) {
      end = statement.find(Set.of(), end + 1) + 1;
    }
    end +=
        statement.has(end + 1, "time")
                && statement.has(end + 2, "zone")
                && !statement.has(end, "at")
            ? 3
            : 0;
    while (statement.has(end, "[")) {
      end = statement.find(Set.of(), end + 1) + 1;
    }
    return end;
  }

  /** The first token of what a {@code ::} after the token {@code last} applies to. */
  private static int operandStart(SqlStatement statement, int last) {
    for (int type = last; type > Math.max(2, last - MAX_TYPE_TOKENS); type--) {
      if (isCastMark(statement, type - 2) && typeEnd(statement, type) == last + 1) {
        return operandStart(statement, type - 3);
      }
    }
    int first = opening(statement, last);
    if (statement.has(first, "[")) {
      return operandStart(statement, first - 1);
    }
    if (statement.has(first, "(") && isFunctionName(statement.at(first - 1))) {
      first -= statement.has(first - 1, "group") ? 2 : 1;
    }
    if (statement.at(first).type() == Token.Type.STRING
        && statement.at(first - 1).isIn(LITERAL_TYPES)) {
      return first - 1;
    }
    if (statement.at(first).isIn(CALL_SUFFIXES) && statement.has(first - 1, ")")) {
      return operandStart(statement, first - 1);
    }
    return statement.at(first - 1).isIn(Set.of(".", "over"))
        ? operandStart(statement, first - 2)
        : first;
  }

  /** The bracket or CASE that this token closes, or else the token itself. */
  private static int opening(SqlStatement statement, int closing) {
    int depth = 0;
    for (int i = closing; i > 0; i--) {
      depth += statement.at(i).isIn(Set.of(")", "]", "end")) ? 1 : 0;
      depth -= statement.at(i).isIn(Set.of("(", "[", "case")) ? 1 : 0;
      if (depth <= 0) {
        return i;
      }
    }
    return 0;
  }

  private static boolean isFunctionName(Token token) {
    return token.type() == Token.Type.WORD && !token.isIn(KEYWORDS);
  }
}
