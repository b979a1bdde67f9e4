package dev.sluice.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.Lazy;
import dev.sluice.core.SluiceException;
import java.security.ProviderException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The values behind pseudonyms, encrypted a batch at a time. */
public final class PseudonymStore {
  /** So few take no time to store. */
  private static final int MAX_STORED_AT_ONCE = 32;

  private static final int MAX_WAITING_BATCHES = 8;

  public record Entry(String pseudonym, String value) {}

  private record Batch(String book, List<Entry> entries, Runnable ifLost) {}

  private final Vault vault;
  private final PseudonymLog log;
  private final Queue<Batch> waiting = new ConcurrentLinkedQueue<>();
  private final Lazy<Executor> background = new Lazy<>(PseudonymStore::oneThread);

  PseudonymStore(Vault vault, PseudonymLog log) {
    this.vault = vault;
    this.log = log;
  }

  /**
   * A large batch is stored in the background, so that no reply waits for it. {@code ifLost} runs
   * if it cannot be stored, since a full disk must not fail a read.
   */
  public void keep(String book, List<Entry> entries, Runnable ifLost) {
    waiting.add(new Batch(book, entries, ifLost));
    if (entries.size() <= MAX_STORED_AT_ONCE || waiting.size() > MAX_WAITING_BATCHES) {
      flush();
    } else {
      background.get().execute(this::flush);
    }
  }

  /** Returns once all that was given to {@link #keep} is stored. */
  public synchronized void flush() {
    for (Batch batch = waiting.poll(); batch != null; batch = waiting.poll()) {
      ObjectNode values = Json.object();
      batch.entries().forEach(entry -> values.put(entry.pseudonym(), entry.value()));
      try {
        log.append(
            batch.book(), Base64.getEncoder().encodeToString(vault.encrypt(Json.bytes(values))));
      } catch (SluiceException unsavable) {
        batch.ifLost().run();
      }
    }
  }

  public Optional<String> valueOf(String book, String pseudonym) {
    flush();
    return log.batches(book)
        .flatMap(this::decrypt)
        .filter(batch -> batch.contains(pseudonym))
        .flatMap(
            batch ->
                Stream.ofNullable(Json.read(batch, ObjectNode.class).path(pseudonym).textValue()))
        .findFirst();
  }

  private Stream<String> decrypt(String batch) {
    try {
      return Stream.of(new String(vault.decrypt(Base64.getDecoder().decode(batch)), UTF_8));
    } catch (SluiceException | IllegalArgumentException | ProviderException incomplete) {
      return Stream.empty();
    }
  }

  /** The thread ends when it has been idle for a while. */
  private static Executor oneThread() {
    return new ThreadPoolExecutor(
        0,
        1,
        10,
        TimeUnit.SECONDS,
        new LinkedBlockingQueue<>(),
        Thread.ofPlatform().daemon().name("sluice-pseudonyms").factory());
  }
}
