package dev.sluice.core.text;

import dev.sluice.core.SluiceException;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Spans and moments as people type them. */
public final class Times {
  private static final Pattern SPAN =
      Pattern.compile(
          "(\\d{1,9}(?:\\.\\d{1,3})?) ?(ms|s|sec|seconds?|m|min|minutes?|h|hours?|d|days?|w|weeks?)(?![a-z]) ?");
  private static final long DAY = 86_400_000;
  private static final List<Map.Entry<String, Long>> UNITS =
      List.of(
          Map.entry("ms", 1L),
          Map.entry("s", 1000L),
          Map.entry("m", 60_000L),
          Map.entry("h", 3_600_000L),
          Map.entry("d", DAY));
  private static final Pattern MOMENT =
      Pattern.compile(
          "(\\d{4})-(\\d\\d)(?:-(\\d\\d)(?:[T ](\\d\\d)(?::(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)?)? ?(Z|UTC|[+-]\\d\\d(?::?\\d\\d)?)?)?)?");

  private Times() {}

  /** The milliseconds in a span such as {@code 30s} or {@code 1h30m}. */
  public static long span(String argument, String text) {
    long millis = millisIn(text);
    if (millis <= 0) {
      throw SluiceException.badParams(
          "'%s' must be a span such as 30s, 5m, 12h or 7d, not '%s'."
              .formatted(argument, Names.abbreviate(text)));
    }
    return millis;
  }

  /** A span in the largest unit that holds it exactly. */
  public static String describe(long millis) {
    var unit =
        UNITS.reversed().stream()
            .filter(each -> millis % each.getValue() == 0)
            .findFirst()
            .orElseThrow();
    return millis / unit.getValue() + unit.getKey();
  }

  /** An ISO 8601 time, {@code now}, or a span before now. */
  public static @Nullable Instant moment(String argument, @Nullable String text, Clock clock) {
    if (text == null) {
      return null;
    }
    Instant exact = parse(text.strip());
    if (exact != null) {
      return exact;
    }
    long ago =
        text.strip().equals("now") ? 0 : millisIn(text.strip().replaceAll("^(now)?-| ago$", ""));
    if (ago < 0) {
      throw SluiceException.badParams(
          "'%s' must be a time such as 2026-03-01T14:00:00Z, or a span before now such as 15m, not '%s'."
              .formatted(argument, Names.abbreviate(text)));
    }
    return Instant.ofEpochMilli(clock.millis() - ago);
  }

  public static void requireOrder(@Nullable Instant since, @Nullable Instant until) {
    if (since != null && until != null && !since.isBefore(until)) {
      throw SluiceException.badParams(
          "'since' (" + since + ") must be before 'until' (" + until + ").");
    }
  }

  /** An ISO 8601 month, day or time, in UTC unless it has a zone; null for any other text. */
  public static @Nullable Instant parse(String text) {
    Matcher parts = MOMENT.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    String fraction = parts.group(7);
    String zone = parts.group(8);
    try {
      return LocalDateTime.of(
              number(parts, 1, 0),
              number(parts, 2, 1),
              number(parts, 3, 1),
              number(parts, 4, 0),
              number(parts, 5, 0),
              number(parts, 6, 0),
              fraction == null ? 0 : Integer.parseInt((fraction + "00000000").substring(0, 9)))
          .toInstant(zone == null || zone.equals("UTC") ? ZoneOffset.UTC : ZoneOffset.of(zone));
    } catch (DateTimeException impossible) {
      return null;
    }
  }

  private static int number(Matcher parts, int group, int otherwise) {
    String digits = parts.group(group);
    return digits == null ? otherwise : Integer.parseInt(digits);
  }

  /** Negative for text that is not a span. */
  private static long millisIn(String text) {
    Matcher part = SPAN.matcher(text.strip());
    double millis = 0;
    do {
      if (!part.lookingAt()) {
        return -1;
      }
      String unit = part.group(2).equals("ms") ? "ms" : part.group(2).substring(0, 1);
      millis +=
          Double.parseDouble(part.group(1))
              * UNITS.stream()
                  .filter(each -> each.getKey().equals(unit))
                  .mapToLong(Map.Entry::getValue)
                  .findFirst()
                  .orElse(7 * DAY);
      part.region(part.end(), part.regionEnd());
    } while (part.regionStart() < part.regionEnd());
    return millis > 36_500.0 * DAY ? -1 : Math.round(millis);
  }
}
