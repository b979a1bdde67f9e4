package dev.sluice.ssh.log;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.sluice.ssh.model.LogQuery;
import dev.sluice.ssh.model.LogQuery.Level;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What {@code grep} may drop from a file before anything parses it: a line that is surely a whole
 * entry, and surely no match. Every other line passes with the one before it, so a stack trace
 * keeps its first line, and a format that is not known here is only slower.
 *
 * @param expression for {@code grep -E} over bytes; empty if all lines must pass
 */
record LineFilter(String flags, String expression) {
  private static final String STAMP =
      "\\[?[0-9]{4}[-/][0-9]{2}[-/][0-9]{2}[T ][0-9]{2}:[0-9]{2}:[0-9]{2}[0-9.,:+Z-]*"
          + "( [-+][0-9:]+| UTC)?]?[ \t|]+";
  private static final String THREAD =
      "\\[(main|[A-Za-z]*[-0-9][-A-Za-z]*[-0-9]*|[-a-z0-9]+[0-9])] +";
  private static final String SYSLOG =
      "([A-Z][a-z]{2} [ 0-3][0-9] [0-2][0-9]:[0-9]{2}:[0-9]{2} |"
          + STAMP
          + ")"
          + "[-a-z0-9.]+ [-a-z0-9_]+\\[[0-9]+]: ";
  private static final String LOGGER = "- ([a-z_.]+ - )?";

  /** A field before the level, which is not itself a level or Docker's wrapping of a line. */
  private static final String JSON_FIELD =
      "\"([^\"l\\\\][^\"\\\\]*|logger[a-z_]*)\": ?(\"[^\"\\\\]*\"|[-0-9a-z.]+), ?";

  private static final String REQUEST =
      "[0-9.]+ - - \\[[0-3][0-9]/[A-Z][a-z]{2}/2[0-9:]+ [-+][0-9]+] \"[^\"\\\\]*\" ";

  /** Beginnings that {@code boundaries.awk} takes for an entry's. A 9 stands for any digit. */
  private static final List<String> BEGINNINGS =
      Stream.of(
              Stream.of("9999-99-99T", "9999-99-99 ", "[9999-99-99T", "[9999-99-99 ", "9999/99/99 ")
                  .map(date -> date + "99:99:99"),
              Stream.of("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" "))
                  .flatMap(month -> Stream.of(month + " 99 99:99:99", month + "  9 99:99:99")),
              Stream.of("t", "ts", "time", "timestamp", "@t", "@timestamp", "level", "severity")
                  .map(field -> "{\"" + field + "\":"))
          .flatMap(beginnings -> beginnings)
          .toList();

  /** Lines that may belong to the entry before them, or that change before a pattern sees them. */
  private static final String UNSURE =
      "[^\t -~\u0080-\u00ff]| std(out|err) [FP]|(DETAIL|HINT|STATEMENT|CONTEXT|QUERY|LOCATION):  "
          + "|]: (#011|[ \t]|Caused by|Traceback |[A-Za-z0-9_.$]+(Error|Exception))";

  /** An indented line may start an entry, but this one has no time of day, Unix time or fields. */
  private static final String INDENTED_WITHOUT_TIME =
      "[ \t]+[]\"A-Za-z./}]([^:=]|:[^0-9]|:[0-9]+[^0-9:])*(:[0-9]*)?$";

  private static final String STACK_TRACE =
      "^("
          + INDENTED_WITHOUT_TIME
          + "|$|Caused by: |[a-z][a-z0-9.]*\\.[A-Za-z]*(Error|Exception)(:|$))";

  static LineFilter of(LogQuery query, GrepPattern pattern) {
    if (dropsMostLines(query)) {
      return new LineFilter("-v", entriesBelow(requireNonNull(query.level())));
    }
    return pattern.expression().isEmpty()
        ? new LineFilter("", "")
        : new LineFilter(
            pattern.flags(),
            "(" + pattern.expression() + ")|" + UNSURE + "|^" + noneOf(BEGINNINGS));
  }

  /** The lines at which a search for the start of a time range need not stop. */
  static String passedOver(LogQuery query, OldLines old) {
    return old.expression()
        + "|"
        + STACK_TRACE
        + (dropsMostLines(query) ? "|" + entriesBelow(requireNonNull(query.level())) : "");
  }

  /** Most of a log is milder than a warning. */
  private static boolean dropsMostLines(LogQuery query) {
    return query.level() != null && query.level().compareTo(Level.INFO) > 0;
  }

  /** The level is warn or graver. */
  private static String entriesBelow(Level level) {
    boolean warnings = level != Level.WARN;
    String upper = "(TRACE|DEBUG|DBG|INFO|INF" + (warnings ? "|WARN|WARNING|WRN)" : ")");
    String lower = "(trace|debug|info" + (warnings ? "|warn|warning)" : ")");
    String named = "(" + lower + "|" + lower.toUpperCase(Locale.ROOT) + ")";
    return Stream.of(
            STAMP + "(" + THREAD + "|" + LOGGER + "|[a-z]+\\.)?\\[?" + upper + "[] \t:|]",
            STAMP + "(" + THREAD + ")?LOG:  ",
            STAMP + "\\[" + lower + "]",
            SYSLOG + "\\[?" + upper + "[] :]",
            "[-0-9]{10}T[0-9:]{8}[0-9.:+Z-]*\t" + lower + "\t",
            "\\{("
                + JSON_FIELD
                + ")*\"level\": ?(\""
                + named
                + "\"|"
                + (warnings ? "[1-4]0,)" : "[1-3]0,)"),
            "((time|ts)=(\"[-0-9TZ:.+ ]*\"|[-0-9TZ:.+]*) )?level=" + named + " ",
            REQUEST + (warnings ? "[1-4]" : "[1-3]") + "[0-9]{2} ")
        .collect(joining("|", "^(", ")"));
  }

  /** Matches text that starts with none of the beginnings, since grep has no look-ahead. */
  private static String noneOf(List<String> beginnings) {
    Map<String, List<String>> restsByFirst =
        beginnings.stream()
            .collect(
                groupingBy(
                    beginning -> beginning.substring(0, 1).replace("9", "0-9"),
                    TreeMap::new,
                    mapping(beginning -> beginning.substring(1), toList())));
    var expression = new StringBuilder("($|[^" + String.join("", restsByFirst.keySet()) + "]");
    restsByFirst.forEach(
        (first, rests) -> {
          if (!rests.contains("")) {
            expression.append("|[").append(first).append(']').append(noneOf(rests));
          }
        });
    return expression.append(')').toString();
  }
}
