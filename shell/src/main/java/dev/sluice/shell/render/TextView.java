package dev.sluice.shell.render;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.text.Controls;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Shows any result to a person: tables for rows and lists, and a line for each other field. */
public final class TextView {
  private static final Set<String> ROW_FIELDS =
      Set.of("columns", "rows", "rowCount", "truncated", "offset", "nextOffset");
  private static final Set<String> TABLE_FIELDS = Set.of("columns", "rows");
  private static final Set<String> CHANGE_FIELDS = Set.of("before", "after");
  private static final int MAX_INLINE = 100;
  private static final int MAX_OBJECT_IN_CELL = 40;

  private final List<String> lines = new ArrayList<>();

  private final OutputStyle style;

  private final boolean whole;

  private TextView(OutputStyle style, boolean whole) {
    this.style = style;
    this.whole = whole;
  }

  public static List<String> of(JsonNode result, OutputStyle style) {
    var view = new TextView(style, false);
    view.object(result, "");
    return view.lines;
  }

  /**
   * For what a person is asked to agree to: no field is left out, whatever shape the caller gave
   * it.
   */
  public static List<String> ofWhole(JsonNode result, OutputStyle style) {
    var view = new TextView(style, true);
    view.object(result, "");
    return view.lines;
  }

  /** A failure's code, message and hint, then whatever else came with it. */
  public static List<String> ofFailure(ObjectNode failure, OutputStyle style) {
    ObjectNode error = Json.object().setAll(failure.withObjectProperty("error"));
    ObjectNode rest = Json.object().setAll(failure);
    var view = new TextView(style, false);
    view.lines.add(
        style.paint(OutputStyle.Colour.BAD, error.path("code").asText())
            + ": "
            + TerminalText.block(error.path("message").asText()).replace("\n", "\n  "));
    view.object(error.remove(List.of("code", "message", "missing")), "  ");
    view.object(rest.remove(List.of("error", "masked")), "");
    return view.lines;
  }

  private void object(JsonNode object, String indent) {
    Optional<Grid> rows = whole && !isPlainTable(object) ? Optional.empty() : Grid.ofRows(object);
    rows.ifPresent(
        grid -> {
          add(indent, TextTable.lines(grid, style, indent.length()));
          lines.add(
              indent + style.paint(OutputStyle.Colour.FAINT, footer(object, grid.rows().size())));
        });
    Optional<Grid> change = Grid.ofChange(object);
    for (var field : object.properties()) {
      boolean drawn =
          (rows.isPresent() && (whole ? TABLE_FIELDS : ROW_FIELDS).contains(field.getKey()))
              || (change.isPresent() && CHANGE_FIELDS.contains(field.getKey()));
      if (!drawn && (whole || !field.getValue().isNull())) {
        field(TerminalText.line(field.getKey()), field.getValue(), indent);
      }
    }
    change.ifPresent(grid -> add(indent, TextTable.lines(grid, style, indent.length())));
  }

  private static boolean isPlainTable(JsonNode object) {
    JsonNode columns = object.path("columns");
    Predicate<JsonNode> typed =
        column ->
            column.size() == 2
                && column.path("name").isTextual()
                && column.path("type").isTextual();
    Predicate<JsonNode> fits = row -> row.isArray() && row.size() == columns.size();
    return columns.valueStream().allMatch(typed.or(JsonNode::isTextual))
        && object.path("rows").valueStream().allMatch(fits);
  }

  private static String footer(JsonNode result, int count) {
    String more =
        result.has("nextOffset")
            ? "; there are more: --offset " + result.path("nextOffset").asLong()
            : "; there are more";
    return "("
        + count
        + (count == 1 ? " row" : " rows")
        + (result.path("truncated").asBoolean() ? more : "")
        + ")";
  }

  private void field(String name, JsonNode value, String indent) {
    if (!whole
        && style.layout() != OutputStyle.Layout.VERTICAL
        && ActivityLine.isActivityList(value)) {
      value.forEach(event -> lines.add(indent + ActivityLine.of(event, style)));
      return;
    }
    String label = indent + style.paint(OutputStyle.Colour.NAME, name + ":");
    Optional<String> inline = inline(value);
    if (inline.isPresent()) {
      lines.add((label + " " + inline.get()).stripTrailing());
      return;
    }
    lines.add(label);
    String deeper = indent + "  ";
    if (value.isObject()) {
      object(value, deeper);
    } else if (value.isArray()) {
      list(value, deeper);
    } else {
      add(deeper, Diff.painted(block(value.asText()).lines().toList(), style));
    }
  }

  /** A carriage return is shown, since a shell or a parser reads it as a character. */
  private String block(String text) {
    return whole ? Controls.spelledOut(text, true) : TerminalText.block(text);
  }

  private static Optional<String> inline(JsonNode value) {
    if (!value.isContainerNode()) {
      return value.asText().contains("\n") ? Optional.empty() : Optional.of(TextTable.cell(value));
    }
    if (value.isEmpty()) {
      return Optional.of("(none)");
    }
    if (value.isObject()
        || value
            .valueStream()
            .anyMatch(
                item ->
                    item.isContainerNode()
                        || item.asText().contains(",")
                        || item.asText().contains("\n"))) {
      return Optional.empty();
    }
    return Optional.of(value.valueStream().map(TextTable::cell).collect(joining(", ")))
        .filter(joined -> joined.length() <= MAX_INLINE);
  }

  /**
   * Flat objects make a table; those that hold lists, objects or several lines are shown one by
   * one.
   */
  private void list(JsonNode list, String indent) {
    Optional<Grid> flat =
        Grid.ofObjects(list)
            .filter(
                grid -> grid.rows().stream().flatMap(List::stream).allMatch(TextView::fitsACell));
    if (flat.isPresent()) {
      add(indent, TextTable.lines(flat.get(), style, indent.length()));
      return;
    }
    for (JsonNode item : list) {
      int first = lines.size();
      if (item.isObject()) {
        object(item, indent + "  ");
      } else {
        add(
            indent + "  ",
            (item.isTextual() ? block(item.asText()) : TextTable.cell(item)).lines().toList());
      }
      if (lines.size() > first) {
        lines.set(first, indent + "- " + lines.get(first).substring(indent.length() + 2));
      }
    }
  }

  private static boolean fitsACell(JsonNode value) {
    if (value.isArray()) {
      return value.size() <= 3 && value.valueStream().noneMatch(JsonNode::isContainerNode);
    }
    return value.isObject()
        ? value.toString().length() <= MAX_OBJECT_IN_CELL
        : !value.asText().contains("\n");
  }

  private void add(String indent, List<String> more) {
    more.forEach(line -> lines.add(indent + line));
  }
}
