package dev.sluice.dashboards.actions;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Call;
import dev.sluice.core.call.Cancellation;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Results that viewers share while they are young. Those who want the same one take turns, so it is
 * read once. It has no thread: nothing is read, or let go, except when somebody asks.
 */
final class SharedResults<T> {
  /** A mistake in a query is mended in a moment, and trying again costs the target little. */
  private static final Duration LIFE_OF_A_MISTAKE = Duration.ofSeconds(2);

  private static final Set<ErrorCode> MISTAKES = Set.of(ErrorCode.BAD_PARAMS, ErrorCode.NOT_FOUND);

  /** These say something of one viewer, and nothing of the source. */
  private static final Set<ErrorCode> PERSONAL =
      Set.of(ErrorCode.CANCELLED, ErrorCode.POLICY_DENIED, ErrorCode.CAP_DENIED);

  private final SequencedMap<String, Slot<T>> slots = new LinkedHashMap<>(16, 0.75f, true);
  private final int capacity;
  private final Consumer<T> discard;

  /**
   * What one viewer wants.
   *
   * @param oldest the earliest reading that will do
   * @param life how long a new reading is kept
   * @param admit throws unless this viewer may have what another one read
   */
  record Lookup(String key, Instant oldest, Duration life, Runnable admit) {}

  /** {@code users} is guarded by the map's lock, and the rest by {@code turn}. */
  private static final class Slot<T> {
    final Semaphore turn = new Semaphore(1, true);
    int users;
    @Nullable Reading<T> reading;
    Instant expires = Instant.MIN;
  }

  SharedResults(int capacity, Consumer<T> discard) {
    this.capacity = capacity;
    this.discard = discard;
  }

  /** The reading is neither replaced nor discarded while {@code user} has it. */
  <R> R use(Call call, Lookup lookup, Supplier<Reading<T>> read, Function<Reading<T>, R> user) {
    Slot<T> slot = enter(lookup.key(), call.clock().instant());
    try {
      awaitTurn(slot, call.cancellation());
      try {
        return user.apply(current(slot, call.clock(), lookup, read));
      } finally {
        slot.turn.release();
      }
    } finally {
      leave(slot);
    }
  }

  synchronized void close() {
    slots.values().forEach(this::empty);
    slots.clear();
  }

  private Reading<T> current(Slot<T> slot, Clock clock, Lookup lookup, Supplier<Reading<T>> read) {
    Reading<T> kept = slot.reading;
    if (kept != null
        && !kept.time().isBefore(lookup.oldest())
        && clock.instant().isBefore(slot.expires)) {
      lookup.admit().run();
      return kept;
    }
    Reading<T> reading = Reading.attempt(clock, read);
    SluiceException failure = reading.failure();
    if (failure == null || !PERSONAL.contains(failure.code())) {
      empty(slot);
      slot.reading = reading;
      slot.expires =
          reading
              .time()
              .plus(
                  failure != null && MISTAKES.contains(failure.code())
                      ? LIFE_OF_A_MISTAKE
                      : lookup.life());
    }
    return reading;
  }

  private synchronized Slot<T> enter(String key, Instant now) {
    Slot<T> wanted = slots.computeIfAbsent(key, _ -> new Slot<>());
    wanted.users++;
    for (var leastUsedFirst = slots.values().iterator(); leastUsedFirst.hasNext(); ) {
      Slot<T> slot = leastUsedFirst.next();
      if (slot.users == 0 && (slots.size() > capacity || slot.expires.isBefore(now))) {
        empty(slot);
        leastUsedFirst.remove();
      }
    }
    return wanted;
  }

  private synchronized void leave(Slot<T> slot) {
    slot.users--;
  }

  private void empty(Slot<T> slot) {
    if (slot.reading != null && slot.reading.value() != null) {
      discard.accept(slot.reading.value());
    }
    slot.reading = null;
  }

  private static void awaitTurn(Slot<?> slot, Cancellation cancellation) {
    try {
      while (!slot.turn.tryAcquire(100, TimeUnit.MILLISECONDS)) {
        cancellation.check();
      }
    } catch (InterruptedException e) {
      throw SluiceException.interrupted(e);
    }
  }
}
