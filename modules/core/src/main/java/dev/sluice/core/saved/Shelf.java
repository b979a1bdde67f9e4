package dev.sluice.core.saved;

import org.jspecify.annotations.Nullable;

/** The items of one kind in one workspace. Those of the whole home have an empty workspace id. */
public record Shelf(String workspace, String kind) {
  public static Shelf of(Class<?> type, String workspaceId) {
    Stored kind = Kind.of(type);
    return new Shelf(kind.global() ? "" : workspaceId, kind.id());
  }

  // Written out because every call looks shelves up, and the generated methods start slowly.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Shelf shelf
        && kind.equals(shelf.kind)
        && workspace.equals(shelf.workspace);
  }

  @Override
  public int hashCode() {
    return 31 * workspace.hashCode() + kind.hashCode();
  }
}
