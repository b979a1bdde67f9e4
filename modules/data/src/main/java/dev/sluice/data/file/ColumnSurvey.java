package dev.sluice.data.file;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.data.ImportOptions.DateOrder;
import dev.sluice.core.data.ImportOptions.DecimalMark;
import dev.sluice.core.db.Rows;
import dev.sluice.core.text.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Learns from all of a column's cells what they are: numbers, dates, flags, or else text. */
final class ColumnSurvey {
  private static final Set<String> NO_VALUE =
      Set.of("NULL", "null", "\\N", "NA", "N/A", "n/a", "#N/A", "-");

  private final String name;
  private final Readings<DecimalMark> numbers =
      new Readings<>(DecimalMark.values(), Spellings::number);
  private final Readings<DateOrder> dates = new Readings<>(DateOrder.values(), Spellings::date);
  private final boolean verbatim;
  private boolean flags = true;
  private boolean hasValue;
  private boolean empty = true;

  /** A column's type, and how each of its cells becomes a value. */
  record Reading(Rows.Column column, Function<String, @Nullable JsonNode> convert) {}

  ColumnSurvey(String name, boolean verbatim) {
    this.name = name;
    this.verbatim = verbatim;
  }

  static boolean isValue(String cell) {
    var survey = new ColumnSurvey("", false);
    survey.add(cell, 0);
    return survey.hasValue
        && !(survey.numbers.possible.isEmpty() && survey.dates.possible.isEmpty());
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

  void add(String cell, long line) {
    String text = trimmed(cell);
    empty &= text.isEmpty();
    if (!verbatim && !text.isEmpty() && !NO_VALUE.contains(text)) {
      hasValue = true;
      flags &= text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
      numbers.add(text, line);
      dates.add(text, line);
    }
  }

  Optional<DecimalMark> provenMark() {
    return numbers.proven();
  }

  Optional<DateOrder> provenOrder() {
    return dates.proven();
  }

  Reading reading(Conventions file) {
    if (hasValue && flags) {
      return typed("boolean", text -> BooleanNode.valueOf(text.equalsIgnoreCase("true")));
    }
    if (hasValue && !numbers.possible.isEmpty()) {
      // Where commas or tabs part the fields, 1.234 is what programs write for a fraction.
      boolean point = file.decimal() == null && file.usuallyPoint() && !numbers.doubt.contains(",");
      DecimalMark mark =
          numbers.choose(
              point ? DecimalMark.POINT : file.decimal(), "--decimal point or --decimal comma");
      return typed(
          numbers.fractional.contains(mark) ? "decimal" : "integer",
          text -> TextNode.valueOf(Spellings.number(text, mark)));
    }
    if (hasValue && !dates.possible.isEmpty()) {
      DateOrder order = dates.choose(file.dateOrder(), "--date-order dmy or --date-order mdy");
      return typed("text", text -> TextNode.valueOf(Spellings.date(text, order)));
    }
    numbers.refuseMixture();
    dates.refuseMixture();
    return new Reading(
        new Rows.Column(name, "text"), cell -> TextNode.valueOf(verbatim ? cell : cell.strip()));
  }

  private Reading typed(String type, Function<String, JsonNode> convert) {
    return new Reading(
        new Rows.Column(name, type),
        cell -> {
          String text = trimmed(cell);
          return text.isEmpty() || NO_VALUE.contains(text) ? null : convert.apply(text);
        });
  }

  /** The conventions under which every cell so far has a meaning. */
  private final class Readings<C> {
    private final List<C> all;
    private final BiFunction<String, C, @Nullable String> respell;
    private final List<C> possible;
    private final Set<C> fractional = new HashSet<>();
    private boolean someConventionFitsEach = true;
    private String doubt = "";
    private String clash = "";

    Readings(C[] conventions, BiFunction<String, C, @Nullable String> respell) {
      all = List.of(conventions);
      possible = new ArrayList<>(all);
      this.respell = respell;
    }

    void add(String text, long line) {
      if (!someConventionFitsEach) {
        return;
      }
      String one = meaning(text, all.getFirst(), line);
      String other = meaning(text, all.getLast(), line);
      someConventionFitsEach = one != null || other != null;
      if (doubt.isEmpty() && one != null && other != null && !one.equals(other)) {
        doubt = "Line " + line + ": '" + text + "' could be " + one + " or " + other;
      }
    }

    private @Nullable String meaning(String text, C convention, long line) {
      String meaning = respell.apply(text, convention);
      if (meaning == null && possible.remove(convention) && possible.isEmpty()) {
        clash = "Line " + line + ": '" + Names.abbreviate(text) + "'";
      } else if (meaning != null && meaning.indexOf('.') >= 0) {
        fractional.add(convention);
      }
      return meaning;
    }

    Optional<C> proven() {
      return possible.size() == 1 ? Optional.of(possible.getFirst()) : Optional.empty();
    }

    C choose(@Nullable C ofFile, String flags) {
      if (possible.size() == 1 || doubt.isEmpty()) {
        return possible.getFirst();
      }
      if (ofFile == null) {
        throw SluiceException.badParams(doubt + " in the column '" + name + "'.")
            .hint("Give " + flags + ", or keep the column as written with --text.");
      }
      return ofFile;
    }

    void refuseMixture() {
      if (hasValue && someConventionFitsEach) {
        throw SluiceException.badParams(
                clash + " is not written like the values above it in the column '" + name + "'.")
            .hint("Write them all one way, or keep the column as written with --text.");
      }
    }
  }
}
