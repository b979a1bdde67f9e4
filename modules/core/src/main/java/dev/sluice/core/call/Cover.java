package dev.sluice.core.call;

import dev.sluice.core.Effect;
import org.jspecify.annotations.Nullable;

/**
 * What a run's preview showed of one step, and so what consent to the run covers.
 *
 * @param reach the target and the revisions of the saved items used, if they were known
 * @param payload a digest of the whole operation, if the preview showed all of it
 */
public record Cover(Effect effect, @Nullable String reach, @Nullable String payload) {}
