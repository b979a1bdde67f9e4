package dev.sluice.sql.dialect.duckdb;

import dev.sluice.core.SluiceException;
import dev.sluice.sql.classify.SqlStatement;
import dev.sluice.sql.classify.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Makes a query answer as it would on PostgreSQL, where DuckDB has no setting for that. */
final class LikePostgres {
  /**
   * An average or a quotient of decimals is a double, in which 1.005 is a little less and would
   * round down. This rounds a double's first 15 digits as a decimal, as PostgreSQL's cast does.
   */
  private static final String DECIMAL_ROUNDING =
      """
      create or replace macro round(x) as system.main.round(x), (x, places) as
        case when typeof(x) = 'DOUBLE' and places between 0 and 15 and abs(x) * pow(10, places) < 1e14
          then cast_to_type(
            system.main.round(printf('%.15g', x * pow(10, places))::double) / pow(10, places),
            system.main.round(x, places::integer))
          else system.main.round(x, places::integer)
        end""";

  /** DuckDB's LIKE has no escape character unless it is given one. */
  private static final String BACKSLASH_ESCAPES =
      """
      create or replace macro "~~"(text, pattern) as like_escape(text, pattern, '\\');
      create or replace macro "!~~"(text, pattern) as not_like_escape(text, pattern, '\\');
      create or replace macro "~~*"(text, pattern) as ilike_escape(text, pattern, '\\');
      create or replace macro "!~~*"(text, pattern) as not_ilike_escape(text, pattern, '\\')""";

  /** DuckDB's own seconds have no fraction. */
  private static final String SECONDS =
      "create or replace macro extract_second(t) as date_part('microsecond', t) * 0.000001";

  /** In PostgreSQL, dividing a sum of bigints or a part of a date keeps the fraction. */
  private static final String AS_DECIMAL =
      """
      create or replace macro as_decimal(x) as replace_type(
        replace_type(x, null::bigint, null::hugeint), null::hugeint, null::decimal(38, 0))""";

  /** In PostgreSQL an empty array has no length. */
  private static final String ARRAY_LENGTH =
      """
      create or replace macro array_length(list) as len(list), (list, dimension) as
        nullif(system.main.array_length(list, dimension), 0)""";

  private static final Pattern PERCENT_PLACEHOLDER = Pattern.compile("%[-\\d$]*[sIL]");

  private LikePostgres() {}

  /** Each takes time to define, so a statement gets only those that it may use. */
  static List<String> macrosFor(SqlStatement statement) {
    var macros = new ArrayList<String>();
    Set<String> names = statement.mentions().names();
    if (names.contains("round")) {
      macros.add(DECIMAL_ROUNDING);
    }
    if (names.contains("array_length")) {
      macros.add(ARRAY_LENGTH);
    }
    if (names.contains("like") || names.contains("ilike")) {
      macros.add(BACKSLASH_ESCAPES);
    }
    if (IntStream.range(0, statement.size()).anyMatch(i -> followsSecond(statement, i))) {
      macros.add(SECONDS);
    }
    if (!summandStarts(statement).isEmpty() || !dividedDateParts(statement).isEmpty()) {
      macros.add(AS_DECIMAL);
    }
    if (Casts.callsToNumeric(statement)) {
      macros.add(Casts.TO_NUMERIC);
    }
    return macros;
  }

  static String textOf(SqlStatement statement) {
    // Of two insertions at one place, the one that encloses the other is listed first.
    var edits = new ArrayList<Edit>();
    for (int i = 0; i < statement.size(); i++) {
      if (statement.has(i, "at") && !statement.has(i + 2, "zone")) {
        // A common name for a column, which DuckDB alone reserves.
        edits.add(new Edit(i, i + 1, "\"at\""));
      }
      if (followsSecond(statement, i)) {
        edits.add(new Edit(i - 4, i, "extract_second("));
      } else if (follows(statement, i, "within", "group", "(", "order", "by")
          && isContinuousPercentile(statement, i - 6)) {
        // Of decimals, DuckDB would cut the result to their scale.
        edits.add(new Edit(i, i, "0e0 + "));
      } else if (isUnsizedFloat(statement, i)) {
        edits.add(new Edit(i, i + 1, "double"));
      } else if (follows(statement, i, "similar", "to")) {
        throw SluiceException.badParams("SIMILAR TO does not take % and _ as wildcards on local.")
            .hint("Use LIKE, or ~ with a regular expression.");
      } else if (follows(statement, i, "format", "(")
          && PERCENT_PLACEHOLDER.matcher(statement.at(i).text()).find()) {
        throw SluiceException.badParams("format() does not fill in %s on local.")
            .hint("Write {} in its place, or join the parts with concat().");
      }
    }
    for (int first : summandStarts(statement)) {
      int end = statement.find(Set.of("order"), first);
      edits.addAll(List.of(new Edit(first, first, "as_decimal("), new Edit(end, end, ")")));
    }
    edits.addAll(Casts.in(statement));
    for (int name : dividedDateParts(statement)) {
      int end = statement.find(Set.of(), name + 2) + 1;
      edits.addAll(List.of(new Edit(name, name, "as_decimal("), new Edit(end, end, ")")));
    }
    edits.addAll(CastNames.in(statement));
    return Edit.applyAll(edits, statement);
  }

  /** Where the argument of each sum starts, if the statement may divide that sum. */
  private static List<Integer> summandStarts(SqlStatement statement) {
    if (statement.tokens().stream().noneMatch(token -> token.is("/"))) {
      return List.of();
    }
    return IntStream.range(0, statement.size())
        .filter(i -> follows(statement, i, "sum", "(") && !isOnlyShown(statement, i - 2))
        .mapToObj(i -> statement.at(i).isIn(Set.of("distinct", "all")) ? i + 1 : i)
        .toList();
  }

  /** Where each call of extract or date_part starts, if the statement may divide its result. */
  private static List<Integer> dividedDateParts(SqlStatement statement) {
    if (statement.tokens().stream().noneMatch(token -> token.is("/"))) {
      return List.of();
    }
    return IntStream.range(0, statement.size())
        .filter(
            i -> statement.at(i).isIn(Set.of("extract", "date_part")) && statement.has(i + 1, "("))
        .boxed()
        .toList();
  }

  private static boolean followsSecond(SqlStatement statement, int index) {
    return follows(statement, index, "extract", "(", "second", "from")
        || (follows(statement, index - 2, "date_part", "(")
            && statement.at(index - 2).text().equalsIgnoreCase("'second'"));
  }

  /** PostgreSQL's has 15 digits, and DuckDB's only 6. */
  private static boolean isUnsizedFloat(SqlStatement statement, int index) {
    return statement.has(index, "float")
        && (follows(statement, index, ":", ":")
            ? !statement.has(index + 1, "(")
            : statement.has(index - 1, "as") && statement.has(index + 1, ")"));
  }

  /** Whether a call is a whole column of the result, where a sum of integers stays an integer. */
  private static boolean isOnlyShown(SqlStatement statement, int name) {
    Token next = statement.at(statement.find(Set.of(), name + 2) + 1);
    return statement.find(Set.of(), name) == statement.size()
        && (statement.has(name - 1, "select") || statement.has(name - 1, ","))
        && (next.is(",") || next.is("as") || next.is("from"));
  }

  private static boolean follows(SqlStatement statement, int index, String... words) {
    return IntStream.range(0, words.length)
        .allMatch(i -> statement.has(index - words.length + i, words[i]));
  }

  /** Whether the call whose arguments end at {@code closing} is of percentile_cont. */
  private static boolean isContinuousPercentile(SqlStatement statement, int closing) {
    return IntStream.range(0, closing)
        .anyMatch(
            i -> statement.has(i, "percentile_cont") && statement.find(Set.of(), i + 2) == closing);
  }
}
