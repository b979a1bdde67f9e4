package dev.sluice.sql.change;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.Labelled;
import dev.sluice.sql.model.TableName;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * How the rows of a table are kept: the columns of its key, and then the others.
 *
 * @param label the table's name in {@code changes}
 * @param keyLength 0 if nothing tells its rows apart
 */
public record Layout(TableName table, String label, List<Column> columns, int keyLength) {
  /** How a column gets its values. */
  public enum Filling implements Labelled {
    GIVEN,
    /** It is numbered on insert. */
    IDENTITY,
    /** It follows from other columns, and cannot be set. */
    COMPUTED,
    /** An UPDATE that does not set it gives it the time. */
    STAMPED
  }

  public record Column(String name, String type, Filling filling) {}

  /** The place of a column, or -1. Most engines take its name in any case. */
  int place(String column) {
    int inAnyCase = -1;
    for (int place = 0; place < columns.size(); place++) {
      String name = columns.get(place).name();
      if (name.equals(column)) {
        return place;
      }
      inAnyCase = inAnyCase < 0 && name.equalsIgnoreCase(column) ? place : inAnyCase;
    }
    return inAnyCase;
  }

  List<Integer> places(List<String> names) {
    return names.stream().map(this::place).toList();
  }

  List<Integer> keyPlaces() {
    return IntStream.range(0, keyLength).boxed().toList();
  }

  List<Integer> allPlaces() {
    return IntStream.range(0, columns.size()).boxed().toList();
  }

  public List<String> keyNames() {
    return columns.subList(0, keyLength).stream().map(Column::name).toList();
  }

  List<String> key(List<String> row) {
    return row.subList(0, keyLength);
  }

  /** Some columns of a kept row, as a preview shows them. */
  public ObjectNode shown(List<String> row, Predicate<String> wanted) {
    ObjectNode shown = Json.object();
    allPlaces().stream()
        .filter(place -> wanted.test(columns.get(place).name()))
        .forEach(place -> shown.set(columns.get(place).name(), Literals.shown(row.get(place))));
    return shown;
  }

  static List<String> pick(List<String> row, List<Integer> places) {
    return places.stream().map(row::get).toList();
  }
}
