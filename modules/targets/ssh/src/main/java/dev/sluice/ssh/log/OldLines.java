package dev.sluice.ssh.log;

import static java.time.ZoneOffset.UTC;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;

/**
 * Expressions for {@code grep -E} that match only lines whose own stamp is before some time. They
 * let grep pass over the old part of a log, and yet stop at a new entry wherever it stands. A stamp
 * that is not known here is left to {@code seek.awk}, which is only slower.
 */
final class OldLines {
  /** Leaves {@code seek.awk} some old entries, since the search starts at one. */
  private static final Duration MARGIN = Duration.ofMinutes(3);

  /** No zone, even with a "PM" after the time, makes a stamp later than this. */
  private static final Duration ANY_ZONE = Duration.ofHours(36);

  private static final List<String> MONTHS =
      List.of("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" "));
  private static final String SECONDS = ":[0-5][0-9]([.,][0-9]+)?";
  private static final String UTC_OR_EAST = "(Z| UTC[] :]| ?[+][01][0-9](:?[0-5][0-9]| ))";
  private static final String NO_ZONE =
      "([]\"|\t]| +([][a-z0-9|<(]|- |TRACE|DEBUG|INFO|WARN|ERROR))";
  private static final String DOCKER_TIME =
      "\\{\"log\":\".*\",\"stream\":\"std(out|err)\",\"time\":\"";
  private static final String JSON_TIME =
      "\\{(\"(level|severity)\": ?(\"[A-Za-z]+\"|[0-9]+), ?)?\"(t|ts|time|timestamp|@t|@timestamp)\": ?";
  private static final String LOGFMT_TIME = "(level=[A-Za-z]+ )?(time|ts)=\"?";

  // In these forms, 1 to 5 are the year, month, day, hour and minute, and 6 is the month's name.
  private static final DateTimeFormatter FIELDS = DateTimeFormatter.ofPattern("uuuu MM dd HH mm");
  private static final String ISO = "%1$s[-/]%2$s[-/]%3$s[T ]%4$s:%5$s";
  private static final String ACCESS_LOG = "%3$s/%6$s/%1$s:%4$s:%5$s";
  private static final String SYSLOG = "%6$s %3$s %4$s:%5$s";

  private final OffsetDateTime utc;
  private final OffsetDateTime local;
  private final Instant written;

  /** {@code written} is when the log was last written, in seconds. */
  OldLines(Instant since, LogScript.Listing host, long written) {
    Instant before =
        Instant.ofEpochSecond(Math.clamp(since.getEpochSecond(), 0, host.now())).minus(MARGIN);
    utc = before.atOffset(UTC);
    // The host's offset is today's, and summer time may have changed it.
    local = before.atOffset(host.offset()).minusHours(host.zone().equals("UTC") ? 0 : 1);
    this.written = Instant.ofEpochSecond(written);
  }

  String expression() {
    var starts = new ArrayList<String>();
    starts.add("(\\[|" + JSON_TIME + "(\\{\"[$]date\":)?\"|" + LOGFMT_TIME + ")?" + inAnyZone(ISO));
    starts.add("[0-9.]+ - [-a-z]+ \\[" + inAnyZone(ACCESS_LOG));
    starts.add(DOCKER_TIME + before(utc, ISO) + "Z\"}$");
    starts.add(JSON_TIME + below("%010d".formatted(Math.max(0, utc.toEpochSecond()))));
    // syslog's stamps take their year from the file, which must not be later than this one.
    if (written.atOffset(UTC).plusDays(2).getYear() <= local.getYear()) {
      starts.add(before(local, SYSLOG) + NO_ZONE);
    }
    return "^" + anyOf(starts);
  }

  private String inAnyZone(String form) {
    String hostOffset = local.getOffset().getId().replace("+", "[+]").replace(":", ":?");
    return anyOf(
        List.of(
            before(utc, form) + UTC_OR_EAST,
            before(local, form)
                + anyOf(List.of(" ?" + hostOffset.replace("Z", "[+]0000"), NO_ZONE)),
            before(utc.minus(ANY_ZONE), form)));
  }

  /** The stamps that equal the time in their first fields, and are lower in the next. */
  private static String before(OffsetDateTime time, String form) {
    String[] own = FIELDS.format(time).split(" ", -1);
    int month = time.getMonthValue() - 1;
    var stamps = new ArrayList<String>();
    for (int lower = form.contains("%1") ? 0 : 1; lower < own.length; lower++) {
      Object[] fields = new Object[own.length + 1];
      for (int i = 0; i < own.length; i++) {
        fields[i] = i < lower ? same(own[i]) : i == lower ? below(own[i]) : "[ 0-9][0-9]";
      }
      fields[own.length] =
          switch (lower) {
            case 0 -> "[A-Z][a-z][a-z]";
            case 1 -> anyOf(MONTHS.subList(0, month));
            default -> MONTHS.get(month);
          };
      stamps.add(form.formatted(fields));
    }
    return anyOf(stamps) + SECONDS;
  }

  /** The lower numbers of as many digits. */
  private static String below(String digits) {
    var lower = new ArrayList<String>();
    for (int i = 0; i < digits.length(); i++) {
      if (digits.charAt(i) > '0') {
        lower.add(
            same(digits.substring(0, i))
                + (i == 0 ? "[ 0-" : "[0-")
                + (digits.charAt(i) - '1')
                + "]"
                + "[0-9]".repeat(digits.length() - i - 1));
      }
    }
    return anyOf(lower);
  }

  /** syslog writes a space for a leading zero. */
  private static String same(String digits) {
    return digits.replaceFirst("^0", "[ 0]");
  }

  /** With no choices, it matches nothing that a stamp holds. */
  private static String anyOf(List<String> choices) {
    return choices.isEmpty() ? "~" : "(" + String.join("|", choices) + ")";
  }
}
