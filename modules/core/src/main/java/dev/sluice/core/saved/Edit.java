package dev.sluice.core.saved;

import org.jspecify.annotations.Nullable;

/** One change of a saved item. It fails if the item has changed since the plan saw it. */
public sealed interface Edit {
  Shelf shelf();

  /** Adds an item, or replaces {@code previous}, which may have had another name. */
  record Put(Shelf shelf, String name, Record value, @Nullable Saved<?> previous) implements Edit {}

  /** Removes an item. Removing a workspace removes all that it holds. */
  record Remove(Shelf shelf, Saved<?> item) implements Edit {}
}
