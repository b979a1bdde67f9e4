package dev.sluice.sql.engine;

import dev.sluice.sql.classify.HiddenNames;
import dev.sluice.sql.classify.KnownTables;
import dev.sluice.sql.classify.Token;
import dev.sluice.sql.model.Derivation;
import dev.sluice.sql.model.Hidden;
import dev.sluice.sql.model.TableFilter;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one version of a catalog has said of columns and views, which guards need for every call.
 * {@link DbDriver#catalogVersion} tells whether that still holds.
 */
public final class CatalogMemory {
  /** Lends a session, which a remembered answer does not need. */
  public interface Sessions {
    <T> T read(Function<Session, T> work);
  }

  private final String version;
  private final Map<String, List<Catalog.Entry>> described = new ConcurrentHashMap<>();
  private final Map<List<Hidden>, HiddenNames> hidden = new ConcurrentHashMap<>();
  private final Map<List<Hidden>, Map<Hidden, List<Hidden>>> renamed = new ConcurrentHashMap<>();
  private volatile @Nullable Map<String, List<String>> spellings;
  private volatile @Nullable List<Derivation> derivations;

  /** The tables that this or an earlier memory has described, so that the version covers them. */
  private final Set<String> watched = ConcurrentHashMap.newKeySet();

  CatalogMemory() {
    this("", List.of());
  }

  private CatalogMemory(String version, List<String> watched) {
    this.version = version;
    this.watched.addAll(watched);
  }

  /** This memory if the catalog has not changed, or else an empty one. */
  CatalogMemory renewed(Session session) {
    List<String> tables = List.copyOf(watched);
    try {
      String now = session.driver().catalogVersion(session, TableFilter.atLeast(tables));
      return now.equals(version) ? this : new CatalogMemory(now, tables);
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  public List<Derivation> derivations(Sessions sessions) {
    List<Derivation> known = derivations;
    if (known == null) {
      known = sessions.read(Catalog::derivations);
      derivations = known;
    }
    return known;
  }

  /** All that these entries hide or mark, which takes reading every view. */
  public HiddenNames hidden(List<Hidden> entries, Supplier<HiddenNames> find) {
    HiddenNames known = hidden.get(entries);
    if (known == null) {
      known = find.get().among(KnownTables.NONE);
      hidden.put(entries, known);
    }
    return known;
  }

  /** The names that each entry may have now, which may take reading every table. */
  public Map<Hidden, List<Hidden>> renamed(
      List<Hidden> entries, Supplier<Map<Hidden, List<Hidden>>> find) {
    Map<Hidden, List<Hidden>> known = renamed.get(entries);
    if (known == null) {
      known = find.get();
      renamed.put(entries, known);
    }
    return known;
  }

  /** The tables of these folded names, in any schema. Most names may be no table's. */
  public List<Catalog.Entry> tables(Set<String> names, Sessions sessions) {
    Map<String, List<String>> existing = spellings(sessions);
    List<String> missing =
        names.stream()
            .filter(name -> existing.containsKey(name) && !described.containsKey(name))
            .toList();
    if (!missing.isEmpty()) {
      watched.addAll(all(existing, missing));
      var asked = TableFilter.atLeast(all(existing, missing));
      Map<String, List<Catalog.Entry>> found =
          sessions.read(session -> session.driver().catalog(session, asked)).stream()
              .collect(Collectors.groupingBy(entry -> Token.fold(entry.table().name())));
      missing.forEach(name -> described.put(name, found.getOrDefault(name, List.of())));
    }
    return all(described, names);
  }

  private Map<String, List<String>> spellings(Sessions sessions) {
    Map<String, List<String>> known = spellings;
    if (known == null) {
      known =
          sessions.read(session -> session.driver().tableNames(session)).stream()
              .distinct()
              .collect(Collectors.groupingBy(Token::fold));
      spellings = known;
    }
    return known;
  }

  private static <T> List<T> all(Map<String, List<T>> byName, Collection<String> names) {
    return names.stream().flatMap(name -> byName.getOrDefault(name, List.of()).stream()).toList();
  }
}
