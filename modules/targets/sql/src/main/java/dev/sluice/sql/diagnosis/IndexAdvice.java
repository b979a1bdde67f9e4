package dev.sluice.sql.diagnosis;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.sql.classify.SqlStatement;
import dev.sluice.sql.classify.Token;
import dev.sluice.sql.diagnosis.ColumnUses.Use;
import dev.sluice.sql.diagnosis.Planner.Query;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.model.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses indexes for one statement, or for several as a whole. */
public final class IndexAdvice {
  private static final int MAX_COSTED = 150;
  private static final int MAX_ADVISED = 8;
  private static final int MAX_DEFEATS = 10;

  /** An index slows every write, so it must save this share of some statement's cost. */
  private static final double MIN_SAVING = 0.2;

  /** What each further key takes off an index's gain, so that the narrower one wins a tie. */
  private static final double KEY_PENALTY = 0.03;

  private final Session session;
  private final Planner planner;
  private final List<Query> queries;
  private final Map<Query, List<Use>> uses = new LinkedHashMap<>();

  /** {@code catalog} gives at least the tables of some folded names, as the caller may see them. */
  public IndexAdvice(
      Session session, List<Query> queries, Function<Set<String>, List<Table>> catalog) {
    this.session = session;
    this.queries = queries;
    planner = session.driver().diagnostics().planner(session);
    for (Query query : queries) {
      planner
          .conditions(query)
          .map(text -> SqlStatement.split(text, session.engine()).getFirst())
          .ifPresent(
              statement ->
                  uses.put(query, ColumnUses.of(statement, catalog.apply(names(statement)))));
    }
  }

  private static Set<String> names(SqlStatement statement) {
    return statement.tokens().stream().map(Token::folded).collect(Collectors.toSet());
  }

  boolean understands(Query query) {
    return uses.containsKey(query);
  }

  public ObjectNode toJson() {
    ObjectNode advice = Json.object();
    String uncosted = planner.whyUncosted();
    ArrayNode indexes = uncosted == null ? costed() : uncosted();
    advice.set("indexes", indexes);
    if (uncosted != null && !indexes.isEmpty()) {
      advice.put("uncosted", uncosted);
    }
    uses.values().stream()
        .flatMap(List::stream)
        .flatMap(use -> IndexDefeats.of(use).stream())
        .distinct()
        .limit(MAX_DEFEATS)
        .forEach(defeat -> advice.withArrayProperty("defeatsIndex").add(defeat));
    return advice;
  }

  /** Only the server could tell whether an expression may be indexed, so none is offered here. */
  private ArrayNode uncosted() {
    return Json.array(
        candidates(use -> use.expression() == null, Candidates::likeliest, MAX_ADVISED),
        index -> Json.object().put("sql", index.sql(session)).put("costed", false));
  }

  /** Ranks each candidate alone, then takes those that still pay beside the ones taken before. */
  private ArrayNode costed() {
    Map<Query, Double> original = costs(uses.keySet(), List.of());
    var gains = new LinkedHashMap<Candidate, Double>();
    for (Candidate index : candidates(_ -> true, Candidates::all, MAX_COSTED)) {
      double gain = gain(original, helped(original, index, List.of()));
      gains.put(index, gain * (1 - KEY_PENALTY * index.keys().size()));
    }
    var current = new HashMap<>(original);
    var taken = new ArrayList<Candidate>();
    ArrayNode advised = Json.array();
    for (var ranked :
        gains.entrySet().stream()
            .filter(each -> each.getValue() > 0)
            .sorted(Map.Entry.<Candidate, Double>comparingByValue().reversed())
            .toList()) {
      Map<Query, Double> helped = helped(current, ranked.getKey(), taken);
      if (taken.stream().anyMatch(ranked.getKey()::beginsLike)) {
        // A second index on the same leading key must save as much as a first one would have to.
        helped
            .entrySet()
            .removeIf(
                each ->
                    current.getOrDefault(each.getKey(), 0.0) - each.getValue()
                        < MIN_SAVING * original.getOrDefault(each.getKey(), 0.0));
      }
      if (!helped.isEmpty() && taken.size() < MAX_ADVISED) {
        advised.add(describe(ranked.getKey(), current, helped));
        taken.add(ranked.getKey());
        current.putAll(helped);
      }
    }
    return advised;
  }

  private List<Candidate> candidates(
      Predicate<Use> counted, Function<Candidates, Stream<Candidate>> chosen, int limit) {
    return uses.values().stream()
        .flatMap(
            some -> Candidates.byTable(some.stream().filter(counted), session.engine().writer()))
        .flatMap(chosen)
        .distinct()
        .limit(limit)
        .toList();
  }

  private ObjectNode describe(
      Candidate index, Map<Query, Double> before, Map<Query, Double> after) {
    ObjectNode advice =
        Json.object()
            .put("sql", index.sql(session))
            .put("costed", true)
            .put("costBefore", total(after.keySet().stream().map(before::get)))
            .put("costAfter", total(after.values().stream()));
    after.keySet().stream()
        .filter(Query::normalised)
        .forEach(query -> advice.withArrayProperty("helps").add(queries.indexOf(query) + 1));
    return advice;
  }

  private static double total(Stream<Double> costs) {
    return Math.round(costs.mapToDouble(cost -> cost).sum() * 100) / 100.0;
  }

  /** The new costs of the statements that an index makes clearly cheaper. */
  private Map<Query, Double> helped(
      Map<Query, Double> before, Candidate index, List<Candidate> beside) {
    List<Query> concerned =
        uses.entrySet().stream()
            .filter(
                each -> each.getValue().stream().anyMatch(use -> use.table().equals(index.table())))
            .map(Map.Entry::getKey)
            .toList();
    Map<Query, Double> after =
        costs(concerned, Stream.concat(beside.stream(), Stream.of(index)).toList());
    after
        .entrySet()
        .removeIf(
            each -> each.getValue() >= before.getOrDefault(each.getKey(), 0.0) * (1 - MIN_SAVING));
    return after;
  }

  private static double gain(Map<Query, Double> before, Map<Query, Double> after) {
    return after.entrySet().stream()
        .mapToDouble(
            each ->
                each.getKey().weight()
                    * (1 - each.getValue() / requireNonNull(before.get(each.getKey()))))
        .sum();
  }

  private Map<Query, Double> costs(Collection<Query> some, List<Candidate> indexes) {
    var costs = new LinkedHashMap<Query, Double>();
    some.forEach(query -> planner.cost(query, indexes).ifPresent(cost -> costs.put(query, cost)));
    return costs;
  }
}
