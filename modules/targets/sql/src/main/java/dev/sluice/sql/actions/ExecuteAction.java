package dev.sluice.sql.actions;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.Effect;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.Lazy;
import dev.sluice.core.Policy;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.Preview;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.call.Progress;
import dev.sluice.core.rows.Rows;
import dev.sluice.sql.classify.SqlClassifier;
import dev.sluice.sql.classify.SqlStatement;
import dev.sluice.sql.classify.Transactions;
import dev.sluice.sql.engine.Guard;
import dev.sluice.sql.engine.Page;
import dev.sluice.sql.engine.Reads;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.model.Changes;
import dev.sluice.sql.model.Sql;
import dev.sluice.sql.model.SqlOperation;
import dev.sluice.sql.model.Trait;
import dev.sluice.sql.model.UndoId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Statements that run in one transaction, with the effect of the gravest. */
final class ExecuteAction implements Action<SqlOperation.Executed> {
  private static final int CHECKED_ROWS = 100;

  private record Given(SqlStatement statement, List<JsonNode> params) {}

  private final SqlOperation.Execute execute;
  private final Access access;
  private final List<Given> given = new ArrayList<>();
  private final List<SqlStatement> checks;
  private final Lazy<Classification> classification;
  private final Lazy<ChangePlanner> planner;
  private final Lazy<ChangePlan> plan;
  private final Lazy<Optional<SchemaPreview>> schema;

  /** See {@link ChangePlan} for {@code byKey}. */
  ExecuteAction(SqlOperation.Execute execute, boolean byKey, Access access) {
    this.execute = execute;
    this.access = access;
    access.requireWritable(execute.target());
    execute.statements().forEach(this::add);
    if (given.size() > 1
        && given.stream().map(Given::statement).anyMatch(Transactions::standsAlone)) {
      throw SluiceException.badParams("One of these statements cannot run inside a transaction.")
          .hint("Send it in a call of its own.");
    }
    if (execute.batchSize() != null
        && (execute.rehearse() || !execute.checks().isEmpty() || execute.expectedRows() != null)) {
      throw SluiceException.badParams(
              "Batches commit one by one, so 'batchSize' goes with no 'rehearse', 'checks' or 'expectedRows'.")
          .hint("Limit the rows with 'maxRows'.");
    }
    schema = new Lazy<>(() -> SchemaPreview.of(statements(), access));
    checks = execute.checks().stream().map(this::check).toList();
    classification = new Lazy<>(this::classifyText);
    planner =
        new Lazy<>(
            () ->
                new ChangePlanner(
                    execute,
                    byKey,
                    given.stream()
                        .map(part -> Step.of(part.statement(), part.params(), access))
                        .toList(),
                    access));
    plan = new Lazy<>(() -> checked(planner.get().preview()));
  }

  private SqlStatement check(String query) {
    List<SqlStatement> parts = access.parse(query);
    if (parts.size() > 1 || SqlClassifier.classify(parts.getFirst()).effect() != Effect.READ) {
      throw SluiceException.badParams("Each of 'checks' must be one query that only reads.");
    }
    return parts.getFirst();
  }

  /** Refuses, before anyone is asked to consent, what could not be carried out. */
  private ChangePlan checked(ChangePlan plan) {
    access
        .hiding()
        .requireStableNames(
            Stream.concat(given.stream().map(Given::statement), checks.stream()).toList());
    checks.forEach(access.hiding()::use);
    ChangeScope.of(plan, access.call()).check(plan, access.connection().engine());
    if (execute.rehearse()
        && (!plan.irreversible().isEmpty()
            || standsAlone()
            || !access.connection().engine().has(Trait.KNOWN_CATALOG))) {
      throw SluiceException.badParams(
              "This cannot be rehearsed, since the database may not roll it back.")
          .detail("warnings", plan.irreversible().isEmpty() ? null : plan.irreversible());
    }
    if (execute.batchSize() != null) {
      var _ = BatchRun.ranges(plan);
    }
    Long max = execute.maxRows();
    Changes changes = plan.foreseen().changes();
    if (max != null && changes.sum().total() > max) {
      throw SluiceException.conflict(
              "It would change "
                  + changes.sum().total()
                  + " rows, more than its maxRows of "
                  + max
                  + ".")
          .attach(
              Json.object().set("changes", changes.renamed(access.hiding()::shownName).toJson()));
    }
    return plan;
  }

  private void add(Sql script) {

    List<SqlStatement> parts = access.parse(script.text());
    if (parts.size() > 1 && !script.params().isEmpty()) {
      throw SluiceException.badParams(
          "'params' bind to one statement, and this SQL holds " + parts.size() + ".");
    }
    for (SqlStatement part : parts) {
      if (Transactions.controls(part)) {
        throw SluiceException.badParams(
                "Each call is one transaction, which Sluice begins and commits, so it takes no BEGIN, COMMIT or ROLLBACK.")
            .hint("Pass the statements together in 'statements': they run all or none.");
      }
      given.add(new Given(part, part.bound(script.params()).params()));
    }
  }

  @Override
  public Classification classify() {
    return classification.get();
  }

  private Classification classifyText() {
    Long expected = execute.expectedRows();
    Classification found =
        expected != null && expected > ChangePlan.MANY_ROWS
            ? ChangePlan.touching(expected)
            : Classification.write("it is run as a write");
    return given.stream()
        .map(part -> SqlClassifier.classify(part.statement()))
        .reduce(Classification.READ, Classification::orGraver)
        .orGraver(found);
  }

  @Override
  public Preview preview() {
    var syntax = new SyntaxCheck(access, statements());
    if (access.call().workspace().effectivePolicy() == Policy.SUPERVISED) {
      syntax
          .error()
          .ifPresent(
              typo -> {
                throw typo;
              });
    }
    ChangePlan ahead = syntax.explainingDenial(plan);
    ObjectNode shown =
        Json.object()
            .set(
                "statements",
                Json.strings(given.stream().map(part -> part.statement().text().strip()).toList()));
    given.stream()
        .filter(part -> !part.params().isEmpty())
        .forEach(part -> shown.withArrayProperty("params").addAll(part.params()));
    if (execute.rehearse()) {
      shown.put("rehearse", true);
    }
    new ChangePreview(ahead, access).addTo(shown);
    schema.get().ifPresent(found -> found.addTo(shown));
    JsonNode findings =
        schema
            .get()
            .<JsonNode>map(found -> Json.array().add(ahead.findings()).add(found.findings()))
            .orElse(ahead.findings());
    var sessions = new SessionPreview(access);
    given.forEach(part -> sessions.add(part.statement(), part.params()));
    return sessions.addTo(
        new Preview(
            shown,
            findings,
            ahead
                .classify()
                .orGraver(schema.get().map(SchemaPreview::classify).orElse(Classification.READ))));
  }

  @Override
  public SqlOperation.Executed run() {
    // Batches report their rows instead.
    Progress progress = execute.batchSize() == null ? access.call().progress() : Progress.NONE;
    return run(access, LockWaits.Terms.UNTIL_STOPPED, progress);
  }

  @Override
  public Optional<SqlOperation.Executed> runUnpreviewed(Predicate<Classification> mayRun) {
    var admitted = new AtomicBoolean();
    try {
      if (execute.batchSize() != null || execute.rehearse() || !planner.get().mayLock()) {
        return Optional.empty();
      }
      Guard guard = access.hiding().guard(checks);
      access.waitOn(terms(true, LockWaits.Terms.UNTIL_STOPPED, access.call().progress()));
      return access.write(
          session -> {
            ChangePlan locked = planner.get().lock(session).map(this::checked).orElse(null);
            if (locked == null || !mayRun.test(locked.classify())) {
              session.rollBack();
              return Optional.empty();
            }
            admitted.set(true);
            return Optional.of(runIn(session, locked, watched(locked, access), guard));
          });
    } catch (SluiceException failure) {
      // A preview can do without rows that no read finds, and says better why SQL is refused.
      if (admitted.get()
          || (failure.code() != ErrorCode.QUERY_ERROR
              && failure.code() != ErrorCode.POLICY_DENIED)) {
        throw failure;
      }
      return Optional.empty();
    }
  }

  /** Rows are never changed in the background, since nobody would be given their undo. */
  void requireSchemaOnly() {
    if (execute.rehearse()
        || !checks.isEmpty()
        || statements().stream().anyMatch(SqlClassifier::concernsRows)) {
      throw SluiceException.badParams(
          "'background' takes only schema changes, with no 'rehearse' or 'checks'.");
    }
  }

  /**
   * Runs until it is done or stopped. It tries for its locks no longer than the call would have.
   */
  SqlOperation.Executed runApart(Cancellation stop, Progress progress) {
    return run(
        access.stoppedBy(stop),
        access.call().atMostUntilTimeout(LockWaits.Terms.UNTIL_STOPPED),
        progress);
  }

  private SqlOperation.Executed run(Access way, Duration retryFor, Progress progress) {
    ChangePlan ahead = plan.get();
    way.waitOn(terms(ahead.unsafeCall().isEmpty(), retryFor, progress));
    if (execute.batchSize() != null) {
      return new BatchRun(ahead, watched(ahead, way), way).run();
    }
    Guard guard = access.hiding().guard(checks);
    Function<Session, SqlOperation.Executed> work =
        session -> runIn(session, ahead, watched(ahead, way), guard);
    return standsAlone()
        ? new Leftovers(way, statements().getFirst()).around(() -> way.writeAlone(work))
        : way.write(work);
  }

  private LockWaits.Terms terms(boolean repeatable, Duration retryFor, Progress progress) {
    Integer limit = execute.lockTimeoutMs();
    return new LockWaits.Terms(
        statements(),
        limit == null ? null : Duration.ofMillis(limit),
        repeatable,
        retryFor,
        progress);
  }

  private WatchedRun watched(ChangePlan ahead, Access way) {
    return new WatchedRun(
        ahead, classify().orGraver(ahead.classify()).effect() == Effect.RISKY, way);
  }

  private SqlOperation.Executed runIn(
      Session session, ChangePlan ahead, WatchedRun run, Guard guard) {
    if (ahead.unsafeCall().isPresent()
        || given.stream().map(Given::statement).anyMatch(this::mayLeaveState)) {
      session.expectState();
    }
    if (execute.rehearse()) {
      // Behind a pooler, a plain rollback would hand on the session with whatever it has kept.
      session.perform("savepoint sluice_rehearsal");
    }
    run.run(session, ahead.steps());
    var notices = new ArrayList<>(ahead.irreversible());
    notices.addAll(access.hiding().names().isEmpty() ? session.notices() : List.of());
    if (Transactions.onlySetsSession(given.getLast().statement())) {
      notices.add("What a statement sets lasts only for its own call.");
    }
    List<Rows> checked = readChecks(session, guard);
    String undo = null;
    if (execute.rehearse()) {
      session.perform("rollback to savepoint sluice_rehearsal");
    } else if (run.isUndoable()) {
      undo = UndoId.next(execute.target());
      KeptRows.keep(undo, execute.connection(), run.journal(session), access.call());
    }
    return run.result(run.affected(), undo, notices, checked, null);
  }

  private List<Rows> readChecks(Session session, Guard guard) {
    if (!checks.isEmpty()) {
      Reads.check(session, guard);
    }
    return checks.stream()
        .map(
            query -> {
              var page = new Page(0, CHECKED_ROWS);
              var _ =
                  session.run(
                      Sql.of(query.text(), null), access.hiding().shownTo(page.draining(), query));
              return page.rows(List.of());
            })
        .toList();
  }

  private List<SqlStatement> statements() {
    return given.stream().map(Given::statement).toList();
  }

  private boolean standsAlone() {
    return Transactions.standsAlone(given.getFirst().statement());
  }

  /** The operator may call a function harmless whose effect a read's rollback takes back. */
  private boolean mayLeaveState(SqlStatement statement) {
    return Transactions.mayLeaveState(statement)
        || statement.mentions().calls().stream()
            .anyMatch(
                name ->
                    access.connection().harmlessFunctions().stream()
                        .anyMatch(name::equalsIgnoreCase));
  }
}
