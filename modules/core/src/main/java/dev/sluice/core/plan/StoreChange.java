package dev.sluice.core.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.saved.Edit;
import dev.sluice.core.saved.Saved;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Edits of saved items, applied together. Their effect follows from what they edit. */
public record StoreChange(List<Edit> edits, ObjectNode summary)
    implements Operation<StoreChange.Applied> {
  /** The items that were put, as stored, in the order of their edits. */
  public record Applied(List<Saved<?>> saved) {}

  @Override
  public @Nullable String target() {
    return null;
  }
}
