package dev.sluice.store;

import dev.sluice.core.Digests;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.files.Home;
import dev.sluice.core.files.StagedFile;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.saved.SecretDigest;
import dev.sluice.core.text.Span;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * A digest of what each command or password file last gave. With it, all the processes of a home
 * mask a secret that only one of them has fetched, and the secret itself is still stored nowhere.
 */
public final class FetchedDigests {
  private static final String FOLDER = "fetched";

  private final Home home;
  private final Vault vault;
  private final File folder;

  FetchedDigests(Home home, Vault vault) {
    this.home = home;
    this.vault = vault;
    folder = home.path().resolve(FOLDER).toFile();
  }

  /** A number that changes when a digest does. */
  public long version() {
    return folder.lastModified();
  }

  /** For each of these sources' secrets, what adds to a list its places in a text. */
  public List<BiConsumer<String, List<Span>>> finders(Set<Secret> sources) {
    return sources.stream()
        .filter(Secrets::isFetched)
        .flatMap(source -> read(source).stream())
        .map(this::finder)
        .toList();
  }

  private BiConsumer<String, List<Span>> finder(SecretDigest digest) {
    byte[] key = key();
    return (text, found) -> digest.find(text, key, found);
  }

  void record(Secret source, String text) {
    SecretDigest digest = SecretDigest.of(text, key());
    if (!read(source).equals(Optional.of(digest))) {
      StagedFile.write(
          home.folder(FOLDER).resolve(nameOf(source)),
          Json.bytes(digest),
          "record a secret for masking");
    }
  }

  private Optional<SecretDigest> read(Secret source) {
    Path file = folder.toPath().resolve(nameOf(source));
    try {
      return Optional.of(Json.read(Files.readString(file), SecretDigest.class));
    } catch (NoSuchFileException neverFetched) {
      return Optional.empty();
    } catch (IOException e) {
      throw SluiceException.io("read which secrets to mask", e);
    }
  }

  private byte[] key() {
    return vault.keyFor("fetched secrets");
  }

  private static String nameOf(Secret source) {
    return Digests.sha256Hex(source.value());
  }
}
