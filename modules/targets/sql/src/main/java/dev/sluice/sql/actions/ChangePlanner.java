package dev.sluice.sql.actions;

import dev.sluice.sql.change.Footprint;
import dev.sluice.sql.change.Hazards;
import dev.sluice.sql.change.Reach;
import dev.sluice.sql.change.Shape;
import dev.sluice.sql.change.Shapes;
import dev.sluice.sql.classify.SqlClassifier;
import dev.sluice.sql.classify.SqlStatement;
import dev.sluice.sql.classify.Transactions;
import dev.sluice.sql.engine.Catalog;
import dev.sluice.sql.engine.Guard;
import dev.sluice.sql.engine.Reads;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.model.DbEngine;
import dev.sluice.sql.model.RowChange;
import dev.sluice.sql.model.SqlOperation;
import dev.sluice.sql.model.Trait;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes the {@link ChangePlan} of a write by reading. */
final class ChangePlanner {
  /** These have an effect, but no more than the INSERT that calls them. */
  static final Set<String> SEQUENCE_FUNCTIONS = Set.of("nextval");

  private final SqlOperation.Execute execute;
  private final boolean byKey;
  private final List<Step> steps;
  private final List<SqlStatement> statements;
  private final Access access;
  private final Guard whole;

  /** The guard of the statements that evaluate what they name. */
  private final Guard running;

  private final Shapes shapes = new Shapes();

  ChangePlanner(SqlOperation.Execute execute, boolean byKey, List<Step> steps, Access access) {
    this.execute = execute;
    this.byKey = byKey;
    this.steps = steps;
    this.access = access;
    statements = steps.stream().map(Step::statement).toList();
    List<SqlStatement> ofRows = statements.stream().filter(SqlClassifier::concernsRows).toList();
    whole = access.hiding().guard(statements);
    running =
        whole.hides() || ofRows.size() == steps.size() ? whole : access.hiding().guard(ofRows);
  }

  /** Reads in a session of its own, which locks nothing. */
  ChangePlan preview() {
    DbEngine engine = access.connection().engine();
    boolean asks =
        whole.hides()
            || engine.has(Trait.TABLES_WITHOUT_TRANSACTIONS)
            || statements.stream().anyMatch(SqlClassifier::concernsRows);
    ChangePlan read =
        asks
            ? access.read(this::read)
            : plan(
                steps.stream().map(step -> new StepPlan(step, Reach.Depth.NONE, null)).toList(),
                Optional.empty(),
                irreversible(List.of()));
    StepPlan first = read.steps().getFirst();
    if (first.step().change().isPresent()
        && first.depth() == Reach.Depth.NONE
        && engine.has(Trait.PREPARES_WITHOUT_RUNNING)) {
      VerifyAction.prepare(
          access, first.step().statement(), !first.step().sql().params().isEmpty());
    }
    return withEarlierRun(read);
  }

  /** Whether the text leaves a chance that {@link #lock} gives a plan. */
  boolean mayLock() {
    Step step = steps.getFirst();
    return steps.size() == 1
        && step.change().filter(RowChange::mayBeNarrow).isPresent()
        && !step.hasSubquery();
  }

  /**
   * Reads in the write's own transaction, which then need not read again. That is before it has
   * been judged, and outside the read-only mode. So it is only for a change that locks no more than
   * the row that it names, and whose reading runs none of the database's own code.
   */
  Optional<ChangePlan> lock(Session session) {
    RowChange change = steps.getFirst().change().orElseThrow();
    Supplier<Shape> shape = shapes.expect(session, change.table());
    if (callsFunction(session)
        || shape.get().facts().contains(Shape.Fact.ROW_SECURITY)
        || !irreversible(session).isEmpty()
        || !shapes.isNarrow(session, shape.get(), change)) {
      return Optional.empty();
    }
    StepPlan step =
        StepPlan.lock(steps.getFirst(), ChangePlan.bindsAllKeys(execute), shapes, session, access);
    return step.noUndo() != null
        ? Optional.empty()
        : Optional.of(withEarlierRun(plan(List.of(step), Optional.empty(), List.of())));
  }

  private ChangePlan read(Session session) {
    Optional<String> unsafeCall = unsafeCall(session);
    List<String> irreversible = irreversible(session);
    boolean byKeys = ChangePlan.bindsAllKeys(execute);
    ChangePlan plan =
        plan(
            steps.stream()
                .map(
                    step ->
                        StepPlan.read(
                            step, unsafeCall.isPresent(), byKeys, shapes, session, access))
                .toList(),
            unsafeCall,
            irreversible);
    if (unsafeCall.isEmpty() && callsFunction(session)) {
      plan.hazards().call();
    }
    return plan;
  }

  private ChangePlan plan(
      List<StepPlan> read, Optional<String> unsafeCall, List<String> irreversible) {
    var hazards = new Hazards();
    List<Reach.Found> found = ChangePlan.found(read).toList();
    found.forEach(each -> hazards.add(each.hazards()));
    return new ChangePlan(
        execute,
        byKey,
        read,
        shapes,
        Footprint.sum(found.stream().map(Reach.Found::footprint).toList()),
        hazards,
        Optional.empty(),
        unsafeCall,
        irreversible);
  }

  private ChangePlan withEarlierRun(ChangePlan plan) {
    return plan.changesRows() ? plan.after(SeenChange.find(plan.seenId(), access.call())) : plan;
  }

  private Optional<String> unsafeCall(Session session) {
    if (!session.engine().has(Trait.STORED_FUNCTIONS)) {
      return Optional.empty();
    }
    if (running.hides()) {
      Reads.check(session, running, SEQUENCE_FUNCTIONS);
    }
    return Reads.unsafeCall(session, running, SEQUENCE_FUNCTIONS);
  }

  /** A stored function may write, whatever it is declared to do. */
  private boolean callsFunction(Session session) {
    return session.engine().has(Trait.STORED_FUNCTIONS)
        && session.driver().suspects(session, running.mentions(), true).stream()
            .anyMatch(
                suspect ->
                    suspect.definition() == null && !SEQUENCE_FUNCTIONS.contains(suspect.name()));
  }

  private List<String> irreversible(Session session) {
    return irreversible(Catalog.withoutTransactions(session, whole.mentions().names()));
  }

  private List<String> irreversible(List<String> tablesWithoutTransactions) {
    return Stream.concat(
            statements.stream()
                .filter(Transactions::commitsAtOnce)
                .limit(1)
                .map(
                    _ ->
                        "This database commits at each DDL statement, so that statement and those before it cannot be rolled back."),
            tablesWithoutTransactions.stream()
                .map(
                    table ->
                        "The table "
                            + table
                            + " has no transactions, so a change to it cannot be rolled back."))
        .toList();
  }
}
