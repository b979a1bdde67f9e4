package dev.sluice.gateway;

import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Masker;
import dev.sluice.core.saved.Secret;
import dev.sluice.policy.mask.SecretMasker;
import dev.sluice.store.PseudonymStore;
import dev.sluice.store.Secrets;
import dev.sluice.store.Storage;
import dev.sluice.store.Store;
import dev.sluice.store.Vault;
import java.time.Clock;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Keeps a masker that knows every stored or fetched secret, and each workspace's pseudonyms. */
final class Maskers {
  private record Built(Set<Secret> secrets, Set<String> fetched, long digests, Masker masker) {}

  private final Store store;
  private final Vault vault;
  private final Secrets outside;
  private final PseudonymStore pseudonymStore;
  private final Clock clock;
  private final Map<String, CallPseudonyms.Books> books = new ConcurrentHashMap<>();
  private volatile Built built = new Built(Set.of(), Set.of(), 0, SecretMasker.PATTERNS_ONLY);

  Maskers(Storage storage, Secrets outside, Clock clock) {
    this.outside = outside;
    store = storage.store();
    vault = storage.vault();
    pseudonymStore = storage.pseudonyms();
    this.clock = clock;
  }

  CallPseudonyms pseudonyms(String workspaceId, boolean shown) {
    return new CallPseudonyms(books.computeIfAbsent(workspaceId, this::booksOf), shown);
  }

  private CallPseudonyms.Books booksOf(String workspaceId) {
    Supplier<byte[]> key = () -> vault.keyFor("pseudonyms/" + workspaceId);
    return new CallPseudonyms.Books(
        new PseudonymBook(workspaceId, key, pseudonymStore, clock),
        new PseudonymBook(workspaceId + "-marked", key, pseudonymStore, clock));
  }

  /** Fails if the stored secrets cannot be read, since they then cannot be masked. */
  Masker current() {
    Set<Secret> secrets = store.snapshot().secrets();
    Built known = built;
    Set<String> fetched = outside.fetched();
    long digests = outside.digests().version();
    if (!known.secrets().equals(secrets)
        || !known.fetched().equals(fetched)
        || known.digests() != digests) {
      var texts = new HashSet<>(vault.revealAll(secrets));
      texts.addAll(fetched);
      known =
          new Built(
              secrets,
              fetched,
              digests,
              new SecretMasker(texts, outside.digests().finders(secrets)));
      built = known;
    }
    return known.masker();
  }

  /** For reporting, which must work even when the store or its key is what failed. */
  Masker bestAvailable() {
    try {
      return current();
    } catch (SluiceException unavailable) {
      return built.masker().with(outside.fetched());
    }
  }
}
