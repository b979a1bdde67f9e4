package dev.sluice.sql.dialect.postgres;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.sql.diagnosis.Misestimates;
import dev.sluice.sql.engine.QueryPlan;
import dev.sluice.sql.engine.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Summarises the JSON of PostgreSQL's EXPLAIN. */
final class PostgresPlan {
  private static final List<String> DETAILS =
      List.of(
          "Index Cond",
          "Recheck Cond",
          "Hash Cond",
          "Merge Cond",
          "Join Filter",
          "Filter",
          "Sort Key",
          "Group Key",
          "Rows Removed by Filter");

  private PostgresPlan() {}

  static QueryPlan of(JsonNode explained) {
    JsonNode root = explained.path("Plan");
    ObjectNode totals =
        Json.object()
            .put("cost", root.path("Total Cost").asDouble())
            .put("estimatedRows", root.path("Plan Rows").asLong());
    if (explained.has("Execution Time")) {
      totals
          .put("actualRows", root.path("Actual Rows").asLong())
          .put("ms", explained.path("Execution Time").asDouble());
    }
    var steps = new ArrayList<QueryPlan.Step>();
    walk(root, 0, steps);
    var _ = noteMisestimates(root, false, totals);
    return new QueryPlan(steps, totals);
  }

  /**
   * Notes only the lowest steps that are far off, since those above inherit the error. Under a step
   * that may stop early, fewer rows than planned are no error.
   */
  private static boolean noteMisestimates(JsonNode node, boolean cutShort, ObjectNode totals) {
    boolean stopsEarly =
        cutShort
            || node.path("Node Type").asText().matches("Limit|Merge Join")
            || node.has("Subplan Name")
            || node.path("Join Type").asText().matches("Semi|Anti");
    boolean below = false;
    for (JsonNode child : node.path("Plans")) {
      below |= noteMisestimates(child, stopsEarly, totals);
    }
    double estimated = node.path("Plan Rows").asDouble();
    double actual = node.path("Actual Rows").asDouble();
    if (below || node.path("Actual Loops").asLong() == 0 || (stopsEarly && actual < estimated)) {
      return below;
    }
    return Misestimates.note(
        totals,
        describe(node),
        estimated,
        actual,
        "Run ANALYZE on "
            + node.path("Relation Name").asText("its tables")
            + ". If it stays off, CREATE STATISTICS on the columns or expressions that it filters by.");
  }

  private static void walk(JsonNode node, int depth, List<QueryPlan.Step> steps) {
    double own =
        total(node) - node.path("Plans").valueStream().mapToDouble(PostgresPlan::total).sum();
    steps.add(new QueryPlan.Step(depth, describe(node), own, advice(node)));
    node.path("Plans").forEach(child -> walk(child, depth + 1, steps));
  }

  private static double total(JsonNode node) {
    return node.has("Actual Total Time")
        ? node.path("Actual Total Time").asDouble() * node.path("Actual Loops").asDouble()
        : node.path("Total Cost").asDouble();
  }

  private static String describe(JsonNode node) {
    var text =
        new StringBuilder(node.path(node.has("Operation") ? "Operation" : "Node Type").asText());
    if (node.has("Index Name")) {
      text.append(" using ").append(node.path("Index Name").asText());
    }
    if (node.has("Relation Name")) {
      text.append(" on ").append(node.path("Relation Name").asText());
    }
    text.append(" (cost ")
        .append(node.path("Total Cost").asText())
        .append(", rows ")
        .append(node.path("Plan Rows").asText());
    if (node.has("Actual Total Time")) {
      text.append(
          "; took %s ms for %s rows, %s times"
              .formatted(
                  node.path("Actual Total Time"),
                  node.path("Actual Rows"),
                  node.path("Actual Loops")));
    }
    text.append(')');
    for (String detail : DETAILS) {
      if (node.has(detail)) {
        text.append("; " + detail + ": " + Values.text(node.path(detail)));
      }
    }
    return text.toString();
  }

  private static @Nullable String advice(JsonNode node) {
    return switch (node.path("Node Type").asText()) {
      case "Seq Scan" ->
          node.has("Filter") ? QueryPlan.SCAN_ADVICE : "It reads the whole table, with no filter.";
      case "Sort" -> QueryPlan.SORT_ADVICE;
      case "Nested Loop" ->
          "It repeats its inner step for each outer row. Check the join condition and its indexes.";
      default -> null;
    };
  }
}
