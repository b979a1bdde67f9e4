package dev.sluice.core.plan;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Caller;
import dev.sluice.core.saved.Edit;
import dev.sluice.core.saved.ItemGroup;
import dev.sluice.core.saved.Kind;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.TargetConnection;
import dev.sluice.core.saved.Workspace;
import dev.sluice.core.text.Names;
import dev.sluice.core.tool.ToolCatalog;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A read-only view of one workspace, as one caller sees it. Saved items are addressed by type. */
public interface Scope {
  Caller caller();

  Workspace workspace();

  /** The workspaces that the caller reaches, by name. */
  List<Workspace> workspaces();

  /** The view of another workspace that the caller reaches. */
  Scope in(String workspaceName);

  ToolCatalog tools();

  /** Where all times come from, so that tests can move them. */
  Clock clock();

  <T> Optional<Saved<T>> find(Class<T> type, String name);

  /** Every item of a type, by name. An interface stands for each kind that implements it. */
  <T> List<Saved<T>> list(Class<T> type);

  /** What narrows this caller's view of a connection, beyond what the connection itself hides. */
  List<TableLimit> limitsOn(String connection);

  /** Refuses a target that a stricter workspace holds, or that a saved connection restricts. */
  void refuseRestricted(TargetConnection target);

  /** Refuses anyone but the operator; {@code what} completes "Only the operator can …". */
  void requireOperator(String what);

  /** Whether this caller sees personal values here as pseudonyms. */
  default boolean showsPseudonyms() {
    return caller().seesPseudonymsIn(workspace());
  }

  /** The other workspaces in which this caller would find that item. */
  List<String> othersHolding(Class<?> type, String name);

  default <T> Saved<T> get(Class<T> type, String name) {
    return find(type, name).orElseThrow(() -> missing(type, name));
  }

  private SluiceException missing(Class<?> type, String name) {
    List<String> names = list(type).stream().map(Saved::name).toList();
    var missing = SluiceException.unknown(ErrorCode.NOT_FOUND, Kind.label(type), name, names);
    List<String> others = othersHolding(type, name);
    if (!others.isEmpty()) {
      return missing.hint(
          "It is in the workspace '"
              + String.join("' and in '", others)
              + "'. Pass that as 'workspace'.");
    }
    return names.isEmpty()
        ? missing.hint("Workspace '" + workspace().name() + "' has none yet.")
        : missing;
  }

  /**
   * The item that a save would replace. It must be at the expected revision, which is 0 for none.
   */
  default <T> Optional<Saved<T>> findAt(
      Class<T> type, String name, @Nullable Long expectedRevision) {
    Optional<Saved<T>> found = find(type, name);
    if (found.isEmpty() && expectedRevision != null && expectedRevision != 0) {
      throw SluiceException.conflict(
          "There is no %s '%s' at revision %s."
              .formatted(Kind.label(type), Names.abbreviate(name), expectedRevision));
    }
    return found.map(saved -> saved.expecting(expectedRevision));
  }

  /** An edit that adds an item whose name must be free. */
  default Edit create(String name, Record value) {
    requireFree(value.getClass(), name);
    return new Edit.Put(group(value.getClass()), name, value, null);
  }

  /** An edit that adds an item or replaces the one of that name. */
  default Edit put(String name, Record value) {
    return new Edit.Put(
        group(value.getClass()), name, value, find(value.getClass(), name).orElse(null));
  }

  /** An edit that replaces an item and gives it a name, the same or a free one. */
  default <T extends Record> Edit replace(Saved<T> previous, String name, T value) {
    if (!name.equals(previous.name())) {
      requireFree(value.getClass(), name);
    }
    return new Edit.Put(group(value.getClass()), name, value, previous);
  }

  default Edit remove(Saved<?> item) {
    return new Edit.Remove(group(item.value().getClass()), item);
  }

  private ItemGroup group(Class<?> type) {
    return ItemGroup.of(type, workspace().id());
  }

  private void requireFree(Class<?> type, String name) {
    if (find(type, name).isPresent()) {
      throw SluiceException.conflict(
          "The " + Kind.of(type).label() + " '" + name + "' already exists.");
    }
  }
}
