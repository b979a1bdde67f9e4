package dev.sluice.core.call;

import dev.sluice.core.Effect;
import org.jspecify.annotations.Nullable;

/**
 * What a run's preview showed of one step, and so what consent to the run covers.
 *
 * @param reach the target and the revisions of the saved items used, if they were known
 * @param payload a digest of the whole operation, if the preview showed all of it
 * @param findings a digest of what the preview found on the target, unless earlier steps may change
 *     it
 */
public record Cover(
    Effect effect, @Nullable String reach, @Nullable String payload, @Nullable String findings) {
  /** For a step of which no more is known. */
  public static Cover of(Effect effect) {
    return new Cover(effect, null, null, null);
  }

  public Cover whateverIsFound() {
    return new Cover(effect, reach, payload, null);
  }
}
