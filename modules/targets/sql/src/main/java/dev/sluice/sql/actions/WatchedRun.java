package dev.sluice.sql.actions;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.Policy;
import dev.sluice.core.SluiceException;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.rows.Rows;
import dev.sluice.sql.change.ChangeSupport;
import dev.sluice.sql.change.Footprint;
import dev.sluice.sql.change.Journal;
import dev.sluice.sql.change.Reach;
import dev.sluice.sql.change.Reversal;
import dev.sluice.sql.change.Watch;
import dev.sluice.sql.classify.Transactions;
import dev.sluice.sql.engine.Page;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.model.Changes;
import dev.sluice.sql.model.RowChange;
import dev.sluice.sql.model.SqlOperation;
import dev.sluice.sql.model.Trait;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the steps of a write. Each one's rows are read under locks before it and again after it,
 * while the database counts what changes. The transaction may commit only if all that stays within
 * the plan.
 */
final class WatchedRun {
  private static final int RETURNED_ROWS = 100;

  private final ChangePlan plan;
  private final boolean risky;
  private final Access access;
  private final ChangeScope scope;

  /**
   * A token's program changes entities with nobody asked, and could not answer if it were. Its
   * grants, not a preview, then say how far triggers may go.
   */
  private final boolean grantsSuffice;

  private final List<Long> affected = new ArrayList<>();
  private final List<Footprint> touched = new ArrayList<>();
  private final Set<String> made = new HashSet<>();
  private final List<List<Journal.Part>> kept = new ArrayList<>();
  private final Set<String> unkept = new LinkedHashSet<>();
  private Changes changes = Changes.NONE;
  private boolean changesKnown = true;

  /** What neither reading nor the plan's warnings account for. */
  private Changes surprises = Changes.NONE;

  private @Nullable Rows returned;
  private @Nullable String noUndo;
  private @Nullable String miscount;

  /** {@code risky} says whether the call was judged so, and so may do what is not understood. */
  WatchedRun(ChangePlan plan, boolean risky, Access access) {
    this.plan = plan;
    this.risky = risky;
    this.access = access;
    scope = ChangeScope.of(plan, access.call());
    grantsSuffice =
        plan.byKey()
            && !scope.limits().isEmpty()
            && access.call().workspace().effectivePolicy() == Policy.FULL_ACCESS;
    noUndo = plan.noUndo();
  }

  /**
   * Runs steps, and throws {@code CONFLICT} if all that has run by then is more than the plan
   * allows.
   */
  void run(Session session, List<StepPlan> steps) {
    for (int i = 0; i < steps.size(); i++) {
      StepPlan step = steps.get(i);
      var page = new Page(0, RETURNED_ROWS);
      long count =
          run(
              session,
              step,
              i,
              i == steps.size() - 1,
              access.hiding().shownTo(page.draining(), step.step().statement()));
      affected.add(step.step().counts() ? count : 0);
      returned = page.rows(List.of()).columns().isEmpty() ? returned : page.rows(List.of());
    }
    if (noUndo == null) {
      noUndo = journal(session).tooMuch();
    }
    if (noUndo == null
        && kept.size() > 1
        && runsCode()
        && !Reversal.isCurrent(session, journal(session))) {
      noUndo = "a trigger changes its rows again after they are kept";
    }
    check();
  }

  private long run(Session session, StepPlan planned, int place, boolean last, RowSink sink) {
    Step step = planned.step();
    boolean watched =
        step.kind() == Step.Kind.ROWS
            || (step.kind() == Step.Kind.HARMLESS
                && (plan.unsafeCall().isPresent() || (last && runsCode())));
    if (!watched) {
      if (step.kind() == Step.Kind.SCHEMA) {
        plan.shapes().forget();
      }
      return execute(
          place,
          step,
          () ->
              access
                  .lockWaits()
                  .inStatement(session, step.statement(), () -> session.run(step.sql(), sink)));
    }
    Reach reach =
        planned.found() == null || planned.locked() != null
            ? planned.locked()
            : execute(
                place,
                step,
                () ->
                    Reach.read(
                        session,
                        plan.shapes(),
                        step.change().orElseThrow(),
                        planned.depth(),
                        ChangePlan.bindsAllKeys(plan.execute())));
    if (reach != null && !plan.irreversible().isEmpty()) {
      plan.checkAhead(reach.found());
    }
    ChangeSupport support = session.driver().changes();
    boolean code =
        runsCode() || planned.isOpaque() || (reach != null && reach.found().hazards().runsCode());
    Watch watch = support.watch(session, code);
    long count =
        execute(
            place,
            step,
            () -> reach == null ? session.run(step.sql(), sink) : reach.run(step.sql(), sink));
    // Also with no code in sight, since a deferred trigger may be newer than the plan.
    if (last) {
      support.settle(session);
    }
    Watch.Count counted = watch.end();
    Reach.Done done = reach == null ? null : reach.inspect(count);
    account(
        planned, counted.given(done == null ? Watch.Explained.NOTHING : done.explained()), done);
    if (reach != null && done != null) {
      compare(reach.found(), step, done.explained().direct().sum().total());
    }
    return count;
  }

  private void account(StepPlan step, Watch.Tally tally, Reach.@Nullable Done done) {
    Reach.Found found = step.found();
    changes = changes.plus(tally.seen());
    changesKnown &=
        (found != null && !step.isBlindUpsert())
            || step.step().kind() == Step.Kind.HARMLESS
            || access.connection().engine().has(Trait.COUNTS_CASCADES);
    unkept.addAll(tally.beyond().byTable().keySet());
    unkept.addAll(plan.hazards().unwatched(tally));
    if (found == null ? changesKnown : !step.isOpaque()) {
      scope.check(
          tally.beyond().plus(done == null ? Changes.NONE : done.explained().cascaded()),
          found == null ? "" : found.shape().label());
    }
    Changes unexplained = unexplained(step, tally.beyond());
    surprises = surprises.plus(unexplained);
    touched.add(Footprint.counting(unexplained));
    if (done == null) {
      return;
    }
    // The number of new rows binds only where reading could tell it.
    touched.add(
        step.rows() == null
            ? new Footprint(done.footprint().changes(), done.footprint().keys(), Changes.NONE)
            : done.footprint().without(made));
    made.addAll(Footprint.keysAfter(done.parts()));
    noUndo = noUndo != null ? noUndo : done.noUndo();
    // A row that an upsert updated unforeseen would pass for a new one.
    if (noUndo == null
        && found != null
        && step.step().overwrites()
        && step.step().change().orElse(null) instanceof RowChange.Insert
        && tally.beyond().in(found.shape().label()).updated() > 0) {
      noUndo = "it runs into rows that no read could find";
    }
    if (noUndo == null && !done.parts().isEmpty()) {
      kept.add(done.parts());
    }
  }

  /**
   * What is left of the changes that reading does not explain, once those are taken away that
   * consent covers unseen.
   */
  private Changes unexplained(StepPlan step, Changes beyond) {
    boolean unshown = step.isOpaque() || step.step().kind() == Step.Kind.HARMLESS;
    boolean warned =
        plan.hazards().writingTrigger().isPresent()
            || plan.unsafeCall().isPresent()
            || plan.byKey()
            || plan.sawSideEffects();
    // No one batch could show what all of them will do.
    if (grantsSuffice
        || (risky && (unshown || (step.cascadesAtRandom() && !runsCode())))
        || (warned && plan.execute().batchSize() != null)) {
      return Changes.NONE;
    }
    return unshown || warned ? beyond.withoutInserts() : beyond;
  }

  private void compare(Reach.Found found, Step step, long count) {
    Long rows = found.rows();
    if (rows != null
        && count < rows
        && step.change().orElseThrow() instanceof RowChange.Overwrite
        && found.shape().indirect() == null) {
      miscount = "It touched " + count + " rows, not the " + rows + " that a read finds";
    }
  }

  private long total() {
    return affected.stream().mapToLong(Long::longValue).sum();
  }

  private boolean runsCode() {
    return plan.hazards().runsCode() || plan.unsafeCall().isPresent();
  }

  private <T> T execute(int place, Step step, Supplier<T> work) {
    try {
      return work.get();
    } catch (SluiceException failure) {
      boolean committing =
          !plan.irreversible().isEmpty() || Transactions.standsAlone(step.statement());
      if (committing && failure.code() == ErrorCode.CONNECTION_FAILED) {
        throw new SluiceException(
            ErrorCode.OUTCOME_UNKNOWN,
            "The connection was lost during a statement that commits by itself, so it may have happened.",
            failure);
      }
      throw failure
          .detail("statement", plan.steps().size() > 1 ? place + 1 : null)
          .detail("warnings", plan.irreversible().isEmpty() ? null : plan.irreversible());
    }
  }

  private void check() {
    SqlOperation.Execute execute = plan.execute();
    Long expected = execute.expectedRows();
    Long max = execute.maxRows();
    Footprint footprint = Footprint.sum(touched);
    touched.clear();
    touched.add(footprint);
    boolean broken = plan.noUndo() == null && noUndo != null && !grantsSuffice;
    boolean unshown =
        max == null
            ? !footprint.isWithin(plan.shown())
            : surprises.sum().total() > 0 && plan.seen().isEmpty();
    boolean many = !risky && changes.sum().overwritten() > ChangePlan.MANY_ROWS;
    if (broken || (unshown && isBeyondReading()) || many) {
      boolean sideEffects = surprises.sum().total() > 0 || plan.sawSideEffects();
      new SeenChange(
              new Footprint(changes, footprint.keys(), footprint.counted()), sideEffects, noUndo)
          .keep(plan.seenId(), access.call());
    }
    // A collation or a conversion may make one value equal to several keys.
    if (plan.byKey() && affected.getFirst() > 1) {
      throw conflict("The key matches " + affected.getFirst() + " rows");
    }
    if (execute.rehearse()) {
      return;
    }
    if (expected != null && execute.batchSize() == null && total() != expected) {
      throw conflict("It touched " + total() + " rows, not the expected " + expected);
    }
    if (max != null && changes.sum().total() > max) {
      throw conflict(
          "It changed " + changes.sum().total() + " rows, more than its maxRows of " + max);
    }
    if (unshown || many) {
      throw conflict(
              "It touched "
                  + (unshown
                      ? "other or more rows than its preview showed"
                      : changes.sum().overwritten() + " rows, which is risky and was not foreseen"))
          .hint(
              "Repeat the call: its preview will show these changes."
                  + (plan.byKey() ? "" : " Where rows come and go, pass maxRows."));
    }
    if (broken) {
      throw conflict("Its preview promised an undo, but " + noUndo)
          .hint("Repeat the call to run it without one.");
    }
    if (miscount != null && expected == null && !plan.byKey() && !plan.sawSideEffects()) {
      throw conflict(miscount)
          .hint("Preview it again. If a trigger explains the difference, pass expectedRows.");
    }
  }

  /**
   * Otherwise the data has only changed since the preview, and the next one will find that by
   * itself.
   */
  private boolean isBeyondReading() {
    return plan.steps().size() > 1 || surprises.sum().total() > 0 || plan.seen().isPresent();
  }

  /** An entity's caller is not told of tables that may not be exposed. */
  private SluiceException conflict(String finding) {
    return SluiceException.conflict(
            finding
                + (plan.irreversible().isEmpty()
                    ? ", so it was rolled back."
                    : ". " + String.join(" ", plan.irreversible())))
        .attach(
            changesKnown && !plan.byKey()
                ? Json.object().set("changes", changes().toJson())
                : Json.object());
  }

  Journal journal(Session session) {
    return new Journal(session.literalZone(), List.copyOf(kept), List.copyOf(unkept));
  }

  /**
   * Whether it touched rows, and all that changed are kept. If they had their new values already,
   * the undo has nothing to put back.
   */
  boolean isUndoable() {
    return noUndo == null && (!kept.isEmpty() || (total() > 0 && !onlyCodeChangedRows()));
  }

  private boolean onlyCodeChangedRows() {
    return kept.isEmpty() && runsCode() && !unkept.isEmpty();
  }

  List<Long> affected() {
    return affected;
  }

  Changes changes() {
    return changes.renamed(access.hiding()::shownName);
  }

  SqlOperation.Executed result(
      List<Long> counts,
      @Nullable String undo,
      List<String> notices,
      List<Rows> checks,
      @Nullable Integer batches) {
    boolean changed = plan.changesRows() && (total() > 0 || changes.sum().total() > 0);
    String reason =
        noUndo == null && onlyCodeChangedRows()
            ? "only triggers or functions changed rows"
            : noUndo;
    return new SqlOperation.Executed(
        counts,
        returned,
        undo,
        changed && reason != null ? ChangePreview.noUndo(reason, access) : null,
        notices,
        changesKnown && (plan.changesRows() || changes.sum().total() > 0) ? changes() : null,
        checks,
        batches);
  }
}
