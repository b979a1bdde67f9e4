package dev.sluice.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Json;
import dev.sluice.core.Lazy;
import dev.sluice.core.saved.ItemGroup;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.saved.Workspace;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Every saved item at one moment. It never changes, and reading it touches no file. */
public final class Snapshot {
  static final Snapshot EMPTY = new Snapshot(Map.of(), -1, 0, Set.of());

  private final Map<ItemGroup, SortedMap<String, Item>> groups;
  private final Set<Secret> secrets;
  private final Lazy<List<Workspace>> workspaces =
      new Lazy<>(() -> list("", Workspace.class).stream().map(Saved::value).toList());
  final long generation;
  final long stamp;

  private Snapshot(
      Map<ItemGroup, SortedMap<String, Item>> groups,
      long generation,
      long stamp,
      Set<Secret> secrets) {
    this.groups = groups;
    this.generation = generation;
    this.stamp = stamp;
    this.secrets = secrets;
  }

  public <T> Optional<Saved<T>> find(String workspaceId, Class<T> type, String name) {
    return Optional.ofNullable(group(workspaceId, type).get(name)).map(item -> item.as(type));
  }

  public <T> List<Saved<T>> list(String workspaceId, Class<T> type) {
    return group(workspaceId, type).values().stream().map(item -> item.as(type)).toList();
  }

  public List<Workspace> workspaces() {
    return workspaces.get();
  }

  /** Every secret that this process has seen stored. One that was replaced may still be live. */
  public Set<Secret> secrets() {
    return secrets;
  }

  private Map<String, Item> group(String workspaceId, Class<?> type) {
    return groups.getOrDefault(ItemGroup.of(type, workspaceId), Collections.emptySortedMap());
  }

  /** The size of all items, which every process holds in memory. */
  long characters() {
    return allItems().stream().mapToLong(item -> item.characters).sum();
  }

  List<Item> allItems() {
    return groups.values().stream().flatMap(group -> group.values().stream()).toList();
  }

  /** {@code stamp} may be past every item's, where the latest change was a removal. */
  static Snapshot restored(List<Item> items, long generation, long stamp) {
    return new Snapshot(Map.of(), generation, stamp, Set.of()).with(items, generation);
  }

  /** This snapshot with later rows applied. Only the groups that they touch are copied. */
  Snapshot with(List<Item> changes, long newGeneration) {
    var touched = new HashMap<ItemGroup, SortedMap<String, Item>>();
    var newSecrets = new HashSet<Secret>();
    long newStamp = stamp;
    for (Item item : changes) {
      var group =
          touched.computeIfAbsent(
              item.group,
              key -> new TreeMap<>(groups.getOrDefault(key, Collections.emptySortedMap())));
      if (item.isRemoved()) {
        group.remove(item.name);
      } else {
        group.put(item.name, item);
      }
      if (item.holdsSecret()) {
        Vault.secretsIn(Json.read(item.body(), JsonNode.class))
            .forEach((_, secret) -> newSecrets.add(secret));
      }
      newStamp = Math.max(newStamp, item.stamp);
    }
    groups.forEach(touched::putIfAbsent);
    boolean sameSecrets = secrets.containsAll(newSecrets);
    if (!sameSecrets) {
      newSecrets.addAll(secrets);
    }
    return new Snapshot(
        touched, newGeneration, newStamp, sameSecrets ? secrets : Set.copyOf(newSecrets));
  }
}
