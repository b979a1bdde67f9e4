package dev.sluice.sql.actions;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.Effect;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.text.Names;
import dev.sluice.sql.change.Reach;
import dev.sluice.sql.change.Shape;
import dev.sluice.sql.change.Shapes;
import dev.sluice.sql.classify.SqlClassifier;
import dev.sluice.sql.classify.SqlStatement;
import dev.sluice.sql.engine.Reads;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.model.Fragment;
import dev.sluice.sql.model.RowChange;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What reading showed of one step.
 *
 * @param depth how closely its run will read its rows
 * @param found null if it is not taken apart, or no read could find its rows
 * @param locked its rows, if they were read under locks in the transaction that will run it
 */
record StepPlan(Step step, Reach.Depth depth, Reach.@Nullable Found found, @Nullable Reach locked) {
  StepPlan(Step step, Reach.Depth depth, Reach.@Nullable Found found) {
    this(step, depth, found, null);
  }

  /** Reads in the session that will run the step, which calls no function with an effect. */
  static StepPlan lock(Step step, boolean byKeys, Shapes shapes, Session session, Access access) {
    RowChange change = step.change().orElseThrow();
    requireRead(change, false, session, access);
    Reach reach = Reach.read(session, shapes, change, Reach.Depth.ROWS, byKeys);
    return new StepPlan(step, Reach.Depth.ROWS, reach.found(), reach);
  }

  /**
   * The caller's expressions are run only if they are reads. A later statement may need what an
   * earlier one makes, so its read may fail.
   *
   * @param callsCode whether the call has a function that may have an effect
   */
  static StepPlan read(
      Step given,
      boolean callsCode,
      boolean byKeys,
      Shapes shapes,
      Session session,
      Access access) {
    Step step = callsCode ? given.withoutCalls() : given;
    RowChange change =
        step.readable().map(parts -> callsCode ? parts.withoutCalls() : parts).orElse(null);
    if (change == null) {
      return new StepPlan(step, Reach.Depth.NONE, null);
    }
    try {
      requireRead(change, callsCode, session, access);
      Reach.Found found = Reach.read(session, shapes, change, Reach.Depth.ROWS, byKeys).found();
      if (setsJoinedTable(change, found.shape())) {
        return new StepPlan(step, Reach.Depth.NONE, null);
      }
      return new StepPlan(
          step, found.noUndo() != null ? Reach.Depth.COUNT : Reach.Depth.ROWS, found);
    } catch (SluiceException failure) {
      if (failure.code() != ErrorCode.QUERY_ERROR && failure.code() != ErrorCode.POLICY_DENIED) {
        throw failure;
      }
      session.rollBack();
      return new StepPlan(
          step,
          Reach.Depth.NONE,
          change instanceof RowChange.Insert
              ? Reach.read(session, shapes, change, Reach.Depth.NONE, byKeys).found()
              : null);
    }
  }

  /** Some engines let a column without a qualifier belong to any table of the join. */
  private static boolean setsJoinedTable(RowChange change, Shape shape) {
    return change instanceof RowChange.Overwrite overwrite
        && overwrite.joined()
        && !shape.order().isEmpty()
        && change.assignments().stream().anyMatch(each -> shape.lacks(each.column()));
  }

  private static void requireRead(
      RowChange change, boolean callsCode, Session session, Access access) {
    Fragment values =
        Fragment.join(
            ", ", Stream.concat(Stream.of(Fragment.of("1")), change.expressions()).toList());
    Fragment evaluated =
        switch (change) {
          case RowChange.Overwrite overwrite -> overwrite.select(values);
          case RowChange.Insert insert ->
              requireNonNullElse(insert.query(), values.between("select ", ""));
        };
    SqlStatement query = access.parse(evaluated.sql().text()).getFirst();
    if (SqlClassifier.classify(query).effect() != Effect.READ) {
      throw SluiceException.denied("It is more than a read.");
    }
    if (callsCode
        || query.mentions().called().stream()
            .anyMatch(ChangePlanner.SEQUENCE_FUNCTIONS::contains)) {
      Reads.check(session, access.hiding().guard(List.of(query)));
    }
  }

  /** How many rows the statement itself would touch if it ran first, if that is known. */
  @Nullable Long rows() {
    return found == null ? null : found.rows();
  }

  /**
   * Whether it is an upsert whose rows could not be kept, so that reading does not tell its updates
   * from its inserts.
   */
  boolean isBlindUpsert() {
    return step.change().orElse(null) instanceof RowChange.Insert insert
        && insert.overwrites()
        && noUndo() != null;
  }

  boolean picksAtRandom() {
    return step.change().orElse(null) instanceof RowChange.Overwrite change
        && change.picking() == RowChange.Picking.AT_RANDOM;
  }

  /** Whether its cascades differ with each pick, and so cannot be bound. */
  boolean cascadesAtRandom() {
    return picksAtRandom() && found != null && found.hazards().cascades();
  }

  /** Whether it changes rows in a way that no read shows, as through a view or a procedure. */
  boolean isOpaque() {
    return step.kind() == Step.Kind.ROWS && (found == null || found.shape().indirect() != null);
  }

  /** Words that follow "There is no undo, because", or null. */
  @Nullable String noUndo() {
    return switch (step.kind()) {
      case HARMLESS -> null;
      case SCHEMA ->
          "its "
              + Names.abbreviate(step.statement().verb().toUpperCase(Locale.ROOT))
              + " is not a change of rows";
      case ROWS ->
          found != null
              ? found.noUndo()
              : step.change().isPresent()
                  ? "its rows cannot be found by a read"
                  : "only an INSERT, UPDATE or DELETE of one table has one";
    };
  }
}
