package dev.sluice.gateway;

import dev.sluice.core.Lazy;
import dev.sluice.core.text.Pseudonym;
import dev.sluice.policy.mask.PersonalValue;
import dev.sluice.policy.mask.PseudonymHash;
import dev.sluice.policy.mask.PseudonymMasker;
import dev.sluice.store.PseudonymStore;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Pseudonyms and the values behind them. A pseudonym is a keyed hash, so every process makes the
 * same one; only the way back has to be stored.
 */
final class PseudonymBook implements PseudonymMasker.Source {
  private static final int BATCH_CHARACTERS = 1 << 16;
  private static final int MAX_RECENT_CHARACTERS = 1 << 21;

  /** A value that is still being shown is stored again this often, so that it does not expire. */
  private static final Duration RECENT = Duration.ofHours(1);

  private final String name;
  private final PseudonymStore store;
  private final Clock clock;
  private final Lazy<PseudonymHash> hash;

  /** By value, the pseudonyms that this process has stored or is about to. */
  private final Map<String, String> recent = new ConcurrentHashMap<>();

  private Instant recentSince;
  private long recentCharacters;
  private List<PseudonymStore.Entry> unsaved = new ArrayList<>();
  private long unsavedCharacters;

  /** Books with one key give a value the same pseudonym. */
  PseudonymBook(String name, Supplier<byte[]> key, PseudonymStore store, Clock clock) {
    this.name = name;
    this.store = store;
    this.clock = clock;
    hash = new Lazy<>(() -> new PseudonymHash(key.get()));
    recentSince = clock.instant();
  }

  @Override
  public synchronized String pseudonymOf(PersonalValue value) {
    String pseudonym = hash.get().pseudonymOf(value);
    if (recent.put(value.value(), pseudonym) == null) {
      unsaved.add(new PseudonymStore.Entry(pseudonym, value.value()));
      unsavedCharacters += pseudonym.length() + value.value().length();
      if (unsavedCharacters > BATCH_CHARACTERS) {
        save();
      }
    }
    return pseudonym;
  }

  @Override
  public @Nullable String recall(String text) {
    return recent.get(text);
  }

  /** Hands the new pseudonyms to the store. Any that it loses count as new when next shown. */
  synchronized void save() {
    if (!unsaved.isEmpty()) {
      store.keep(name, unsaved, recent::clear);
      recentCharacters += unsavedCharacters;
      unsaved = new ArrayList<>();
      unsavedCharacters = 0;
    }
    if (recentCharacters > MAX_RECENT_CHARACTERS
        || recentSince.plus(RECENT).isBefore(clock.instant())) {
      recent.clear();
      recentCharacters = 0;
      recentSince = clock.instant();
    }
  }

  Optional<String> valueOf(Pseudonym pseudonym) {
    String key = pseudonym.toString();
    return recent.entrySet().stream()
        .filter(known -> known.getValue().equals(key))
        .map(Map.Entry::getKey)
        .findAny()
        .or(() -> store.valueOf(name, key));
  }
}
