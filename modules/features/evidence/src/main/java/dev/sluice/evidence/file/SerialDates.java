package dev.sluice.evidence.file;

import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.regex.Pattern;

/** A spreadsheet holds a date as a count of days, and saves that if the cell has no date format. */
final class SerialDates {
  private static final LocalDate DAY_ZERO = LocalDate.of(1899, 12, 30);
  private static final int SECONDS_A_DAY = 86_400;

  /** From 1902 on. Spreadsheets disagree about the first days of 1900. */
  private static final Pattern SERIAL = Pattern.compile("[1-9]\\d{3,4}([.,]\\d+)?");

  /** From 1982 to 2064. */
  private static final Pattern LIKELY = Pattern.compile("[345]\\d{4}([.,]\\d+)?");

  /** A name that starts or ends with a word for a date. One that ends in "time" may be a span. */
  private static final Pattern DATE_NAME =
      Pattern.compile(
          "(?i)(.*[^a-z])?(date|datum|datetime|timestamp|at|on)|day|date[^a-z].*|(?-i:.*[a-z](Date|At|On))");

  private SerialDates() {}

  static boolean isDateName(String column) {
    return DATE_NAME.matcher(column).matches();
  }

  static boolean isLikely(String cell) {
    return LIKELY.matcher(cell).matches();
  }

  /** ISO 8601, to the second. A cell that is no count of days stays as it is. */
  static String spelledOut(String cell) {
    if (!SERIAL.matcher(cell).matches()) {
      return cell;
    }
    long seconds = Math.round(Double.parseDouble(cell.replace(',', '.')) * SECONDS_A_DAY);
    return DAY_ZERO
        .atStartOfDay()
        .plusSeconds(seconds)
        .format(
            seconds % SECONDS_A_DAY == 0
                ? DateTimeFormatter.ISO_LOCAL_DATE
                : DateTimeFormatter.ISO_LOCAL_DATE_TIME);
  }
}
