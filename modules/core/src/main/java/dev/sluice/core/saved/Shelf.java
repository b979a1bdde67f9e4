package dev.sluice.core.saved;

/** The items of one kind in one workspace. Those of the whole home have an empty workspace id. */
public record Shelf(String workspace, String kind) {
  public static Shelf of(Class<?> type, String workspaceId) {
    Stored kind = Kind.of(type);
    return new Shelf(kind.global() ? "" : workspaceId, kind.id());
  }
}
