package dev.sluice.flows.actions;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.Json;
import dev.sluice.core.JsonSize;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.ResultLimit;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.text.Shell;
import dev.sluice.flows.template.Input;
import dev.sluice.flows.template.References;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What references point into: a run's inputs, and the outputs of the steps that have finished. */
final class RunValues {
  private final ObjectNode root = Json.object();
  private final ObjectNode steps = root.putObject("steps");
  private final Set<String> finished = new HashSet<>();
  private final Map<String, ArrayNode> passes = new HashMap<>();
  private final Set<String> secretInputs;

  RunValues(Definition definition, ObjectNode inputs) {
    root.set("inputs", inputs);
    secretInputs =
        definition.inputs().stream()
            .filter(Input::secret)
            .map(Input::name)
            .collect(Collectors.toSet());
  }

  /** A step with items outputs a list of their outputs, with null for a skipped item. */
  void add(StepRecord done) {
    JsonNode output = done.output();
    if (done.index() != null) {
      passes.computeIfAbsent(done.id(), _ -> Json.array()).add(output);
      return;
    }
    finished.add(done.id());
    if (output != null) {
      ArrayNode items =
          done.items() == null ? null : passes.computeIfAbsent(done.id(), _ -> Json.array());
      steps.set(
          done.id(),
          items == null ? output : Json.object().put("count", done.items()).set("items", items));
    }
  }

  /** Lets a step's own conditions see its latest output. */
  void offer(Step step, JsonNode output) {
    steps.set(step.id(), output);
  }

  void failedWith(JsonNode failure) {
    root.set("error", failure);
  }

  void enterItem(int index, JsonNode item) {
    root.put("index", index).set("item", item);
  }

  void leaveItem() {
    root.remove(List.of("index", "item"));
  }

  boolean isKnown(String pointer) {
    String first = References.root(pointer);
    return first.equals("steps") ? finished.contains(References.name(pointer)) : root.has(first);
  }

  /** For a condition. Everything under a step that did not run is null. */
  JsonNode toTest(String pointer) {
    return References.root(pointer).equals("steps") && !steps.has(References.name(pointer))
        ? NullNode.instance
        : root.at(pointer);
  }

  /** For a call, which must never be handed a mask or part of a value as if it were the value. */
  JsonNode toUse(String pointer) {
    JsonNode value = References.present(pointer, root.at(pointer));
    if (value.toString().contains(Secret.MASK)) {
      throw SluiceException.badParams(
          "The value at " + pointer + " was masked, so it cannot be passed on.");
    }
    requireWhole(pointer);
    return value;
  }

  void requireWhole(String pointer) {
    if (isCut(pointer)) {
      throw SluiceException.tooLarge(
              "The result that holds " + pointer + " was cut, so it cannot be used.")
          .hint("Raise that step's limit, or narrow what it reads.");
    }
  }

  /** Whether the value is a field that was cut, or may be a shortened part of one. */
  boolean isCut(String pointer) {
    if (References.root(pointer).equals("inputs")) {
      return false;
    }
    JsonPointer place = JsonPointer.compile(pointer);
    JsonNode value = root.at(place);
    boolean inCutField =
        Stream.iterate(place, field -> !field.matches(), JsonPointer::head)
            .anyMatch(field -> ResultLimit.namesAsCut(root.at(field.head()), lastName(field)));
    boolean hasCutFields =
        value.path("truncated").asBoolean() && value.path(ResultLimit.CUT_FIELDS).isArray();
    return hasCutFields
        || ResultLimit.isCut(root.at(place.head()), lastName(place))
        || (inCutField && JsonSize.mayBeShortened(value));
  }

  private static String lastName(JsonPointer pointer) {
    return pointer.last().getMatchingProperty();
  }

  /** For the history and for messages. */
  JsonNode toShow(String pointer) {
    return References.root(pointer).equals("inputs")
            && secretInputs.contains(References.name(pointer))
        ? TextNode.valueOf(Secret.MASK)
        : toTest(pointer);
  }

  List<JsonNode> itemsOf(Step step) {
    JsonNode list =
        References.fill(
            requireNonNull(step.forEach()),
            pointer -> {
              JsonNode value = root.at(pointer);
              // A masked cell matters only to an item that uses it.
              return value.isArray() && !isCut(pointer) ? value : toUse(pointer);
            });
    if (!list.isArray()) {
      throw SluiceException.badParams("'forEach' needs a list.");
    }
    if (list.size() > step.maxItems()) {
      throw SluiceException.tooLarge(
          "'forEach' has %s items, and 'maxItems' is %s. None was run."
              .formatted(list.size(), step.maxItems()));
    }
    return list.valueStream().toList();
  }

  /** For the approver, who also sees the secret inputs. */
  JsonNode inputs() {
    return root.path("inputs");
  }

  ObjectNode shownInputs() {
    return (ObjectNode)
        References.mapChildren(root.path("inputs"), (name, _) -> toShow("/inputs/" + name));
  }

  /** Each secret input, also as it stands in a command. */
  List<String> secrets() {
    return secretInputs.stream()
        .map(root.path("inputs")::path)
        .filter(JsonNode::isTextual)
        .map(JsonNode::textValue)
        .flatMap(secret -> Stream.of(secret, Shell.insideQuotes(secret)))
        .distinct()
        .toList();
  }
}
