package dev.sluice.core.rows;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.area.Masker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;

/**
 * Masks a stream of rows as a read would. Where the rest of a column tells what a value is, rows
 * wait here and are masked a page at a time.
 */
public final class MaskingBuffer {
  private static final int PAGE_ROWS = 1000;
  private static final long MAX_CHARACTERS = 1 << 21;

  private final Masker masker;
  private final List<String> columns;
  private final BiPredicate<ArrayNode, ArrayNode> next;
  private final boolean holdsBack;
  private final UnaryOperator<ArrayNode> singly;
  private final List<ArrayNode> waiting = new ArrayList<>();
  private long characters;
  private boolean wanted = true;

  /** {@code next} gets each row and its masked form, and returns false when it wants no more. */
  public MaskingBuffer(
      Masker masker, List<String> columns, BiPredicate<ArrayNode, ArrayNode> next) {
    this.masker = masker;
    this.columns = columns;
    this.next = next;
    holdsBack = masker.judgesWholeColumns(columns);
    singly = masker.forRows(columns);
  }

  public boolean holdsBack() {
    return holdsBack;
  }

  /** Returns false when no more rows are wanted. */
  public boolean add(ArrayNode row) {
    if (!holdsBack) {
      return next.test(row, singly.apply(row));
    }
    waiting.add(row);
    characters += charactersIn(row);
    // Half of the rows stay, so that the last page is not too short to judge by.
    if (waiting.size() == 2 * PAGE_ROWS || characters > MAX_CHARACTERS) {
      pass(waiting.subList(0, Math.ceilDiv(waiting.size(), 2)));
    }
    return wanted;
  }

  /** Hands on the rows that still wait. */
  public void finish() {
    pass(waiting);
  }

  private void pass(List<ArrayNode> page) {
    ObjectNode table = Json.object().set("columns", Json.strings(columns));
    table.putArray("rows").addAll(page);
    JsonNode shown = masker.mask(table).path("rows");
    for (int i = 0; i < page.size() && wanted; i++) {
      characters -= charactersIn(page.get(i));
      wanted = next.test(page.get(i), (ArrayNode) shown.get(i));
    }
    page.clear();
  }

  private static long charactersIn(JsonNode value) {
    long sum = value.isTextual() ? value.textValue().length() : 8;
    for (JsonNode part : value) {
      sum += charactersIn(part);
    }
    return sum;
  }
}
