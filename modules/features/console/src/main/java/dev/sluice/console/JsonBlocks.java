package dev.sluice.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.text.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * Lays out a preview or a result. Some fields have a form of their own, and every other field is
 * shown by its shape, so that nothing is ever left out.
 */
final class JsonBlocks {
  private static final int LONGEST_FACT = 80;

  /** These hold what a caller or a target wrote, whose field names mean nothing to Sluice. */
  private static final Set<String> FOREIGN =
      Set.of("body", "definition", "headers", "params", "values");

  private static final Set<String> ARGUMENTS = Set.of("arguments", "asWritten", "input", "inputs");

  private static final Set<String> CODE =
      Set.of("command", "content", "safer", "sql", "statement", "statements", "stderr", "stdout");
  private static final Set<String> BADGES = Set.of("blocks", "effect", "work");
  private static final Map<String, String> HEADINGS =
      Map.of(
          "asWritten",
          "As the caller wrote it",
          "changes",
          "Changed rows",
          "diff",
          "Change to the file",
          "safer",
          "A safer way, which is not part of this request",
          "sample",
          "Some of the rows");

  /** A preview's {@code bound}, for an approver who has not read the manual. */
  private static final Map<String, String> BOUNDS =
      Map.of(
          "keys", "only the rows that were found",
          "count", "this many rows, whichever they are",
          "maxRows", "any rows, up to the caller's limit",
          "statements", "whatever the statements do");

  private record AlertKind(String tone, String heading) {}

  /** Fields that hold one of Sluice's own sentences, or a list of them. */
  private static final Map<String, AlertKind> ALERTS =
      Map.of(
          "willFail", new AlertKind("bad", "This will fail"),
          "loses", new AlertKind("bad", "Loses data"),
          "breaks", new AlertKind("caution", "May break"),
          "warnings", new AlertKind("caution", "Warning"),
          "unforeseen", new AlertKind("caution", "Not in this preview"),
          "noUndo", new AlertKind("caution", "No undo"),
          "notes", new AlertKind("plain", "Note"));

  private JsonBlocks() {}

  /** Alerts come first. The other fields keep their order. */
  static List<Block> of(JsonNode json) {
    if (!json.isObject()) {
      return json.isMissingNode() || json.isNull() ? List.of() : List.of(exactly(json));
    }
    var blocks = new ArrayList<Block>();
    ObjectNode rest = Json.object().setAll((ObjectNode) json);
    for (var field : json.properties()) {
      AlertKind kind = ALERTS.get(field.getKey());
      JsonNode value = field.getValue();
      if (kind != null && (value.isTextual() || isTexts(value))) {
        for (String text : value.isArray() ? Json.texts(value) : List.of(value.asText())) {
          blocks.add(new Block.Alert(kind.tone(), kind.heading(), text));
        }
        rest.remove(field.getKey());
      }
    }
    Optional<Block> rows = RowTables.takeFrom(rest);
    blocks.addAll(inOrder(rest, JsonBlocks::cell, JsonBlocks::group));
    rows.ifPresent(blocks::add);
    return blocks;
  }

  /** A call's arguments, under their own names and with nothing interpreted. */
  static List<Block> asWritten(JsonNode arguments) {
    return arguments.isObject()
        ? inOrder(
            arguments, Cell::data, (name, value) -> new Block.Group(name, List.of(exactly(value))))
        : of(arguments);
  }

  /** A block for each field, except that short fields which follow each other share one. */
  private static List<Block> inOrder(
      JsonNode object,
      BiFunction<String, JsonNode, Cell> fact,
      BiFunction<String, JsonNode, Block> other) {
    var blocks = new ArrayList<Block>();
    var facts = new ArrayList<Cell>();
    for (var field : object.properties()) {
      if (isFact(field.getKey(), field.getValue())) {
        facts.add(fact.apply(field.getKey(), field.getValue()));
      } else {
        addFacts(facts, blocks);
        blocks.add(other.apply(field.getKey(), field.getValue()));
      }
    }
    addFacts(facts, blocks);
    return blocks;
  }

  private static Block group(String name, JsonNode value) {
    return new Block.Group(HEADINGS.getOrDefault(name, inWords(name)), contentOf(name, value));
  }

  private static void addFacts(List<Cell> facts, List<Block> blocks) {
    if (!facts.isEmpty()) {
      blocks.add(new Block.Facts(List.copyOf(facts)));
      facts.clear();
    }
  }

  private static boolean isFact(String name, JsonNode value) {
    String text = value.isContainerNode() ? value.toString() : value.asText();
    if (value.isContainerNode() && value.isEmpty()) {
      return true;
    }
    return !CODE.contains(name)
        && !FOREIGN.contains(name)
        && text.length() <= LONGEST_FACT
        && !text.contains("\n")
        && !value.isObject()
        && value.valueStream().allMatch(JsonNode::isValueNode);
  }

  private static List<Block> contentOf(String name, JsonNode value) {
    if (ARGUMENTS.contains(name)) {
      return asWritten(value);
    }
    if (name.equals("diff") && value.isTextual()) {
      return List.of(diff(value.asText()));
    }
    if (FOREIGN.contains(name) || value.isEmpty()) {
      return List.of(exactly(value));
    }
    if (value.isObject()) {
      return of(value);
    }
    // A command may be a list of words, which belong together.
    if (isTexts(value) && !name.equals("command")) {
      return value.valueStream().map(JsonBlocks::exactly).toList();
    }
    if (!value.valueStream().allMatch(JsonNode::isObject)) {
      return List.of(exactly(value));
    }
    var fields = value.valueStream().flatMap(JsonNode::propertyStream).toList();
    if (fields.stream()
        .allMatch(
            each -> isFact(each.getKey(), each.getValue()) && !ALERTS.containsKey(each.getKey()))) {
      List<String> names = fields.stream().map(Map.Entry::getKey).distinct().toList();
      return List.of(Block.Table.of(value, "", item -> cells(item, names)));
    }
    return value.size() == 1 || name.equals("sample")
        ? value.valueStream().flatMap(item -> of(item).stream()).toList()
        : IntStream.range(0, value.size())
            .<Block>mapToObj(
                i -> new Block.Group((i + 1) + " of " + value.size(), of(value.get(i)), true))
            .toList();
  }

  private static List<Cell> cells(JsonNode item, List<String> names) {
    return names.stream()
        .map(name -> item.has(name) ? cell(name, item.get(name)) : Cell.text(inWords(name), ""))
        .toList();
  }

  private static Cell cell(String name, JsonNode value) {
    if (value.isContainerNode() && value.isEmpty()) {
      return Cell.text(inWords(name), "none").styled("absent");
    }
    if (value.isBoolean()) {
      return Cell.text(inWords(name), value.booleanValue() ? "yes" : "no");
    }
    if (name.equals("bound") && BOUNDS.containsKey(value.asText())) {
      return Cell.text("Consent covers", BOUNDS.get(value.asText()));
    }
    return BADGES.contains(name) && value.isTextual()
        ? Cell.badge(inWords(name), value.asText())
        : Cell.data(inWords(name), value);
  }

  private static Block exactly(JsonNode value) {
    return new Block.Code(value.isTextual() ? value.asText() : value.toPrettyString());
  }

  private static Block diff(String text) {
    var lines = new ArrayList<Block.Diff.Line>();
    // The files' names, which also start with signs, stand before the first hunk.
    boolean inHeader = text.startsWith("--- ") && text.contains("\n@@");
    for (String line : text.split("\n")) {
      inHeader &= !line.startsWith("@@");
      String kind =
          switch (line.isEmpty() ? ' ' : line.charAt(0)) {
            case '+' -> "added";
            case '-' -> "removed";
            case '@' -> "hunk";
            default -> "same";
          };
      lines.add(new Block.Diff.Line(line, inHeader ? "hunk" : kind));
    }
    return new Block.Diff(lines);
  }

  private static boolean isTexts(JsonNode value) {
    return value.isArray() && !value.isEmpty() && value.valueStream().allMatch(JsonNode::isTextual);
  }

  /** {@code rowsOfEach} is "Rows of each". A name in any other form stays as it is. */
  private static String inWords(String name) {
    if (!name.matches("[a-z]+([A-Z][a-z]+)*")) {
      return name;
    }
    String words = Names.separated(name, ' ');
    return Character.toUpperCase(words.charAt(0)) + words.substring(1);
  }
}
