package dev.sluice.core.area;

import dev.sluice.core.Classification;
import dev.sluice.core.Json;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** An operation, bound to the engine that can run it. The pipeline calls these methods in order. */
public interface Action<R> {
  /** The effect as far as the operation itself shows. It must not reach the target. */
  Classification classify();

  /**
   * Describes the operation, reading the target if need be. It is called for every operation that
   * is neither a read nor denied, and for previews.
   */
  Preview preview();

  R run();

  /**
   * Takes the place of {@link #preview} and {@link #run} where nobody would be shown the preview,
   * so that the target is read only once. It changes nothing unless {@code mayRun} accepts the
   * effect that it finds. If it gives no result, it has done nothing, and the pipeline goes on as
   * usual.
   */
  default Optional<R> runUnpreviewed(Predicate<Classification> mayRun) {
    return Optional.empty();
  }

  /**
   * Throws what {@link #run} would, where the preview does not, and changes nothing for good. It is
   * called when several actions are to run all or none.
   *
   * @param mayRehearse whether there is consent to try it and roll it back
   */
  default void verify(boolean mayRehearse) {}

  /**
   * A person's earlier approval, if it covers all that this action adds to what was agreed. The
   * call that it was given for must still spend it.
   */
  default Optional<String> standingApproval() {
    return Optional.empty();
  }

  /** An action that only reads and has nothing to show beforehand. */
  static <R> Action<R> reading(Supplier<R> work) {
    return of(Classification.READ, () -> Preview.of(Json.object()), work);
  }

  /** An action whose effect is known beforehand. */
  static <R> Action<R> of(Classification effect, Supplier<Preview> preview, Supplier<R> work) {
    return new Action<>() {
      @Override
      public Classification classify() {
        return effect;
      }

      @Override
      public Preview preview() {
        return preview.get();
      }

      @Override
      public R run() {
        return work.get();
      }
    };
  }
}
