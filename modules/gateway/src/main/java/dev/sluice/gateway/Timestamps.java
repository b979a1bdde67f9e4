package dev.sluice.gateway;

import java.time.Instant;

/** The time of a log record, always to the millisecond. The date is formatted once a second. */
final class Timestamps {
  private record Second(long epoch, String text) {}

  private static volatile Second latest = new Second(Long.MIN_VALUE, "");

  private Timestamps() {}

  static String of(long epochMillis) {
    Second second = latest;
    if (second.epoch() != epochMillis / 1000) {
      second =
          new Second(
              epochMillis / 1000,
              Instant.ofEpochSecond(epochMillis / 1000).toString().replace('Z', '.'));
      latest = second;
    }
    return second.text() + Long.toString(1000 + epochMillis % 1000).substring(1) + "Z";
  }
}
