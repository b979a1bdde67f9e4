package dev.sluice.sql.dialect.postgres;

import dev.sluice.core.text.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * How the text of a type's JSON form follows from what the server prints, where that is simple.
 * {@link PostgresValues} remains the rule, and converts whatever is not.
 */
enum Spelling {
  TEXT,
  INTEGER,
  BOOLEAN,
  TIMESTAMP,
  INSTANT,
  CONVERTED;

  private static final Utf8 TRUE = Utf8.of("true");
  private static final Utf8 FALSE = Utf8.of("false");
  private static final int DATE_LENGTH = "2026-01-01".length();
  private static final int UTC_LENGTH = "+00".length();
  private static final int LONGEST_TIME = "2026-01-01 00:00:00.000000+00".length();

  /** Null if the value must be converted. Any new text is written in {@code spare}. */
  @Nullable Utf8 text(Utf8 printed, Utf8 spare) {
    return switch (this) {
      case TEXT, INTEGER -> printed;
      case BOOLEAN ->
          printed.length() == 1 && printed.bytes()[printed.start()] == 't' ? TRUE : FALSE;
      case TIMESTAMP -> isUsualTime(printed) ? withT(printed, spare) : null;
      case INSTANT -> isUsualTime(printed) && isUtc(printed) ? withZ(withT(printed, spare)) : null;
      case CONVERTED -> null;
    };
  }

  /** Not infinity, nor in a year before 1 or after 9999. */
  private static boolean isUsualTime(Utf8 time) {
    return time.length() > DATE_LENGTH
        && time.length() <= LONGEST_TIME
        && time.bytes()[time.start() + DATE_LENGTH] == ' '
        && time.bytes()[time.end() - 1] != 'C';
  }

  private static boolean isUtc(Utf8 time) {
    byte[] bytes = time.bytes();
    int sign = time.end() - UTC_LENGTH;
    return bytes[sign] == '+' && bytes[sign + 1] == '0' && bytes[sign + 2] == '0';
  }

  private static Utf8 withT(Utf8 time, Utf8 spare) {
    byte[] copy = spare.bytes().length == 0 ? new byte[LONGEST_TIME] : spare.bytes();
    System.arraycopy(time.bytes(), time.start(), copy, 0, time.length());
    copy[DATE_LENGTH] = 'T';
    return spare.view(copy, 0, time.length());
  }

  private static Utf8 withZ(Utf8 time) {
    int sign = time.end() - UTC_LENGTH;
    time.bytes()[sign] = 'Z';
    return time.view(time.bytes(), time.start(), sign + 1);
  }
}
