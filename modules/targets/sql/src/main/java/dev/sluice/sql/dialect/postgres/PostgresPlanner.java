package dev.sluice.sql.dialect.postgres;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.sql.diagnosis.Candidate;
import dev.sluice.sql.diagnosis.Planner;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.model.Sql;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads conditions from EXPLAIN, and costs indexes with the hypopg extension. */
final class PostgresPlanner implements Planner {
  private static final List<String> CONDITIONS =
      List.of("Filter", "Index Cond", "Hash Cond", "Merge Cond", "Join Filter");
  private static final String EXPLAIN = "explain (format json, verbose) ";
  private static final Pattern MARK = Pattern.compile("\\$(\\d{1,4})");

  private final Session session;

  /** The schema of hypopg, quoted. */
  private final Optional<String> hypopg;

  PostgresPlanner(Session session) {
    this.session = session;
    hypopg =
        session.driver().diagnostics().queries().ask(session, "hypopg", List.of()).stream()
            .findFirst()
            .map(row -> row.get(0).asText());
  }

  @Override
  public @Nullable String whyUncosted() {
    return hypopg.isPresent()
        ? null
        : "These are not costed. With the extension hypopg in this database, they would be.";
  }

  @Override
  public Optional<String> conditions(Query query) {
    return plan(query, List.of()).map(plan -> asQuery(nodes(plan).toList()));
  }

  private String asQuery(List<JsonNode> nodes) {
    String tables =
        nodes.stream()
            .filter(node -> node.has("Relation Name"))
            .map(this::aliasedTable)
            .collect(joining(", "));
    String conditions =
        nodes.stream()
            .flatMap(
                node -> CONDITIONS.stream().filter(node::has).map(key -> node.path(key).asText()))
            .collect(joining(" and "));
    String order =
        nodes.stream()
            .filter(node -> node.has("Sort Key"))
            .limit(1)
            .flatMap(node -> Json.texts(node.path("Sort Key")).stream())
            .collect(joining(", "));
    return "select from " + tables + " where " + conditions + " order by " + order;
  }

  private String aliasedTable(JsonNode node) {
    UnaryOperator<String> quoted =
        field -> session.engine().writer().quote(node.path(field).asText());
    return quoted.apply("Schema")
        + "."
        + quoted.apply("Relation Name")
        + " "
        + quoted.apply("Alias");
  }

  @Override
  public Optional<Double> cost(Query query, List<Candidate> indexes) {
    return plan(query, indexes).map(plan -> plan.path("Total Cost").asDouble());
  }

  private static Stream<JsonNode> nodes(JsonNode node) {
    return Stream.concat(
        Stream.of(node), node.path("Plans").valueStream().flatMap(PostgresPlanner::nodes));
  }

  /**
   * Neither hypothetical indexes nor prepared statements end with the transaction, so both are
   * removed inside it, before a pooler could hand the session on.
   */
  private Optional<JsonNode> plan(Query query, List<Candidate> indexes) {
    run("savepoint sluice_plan");
    try {
      indexes.forEach(this::suppose);
      Sql explain =
          query.normalised()
              ? prepared(query.sql().text())
              : new Sql(EXPLAIN + query.sql().text(), query.sql().params());
      return Optional.of(session.list(explain).getFirst().get(0).path(0).path("Plan"));
    } catch (SluiceException e) {
      e.rethrowUnless(ErrorCode.QUERY_ERROR);
      return Optional.empty();
    } finally {
      run("rollback to savepoint sluice_plan");
      run("release savepoint sluice_plan");
      if (!indexes.isEmpty()) {
        run("select " + hypopg.orElseThrow() + ".hypopg_reset()");
      }
      if (query.normalised()
          && !run("select 1 from pg_catalog.pg_prepared_statements where name = 'sluice_plan'")
              .isEmpty()) {
        run("deallocate sluice_plan");
      }
    }
  }

  private void suppose(Candidate index) {
    String create =
        "create index on "
            + index.quotedTable(session.engine().writer())
            + " ("
            + String.join(", ", index.keys())
            + ")";
    var _ =
        session.list(
            Sql.with(
                "select 1 from " + hypopg.orElseThrow() + ".hypopg_create_index(?)",
                TextNode.valueOf(create)));
  }

  /** A generic plan needs no values. The statistics also put marks where the grammar takes none. */
  private Sql prepared(String normalised) {
    String text =
        normalised
            .replaceAll(
                "(?i)\\b(date|time|timestamp|timestamptz|interval)\\s+(\\$\\d+)(\\s+(year|month|day|hour|minute|second)\\b)?",
                "$2::$1")
            .replaceAll("(?i)\\bextract\\s*\\(\\s*(\\$\\d+)\\s+from\\b", "date_part($1,");
    int marks =
        MARK.matcher(text)
            .results()
            .mapToInt(mark -> Integer.parseInt(mark.group(1)))
            .max()
            .orElse(0);
    run("set local plan_cache_mode = force_generic_plan");
    run("prepare sluice_plan as " + text);
    return Sql.of(
        EXPLAIN
            + "execute sluice_plan"
            + (marks == 0 ? "" : "(" + String.join(",", Collections.nCopies(marks, "null")) + ")"),
        null);
  }

  private List<ArrayNode> run(String sql) {
    return session.list(Sql.of(sql, null));
  }
}
