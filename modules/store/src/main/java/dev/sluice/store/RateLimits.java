package dev.sluice.store;

import java.time.Duration;
import java.util.Optional;

/** Counts requests in windows of a minute. A key's window opens with its first request. */
public interface RateLimits {
  Duration WINDOW = Duration.ofMinutes(1);

  static RateLimits inMemory() {
    return new MemoryRateLimits(System::nanoTime);
  }

  /** Counts one request. If that is one too many, returns how long the window still lasts. */
  Optional<Duration> count(String key, int perMinute);
}
