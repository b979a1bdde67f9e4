package dev.sluice.http.paging;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells the rows that have come already, since pages overlap when their list changes meanwhile. */
final class SeenRows {
  private final Set<JsonNode> rows = new HashSet<>();
  private JsonNode previous = Json.array();

  /** The field that names a row, for as long as no page has held one of its values twice. */
  private @Nullable String key;

  /** Takes a page, and gives those of its rows that are new. */
  List<JsonNode> add(JsonNode list) {
    if (previous.isEmpty() && rows.isEmpty()) {
      key = keyOf(list);
    }
    String name = key;
    List<JsonNode> fresh = list.valueStream().toList();
    if (name != null && distinguishes(list, name)) {
      fresh = withoutRepeats(list, name);
    } else {
      // With no key, two equal rows may both be meant.
      key = null;
    }
    previous = list;
    return fresh;
  }

  /** New rows at the head of a list push the last rows of one page onto the next. */
  private List<JsonNode> withoutRepeats(JsonNode list, String name) {
    Set<JsonNode> previousKeys = previous.valueStream().map(row -> row.path(name)).collect(toSet());
    var fresh = new ArrayList<JsonNode>();
    for (JsonNode row : list) {
      if (!rows.add(row)) {
        if (!fresh.isEmpty()) {
          throw overlap("their order changed between two pages");
        }
      } else if (fresh.isEmpty() && previousKeys.contains(row.path(name))) {
        throw overlap("one '" + name + "' came on two pages, with different values beside it");
      } else {
        fresh.add(row);
      }
    }
    return fresh;
  }

  static SluiceException overlap(String why) {
    return Pages.incomplete(why)
        .hint("Have the API sort by a unique field, oldest first, or ask for larger pages.");
  }

  /** Whether it is the page before once more, although rows may have been added or changed. */
  boolean isPreviousAgain(JsonNode list) {
    String name = key;
    if (name != null) {
      return sharesMost(list, row -> row.path(name));
    }
    if (sharesMostRows(list)) {
      return true;
    }
    if (list.size() > 1
        && fieldsOf(previous)
            .filter(field -> distinguishes(previous, field))
            .anyMatch(field -> sharesMost(list, row -> row.path(field)))) {
      throw Pages.incomplete("it does not show whether its pages count from 0 or from 1")
          .hint("Put the first page's number in the URL, and declare the request's 'paging'.");
    }
    return false;
  }

  boolean sharesMostRows(JsonNode list) {
    return sharesMost(list, row -> row);
  }

  private boolean sharesMost(JsonNode list, UnaryOperator<JsonNode> part) {
    Set<JsonNode> known = previous.valueStream().map(part).collect(toSet());
    return list.valueStream().map(part).filter(known::contains).count() * 2 > list.size();
  }

  /** A name such as {@code order_id} may be a reference, which many rows share. */
  private static @Nullable String keyOf(JsonNode list) {
    return fieldsOf(list)
        .filter(field -> PageSigns.key(field).matches("(uu|gu|object|[gs])?id"))
        .filter(field -> distinguishes(list, field))
        .findFirst()
        .orElse(null);
  }

  private static Stream<String> fieldsOf(JsonNode list) {
    return list.path(0).propertyStream().map(Map.Entry::getKey);
  }

  private static boolean distinguishes(JsonNode list, String field) {
    return list.valueStream()
            .filter(row -> row.hasNonNull(field))
            .map(row -> row.path(field))
            .distinct()
            .count()
        == list.size();
  }
}
