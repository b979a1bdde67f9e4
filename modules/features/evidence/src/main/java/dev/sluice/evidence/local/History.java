package dev.sluice.evidence.local;

import static dev.sluice.sql.dialect.duckdb.Workbench.quoted;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.rows.Rows;
import dev.sluice.core.text.Names;
import dev.sluice.core.text.Times;
import dev.sluice.evidence.model.HistoryQuestion;
import dev.sluice.sql.dialect.duckdb.ColumnType.Kind;
import dev.sluice.sql.dialect.duckdb.ParquetTable;
import dev.sluice.sql.dialect.duckdb.ParquetTable.Column;
import dev.sluice.sql.dialect.duckdb.Workbench;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Answers one question about a time range, by writing the query for it. */
final class History {
  private static final int MAX_ROWS = 20_000;
  private static final int SUITABLE_BUCKETS = 60;
  private static final int SHOWN_GAPS = 20;
  private static final List<String> WIDTHS =
      List.of(
          "1s", "5s", "15s", "30s", "1m", "5m", "15m", "30m", "1h", "3h", "6h", "12h", "1d", "7d",
          "30d", "365d");
  private static final Pattern PERCENTILE = Pattern.compile("p(100|\\d\\d?(\\.\\d{1,3})?)");

  private final Workbench bench;
  private final ParquetTable table;
  private final HistoryQuestion question;
  private final Column time;
  private final List<Column> groups;
  private final String from;

  History(Workbench bench, ParquetTable table, HistoryQuestion question, String ownTime) {
    this.bench = bench;
    this.table = table;
    this.question = question;
    from = " from (" + table.select(bench.folder()) + ")";
    time = question.time() == null ? defaultTime(ownTime) : column(question.time());
    groups = question.groupBy().stream().map(this::column).toList();
  }

  ObjectNode answer(FeedRecords feeds) {
    ArrayNode extent =
        bench
            .list(
                "select min(%s), max(%1$s), count(%s)%s"
                    .formatted(millis(), quoted(time.name()), from))
            .getFirst();
    boolean empty = extent.get(0).isNull();
    if (empty && extent.get(2).asLong() > 0) {
      throw SluiceException.badParams(
          "The column '" + time.name() + "' holds no ISO 8601 or Unix times.");
    }
    long until =
        question.until() != null ? question.until().toEpochMilli() : extent.get(1).asLong() + 1;
    long since =
        question.since() != null
            ? question.since().toEpochMilli()
            : empty ? until : extent.get(0).asLong();
    long width = question.bucketMs() != null ? question.bucketMs() : suitableWidth(until - since);
    if (groups.isEmpty() && (until - since) / width > MAX_ROWS) {
      throw tooMany();
    }
    Rows found = buckets(since, until, width);
    List<ArrayNode> rows =
        groups.isEmpty() ? withEmptyBuckets(found.rows(), since, until, width) : found.rows();
    rows.forEach(row -> row.set(0, Instant.ofEpochMilli(row.get(0).asLong()).toString()));
    var heading = new ArrayList<>(found.columns());
    heading.set(0, new Rows.Column("time", "timestamptz"));
    ObjectNode answer =
        new Rows(
                heading,
                rows.subList((int) Math.min(question.offset(), rows.size()), rows.size()),
                question.offset(),
                false)
            .toJson()
            .put("bucket", Times.describe(width))
            .put("time", time.name());
    List<FeedRecords.Gap> gaps = feeds.gaps(table.name(), since, until, SHOWN_GAPS);
    return gaps.isEmpty() ? answer : answer.set("gaps", Json.tree(gaps));
  }

  private Rows buckets(long since, long until, long width) {
    String range = from + " where %s >= %s and %1$s < %s".formatted(millis(), since, until);
    String value = question.value() == null ? "null" : number(column(question.value()), range);
    long first = startOf(since, width);
    Rows found =
        bench.rows(
            "select %s + (%s - (%1$s)) // %s * %3$s".formatted(first, millis(), width)
                + groups.stream().map(group -> ", " + quoted(group.name())).collect(joining())
                + question.aggregates().stream()
                    .map(name -> ", " + aggregate(name, value) + " as " + quoted(name))
                    .collect(joining())
                + range
                + " group by all order by all limit "
                + (MAX_ROWS + 1));
    if (found.truncated() || found.rows().size() > MAX_ROWS) {
      throw tooMany();
    }
    return found;
  }

  /** Without groups an empty bucket has a row too, so that a gap shows. */
  private List<ArrayNode> withEmptyBuckets(
      List<ArrayNode> found, long since, long until, long width) {
    var rows = new ArrayList<ArrayNode>();
    int next = 0;
    for (long start = startOf(since, width); since < until && start < until; start += width) {
      if (next < found.size() && found.get(next).get(0).asLong() == start) {
        rows.add(found.get(next++));
      } else {
        ArrayNode row = Json.array().add(start);
        question
            .aggregates()
            .forEach(name -> row.add(name.equals("count") ? Long.valueOf(0) : null));
        rows.add(row);
      }
    }
    return rows;
  }

  private static String aggregate(String name, String value) {
    return switch (name) {
      case "count" -> "count(*)";
      case "sum", "min", "max" -> name + "(" + value + ")";
      case "mean", "avg" -> rounded("avg(" + value + ")");
      case "median" -> aggregate("p50", value);
      default -> {
        if (!PERCENTILE.matcher(name).matches()) {
          throw SluiceException.badParams("Unknown aggregate '" + Names.abbreviate(name) + "'.")
              .hint(
                  "Valid: count, sum, min, max, mean, median, and percentiles such as p95 or p99.9.");
        }
        yield rounded(
            "quantile_cont(cast(%s as double), %s * 0.01)".formatted(value, name.substring(1)));
      }
    };
  }

  /** A double's last digits are left over from binary arithmetic, as in 0.5500000000000002. */
  private static String rounded(String number) {
    return "cast(printf('%.15g', " + number + ") as double)";
  }

  /** The SQL for a column's values as numbers, with null for NaN. */
  private String number(Column column, String range) {
    String name = quoted(column.name());
    return switch (column.type().kind()) {
      case INTEGER, BIGINT, DECIMAL -> name;
      case BOOLEAN, UNKNOWN -> "cast(" + name + " as bigint)";
      case DOUBLE -> "nullif(" + name + ", 'NaN')";
      default -> {
        String number = "try_cast(cast(" + name + " as varchar) as double)";
        List<ArrayNode> others =
            bench.list(
                "select %s%s and %1$s is not null and %s is null limit 1"
                    .formatted(name, range, number));
        if (!others.isEmpty()) {
          throw SluiceException.badParams(
              "The column '%s' holds '%s', which is not a number."
                  .formatted(column.name(), Names.abbreviate(others.getFirst().get(0).asText())));
        }
        yield "nullif(" + number + ", 'NaN')";
      }
    };
  }

  /**
   * The SQL for a row's milliseconds since 1970, or null where it has no time. Numbers are seconds,
   * or milliseconds where seconds would be past the year 5000.
   */
  private String millis() {
    Kind kind = time.type().kind();
    return (kind.isNumber()
            ? "try_cast(%1$s * if(%1$s < 1e11, 1000, 1) as bigint)"
            : kind.isMoment() && kind != Kind.TIMESTAMPTZ_NS
                ? "(epoch_us(%1$s) // 1000)"
                : "(epoch_us(try_cast(cast(%1$s as varchar) as timestamptz)) // 1000)")
        .formatted(quoted(time.name()));
  }

  private Column defaultTime(String ownTime) {
    if (table.columns().stream().anyMatch(column -> column.name().equals(ownTime))) {
      return column(ownTime);
    }
    List<Column> timed = table.columns().stream().filter(this::holdsTimes).toList();
    if (timed.size() != 1) {
      throw SluiceException.badParams(
              timed.isEmpty()
                  ? "No column of '" + table.name() + "' holds ISO 8601 times."
                  : timed.stream()
                      .map(Column::name)
                      .collect(joining(", ", "Several columns hold times: ", ".")))
          .hint("Name one in 'time'.");
    }
    return timed.getFirst();
  }

  private boolean holdsTimes(Column column) {
    return column.type().kind().isMoment()
        || (column.type().kind() == Kind.VARCHAR
            && !bench
                .list(
                    "select 1 from (select %s as c%s limit 100) where c like '____-%%' and try_cast(c as timestamptz) is not null"
                        .formatted(quoted(column.name()), from))
                .isEmpty());
  }

  private Column column(String name) {
    return table.columns().stream()
        .filter(column -> column.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                SluiceException.unknown(
                    ErrorCode.BAD_PARAMS,
                    "column",
                    name,
                    table.columns().stream().map(Column::name).toList()));
  }

  /** Whole weeks start on Monday; 1970 began on a Thursday. */
  private static long startOf(long millis, long width) {
    long shift = width % Duration.ofDays(7).toMillis() == 0 ? Duration.ofDays(3).toMillis() : 0;
    return millis - Math.floorMod(millis + shift, width);
  }

  private static long suitableWidth(long range) {
    return WIDTHS.stream()
        .mapToLong(span -> Times.span("bucket", span))
        .filter(span -> range / span <= SUITABLE_BUCKETS)
        .findFirst()
        .orElse(range / SUITABLE_BUCKETS);
  }

  private static SluiceException tooMany() {
    return new SluiceException(
            ErrorCode.TOO_LARGE, "The answer would have more than " + MAX_ROWS + " rows.")
        .hint("Ask for a wider bucket, a shorter range or fewer groups.");
  }
}
