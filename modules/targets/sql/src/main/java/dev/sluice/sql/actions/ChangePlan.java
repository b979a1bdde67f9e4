package dev.sluice.sql.actions;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Classification;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.sql.change.Footprint;
import dev.sluice.sql.change.Hazards;
import dev.sluice.sql.change.Journal;
import dev.sluice.sql.change.Reach;
import dev.sluice.sql.change.Shapes;
import dev.sluice.sql.model.RowChange;
import dev.sluice.sql.model.SqlOperation;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What queries show of a write, which is what its caller consents to and its run is held to.
 *
 * @param byKey whether Sluice made the statements itself, to change one entity. The operator has
 *     exposed its table, so a trigger makes it risky only once that has overwritten other rows.
 * @param foreseen the rows that reading found
 * @param seen what an earlier run of the same change did before it was rolled back
 * @param unsafeCall a function that it calls, and that may have an effect
 * @param irreversible what a rollback would not take back
 */
record ChangePlan(
    SqlOperation.Execute execute,
    boolean byKey,
    List<StepPlan> steps,
    Shapes shapes,
    Footprint foreseen,
    Hazards hazards,
    Optional<SeenChange> seen,
    Optional<String> unsafeCall,
    List<String> irreversible) {
  /** A change of more rows than this is risky. */
  static final int MANY_ROWS = 1000;

  /** What consent is given to. */
  enum Bound {
    KEYS,
    COUNT,
    MAX_ROWS,
    /** The statements alone, since no read shows their rows. */
    STATEMENTS
  }

  ChangePlan after(Optional<SeenChange> earlier) {
    return new ChangePlan(
        execute, byKey, steps, shapes, foreseen, hazards, earlier, unsafeCall, irreversible);
  }

  static Stream<Reach.Found> found(List<StepPlan> steps) {
    return steps.stream().map(StepPlan::found).filter(Objects::nonNull);
  }

  /**
   * Whether even a statement with more rows than can be kept is bound to their keys. Batches cannot
   * add up to that one digest.
   */
  static boolean bindsAllKeys(SqlOperation.Execute execute) {
    return execute.maxRows() == null && execute.batchSize() == null;
  }

  boolean changesRows() {
    return steps.stream().anyMatch(step -> step.step().kind() == Step.Kind.ROWS);
  }

  /** Whether an earlier run changed rows that reading does not explain. */
  boolean sawSideEffects() {
    return seen.filter(SeenChange::sideEffects).isPresent();
  }

  String seenId() {
    return SeenChange.id(execute, foreseen);
  }

  /** The rows that the preview shows. */
  Footprint shown() {
    return seen.filter(_ -> bindsAllKeys(execute)).map(SeenChange::footprint).orElse(foreseen);
  }

  Bound bound() {
    if (execute.maxRows() != null) {
      return Bound.MAX_ROWS;
    }
    if (steps.stream()
        .anyMatch(step -> step.step().kind() == Step.Kind.ROWS && step.rows() == null)) {
      return Bound.STATEMENTS;
    }
    return shown().counted().sum().overwritten() > 0
            || (shown().keys().isEmpty() && shown().counted().sum().total() > 0)
        ? Bound.COUNT
        : Bound.KEYS;
  }

  /** Words that follow "There is no undo, because"; null where one is promised. */
  @Nullable String noUndo() {
    Integer batchSize = execute.batchSize();
    long rows = foreseen.changes().sum().total();
    return steps.stream()
        .map(StepPlan::noUndo)
        .filter(Objects::nonNull)
        .findFirst()
        .or(
            () ->
                Optional.ofNullable(
                    Journal.tooMuch(rows, found(steps).mapToLong(Reach.Found::weight).sum())))
        .or(() -> seen.map(SeenChange::noUndo))
        .orElse(
            batchSize != null && rows / batchSize > BatchRun.MAX_KEPT_BATCHES
                ? "it takes more than " + BatchRun.MAX_KEPT_BATCHES + " batches"
                : null);
  }

  /** The effect in the light of what was read. */
  Classification classify() {
    long overwritten =
        Math.max(shown().changes().sum().overwritten(), requireNonNullElse(execute.maxRows(), 0L));
    if (overwritten > MANY_ROWS) {
      return touching(overwritten);
    }
    if (!irreversible.isEmpty() && steps.size() > 1 && !byKey) {
      return Classification.risky("its statements cannot run all or none");
    }
    if (unsafeCall.isPresent()) {
      return Classification.risky(
          "what the function " + unsafeCall.get() + " does is not understood");
    }
    if (noUndo() != null && losesData()) {
      return Classification.risky("it overwrites rows, and has no undo");
    }
    if (steps.stream().anyMatch(StepPlan::cascadesAtRandom)) {
      return Classification.risky("it cascades from rows that it picks at random");
    }
    if (sawSideEffects() || (hazards.writingTrigger().isPresent() && !byKey)) {
      return Classification.risky("it may change other rows too, which an undo does not put back");
    }
    return hazards.isBlind() && !byKey
        ? Classification.risky("this login cannot show that nothing else changes")
        : Classification.READ;
  }

  private boolean losesData() {
    if (byKey) {
      return found(steps)
          .anyMatch(found -> found.cascaded().sum().total() > 0 || !found.uncounted().isEmpty());
    }
    return shown().changes().sum().overwritten() > 0
        || steps.stream()
            .anyMatch(
                step ->
                    step.step().overwrites()
                        && (execute.maxRows() != null
                            || steps.size() > 1
                            || step.isOpaque()
                            || step.rows() == null
                            || step.step().change().orElse(null) instanceof RowChange.Insert));
  }

  /** Where a rollback would come too late, the rows are compared before the statement. */
  void checkAhead(Reach.Found found) {
    Long expected = execute.expectedRows();
    Long max = execute.maxRows();
    if (steps.size() > 1 || found.rows() == null) {
      return;
    }
    if (expected != null && !expected.equals(found.rows())) {
      throw SluiceException.conflict(
          "It would touch "
              + found.rows()
              + " rows, not the expected "
              + expected
              + ", so nothing was changed.");
    }
    if (max == null
        ? !found.footprint().isWithin(shown())
        : found.footprint().changes().sum().total() > max) {
      throw SluiceException.conflict(
          "It would touch other rows than its preview showed, so nothing was changed.");
    }
  }

  static Classification touching(long rows) {
    return Classification.risky("it touches " + rows + " rows");
  }

  /** What the fingerprint covers. */
  JsonNode findings() {
    return Json.object()
        .put("rows", execute.maxRows() == null ? shown().digest() : "")
        .put("losesData", noUndo() != null && losesData())
        .put("effect", classify().effect().label());
  }
}
