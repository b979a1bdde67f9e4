package dev.sluice.evidence.file;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.rows.Rows;
import dev.sluice.core.text.Names;
import dev.sluice.evidence.model.ImportOptions.DateOrder;
import dev.sluice.evidence.model.ImportOptions.DecimalMark;
import java.text.Normalizer;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Learns from all of a column's cells what they are: numbers, dates, flags, or else text. */
final class ColumnSurvey {
  private static final Set<String> NO_VALUE =
      Set.of(
          "NULL", "null", "\\N", "NA", "N/A", "n/a", "NaN", "nan", "-", "#N/A", "#DIV/0!",
          "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "--", "---", "–", "—", ".", "..", "...",
          "?", "None", "Null", "<NA>", "NaT", "n.a.", "N.A.");
  private static final Pattern IP_ADDRESS =
      Pattern.compile("(?:(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)(?:\\.(?=\\d)|$)){4}");
  private static final Pattern UNIT = Pattern.compile("(?<=^[-(]?)\\p{Sc} ?| ?[\\p{Sc}%](?=\\)?$)");
  private static final String KEEP = "keep the column as written with --text.";

  /** Spreadsheets start the century of a two-digit year here, and most other programs at 1969. */
  private static final int SPREADSHEET_FIRST_YEAR = 1930;

  private static final int POSIX_FIRST_YEAR = 1969;

  /** A column that starts with this many words is text, whatever follows. */
  private static final int SURELY_TEXT = 100;

  private final String name;
  private final Readings<DecimalMark> numbers =
      new Readings<>(DecimalMark.values(), Spellings::number);
  private final Readings<DateOrder> dates;
  private final @Nullable Integer firstYear;
  private final Set<String> units = new TreeSet<>();
  private final boolean verbatim;
  private final boolean countsDays;
  private boolean flags = true;
  private boolean empty = true;
  private long values;
  private long fractions;
  private long words;
  private long wordsOnTop;
  private long addresses;
  private boolean paddedFraction;
  private @Nullable String centuryDoubt;
  private boolean mayCountDays;
  private @Nullable String serialDoubt;
  private boolean startsWithWord;
  private String firstWord = "";

  /** A column's type, and how each of its cells becomes a value. */
  record Reading(Rows.Column column, Function<String, @Nullable JsonNode> convert) {}

  ColumnSurvey(String name, boolean verbatim, boolean countsDays, @Nullable Integer firstYear) {
    this.name = name;
    this.verbatim = verbatim;
    this.countsDays = countsDays;
    mayCountDays = SerialDates.isDateName(name);
    this.firstYear = firstYear;
    dates = new Readings<>(DateOrder.values(), this::date);
  }

  static boolean isValue(String cell) {
    var survey = new ColumnSurvey("", false, false, null);
    survey.add(cell, 0);
    return survey.values > survey.words;
  }

  static boolean isWord(String cell) {
    String text = normalized(cell);
    return !text.isEmpty() && !NO_VALUE.contains(text) && !isValue(cell);
  }

  static String trimmed(String cell) {
    return cell.replace('\u00a0', ' ').strip();
  }

  String name() {
    return name;
  }

  boolean isEmpty() {
    return empty;
  }

  /** Whether a word or two stand above its numbers or dates, and none among them. */
  boolean hasWordsOnTop() {
    return words == wordsOnTop && words > 0 && words <= 2 && values > words;
  }

  /** The currency or percent sign that was taken off its numbers. */
  Optional<String> unit() {
    return isNumeric() ? units.stream().findFirst() : Optional.empty();
  }

  void add(String cell, long line) {
    empty &= cell.isBlank();
    if (verbatim || (words >= SURELY_TEXT && words == values && !flags)) {
      return;
    }
    String text = plain(cell);
    if (text.isEmpty() || NO_VALUE.contains(text)) {
      return;
    }
    values++;
    flags &= text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
    String amount = withoutUnit(text);
    String number = numbers.add(amount, line);
    if (number == null) {
      String date = dates.add(text, line);
      if (date != null) {
        noteCentury(text, date, line);
        return;
      }
      wordsOnTop += words == values - 1 ? 1 : 0;
      if (words++ == 0) {
        startsWithWord = values == 1 && text.chars().noneMatch(Character::isDigit);
        firstWord = "Line " + line + ": '" + Names.abbreviate(text) + "'";
      }
      return;
    }
    dates.ruleOut();
    noteSerial(text, line);
    addresses += addresses == values - 1 && IP_ADDRESS.matcher(text).matches() ? 1 : 0;
    fractions += number.indexOf('.') >= 0 ? 1 : 0;
    paddedFraction |= number.endsWith("0") && number.indexOf('.') >= 0;
    if (amount.length() < text.length()) {
      UNIT.matcher(text).results().forEach(unit -> units.add(unit.group().strip()));
    }
  }

  private @Nullable String date(String text, DateOrder order) {
    return Spellings.date(text, order, requireNonNullElse(firstYear, POSIX_FIRST_YEAR));
  }

  private void noteCentury(String text, String date, long line) {
    if (firstYear != null || centuryDoubt != null || text.regionMatches(0, date, 0, 4)) {
      return;
    }
    int year = Integer.parseInt(date, 0, 4, 10);
    if (year >= SPREADSHEET_FIRST_YEAR + 100 && !text.contains(String.valueOf(year))) {
      centuryDoubt =
          "Line %d: the two-digit year of '%s' in the column '%s' could be %d or %d."
              .formatted(line, text, name, year - 100, year);
    }
  }

  private void noteSerial(String number, long line) {
    mayCountDays = mayCountDays && SerialDates.isLikely(number);
    if (mayCountDays && serialDoubt == null) {
      serialDoubt =
          "Line %d: '%s' in the column '%s' could be a number, or a spreadsheet's date %s."
              .formatted(line, number, name, SerialDates.spelledOut(number));
    }
  }

  Optional<DecimalMark> provenMark() {
    return isNumeric() ? numbers.proven() : Optional.empty();
  }

  Optional<DateOrder> provenOrder() {
    return dates.proven();
  }

  Reading reading(Conventions file) {
    if (mayCountDays && serialDoubt != null) {
      throw SluiceException.badParams(serialDoubt)
          .hint("Read such numbers as dates with --serial-dates COLUMN, or " + KEEP);
    }
    if (values > 0 && flags) {
      return typed("boolean", text -> BooleanNode.valueOf(text.equalsIgnoreCase("true")));
    }
    if (isNumeric()) {
      // Where commas or tabs part the fields, 1.234 is what programs write for a fraction.
      // But no program writes both 1.200 and 3 in one column of fractions.
      boolean point =
          file.decimal() == null
              && file.usuallyPoint()
              && !numbers.doubtHasComma()
              && !(paddedFraction && fractions < values);
      DecimalMark mark =
          numbers.choose(
              point ? DecimalMark.POINT : file.decimal(),
              name,
              "Give --decimal point or --decimal comma, or " + KEEP);
      return typed(
          numbers.hasFractions(mark) ? "decimal" : "integer",
          text -> TextNode.valueOf(Spellings.number(withoutUnit(text), mark)));
    }
    if (values > 0 && dates.fitAll()) {
      if (centuryDoubt != null) {
        throw SluiceException.badParams(centuryDoubt)
            .hint("Give the earliest year that it may mean, as in --first-year 1930, or " + KEEP);
      }
      DateOrder order =
          dates.choose(
              file.dateOrder(), name, "Give --date-order dmy or --date-order mdy, or " + KEEP);
      return typed("text", text -> TextNode.valueOf(date(text, order)));
    }
    refuseNearMiss();
    return new Reading(
        new Rows.Column(name, "text"), cell -> TextNode.valueOf(verbatim ? cell : cell.strip()));
  }

  /** 192.168.100.200 also spells a number, but a column of nothing else holds addresses. */
  private boolean isNumeric() {
    return values > addresses && numbers.fitAll() && units.size() < 2;
  }

  /** Amounts that were kept as text would sort and add up wrongly, and nothing would show it. */
  private void refuseNearMiss() {
    String column = " in the column '" + name + "'";
    if (words == 1 && startsWithWord && values > 2) {
      throw SluiceException.badParams(
              firstWord
                  + column
                  + " stands above numbers or dates, so it may be a wrong value, or its line may belong to the header.")
          .hint("Correct or remove that line, name the header with --header-line, or " + KEEP);
    }
    if (words > 0 && fractions * 2 > values) {
      throw SluiceException.badParams(
              firstWord + column + " is not a number, as most of the column is.")
          .hint("Correct it, or " + KEEP);
    }
    if (words == 0 && units.size() > 1) {
      throw SluiceException.badParams(
              "There are amounts in " + String.join(" and ", units) + column + ".")
          .hint("Give the unit a column of its own, or " + KEEP);
    }
    numbers
        .clash()
        .or(dates::clash)
        .ifPresent(
            cell -> {
              throw SluiceException.badParams(
                      cell + column + " is not written like the values above it.")
                  .hint("Write them all one way, or " + KEEP);
            });
  }

  private Reading typed(String type, Function<String, JsonNode> convert) {
    return new Reading(
        new Rows.Column(name, type),
        cell -> {
          String text = plain(cell);
          return text.isEmpty() || NO_VALUE.contains(text) ? null : convert.apply(text);
        });
  }

  private String plain(String cell) {
    return countsDays ? SerialDates.spelledOut(normalized(cell)) : normalized(cell);
  }

  /** With full-width digits and no-break spaces as their plain forms. */
  private static String normalized(String cell) {
    for (int i = 0; i < cell.length(); i++) {
      if (cell.charAt(i) >= 0xff00) {
        return trimmed(Normalizer.normalize(cell, Normalizer.Form.NFKC));
      }
    }
    return trimmed(cell);
  }

  private static String withoutUnit(String text) {
    boolean bare =
        Character.isLetterOrDigit(text.charAt(text.startsWith("-") && text.length() > 1 ? 1 : 0))
            && Character.isLetterOrDigit(text.charAt(text.length() - 1));
    String amount = bare ? text : UNIT.matcher(text).replaceFirst("");
    return amount.isEmpty() ? text : amount;
  }
}
