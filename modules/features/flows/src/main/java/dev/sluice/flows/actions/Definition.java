package dev.sluice.flows.actions;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.text.Names;
import dev.sluice.flows.template.Fields;
import dev.sluice.flows.template.Input;
import dev.sluice.flows.template.References;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A flow's definition, parsed.
 *
 * @param cleanup the steps that run after one of {@code steps} has failed
 * @param result what a run returns, in place of its last step's output
 */
record Definition(
    String name,
    List<Input> inputs,
    List<Step> steps,
    List<Step> cleanup,
    @Nullable JsonNode result) {
  private static final int MAX_STEPS = 100;

  static Definition of(ObjectNode json) {
    Fields fields =
        Fields.of(
            json, "definition", "name", "description", "inputs", "steps", "cleanup", "result");
    var _ = fields.text("description");
    int count = json.path("steps").size() + json.path("cleanup").size();
    if (count > MAX_STEPS) {
      throw SluiceException.tooLarge(
          "A flow has at most " + MAX_STEPS + " steps, and this one has " + count + ".");
    }
    var definition =
        new Definition(
            Names.checked("a flow", fields.required("name")),
            fields.list("inputs", "Input", "name", Input::of),
            fields.list("steps", "Step", "id", Step::of),
            fields.list("cleanup", "Step", "id", Step::of),
            fields.get("result").orElse(null));
    if (definition.steps().isEmpty()) {
      throw SluiceException.badParams("A flow needs at least one step.");
    }
    return definition;
  }

  List<Step> allSteps() {
    return Stream.concat(steps.stream(), cleanup.stream()).toList();
  }

  ObjectNode bind(ObjectNode given) {
    return Input.bindAll(inputs, given);
  }

  /** Whether anything in the flow refers to this value, or to a part of it. */
  boolean refersTo(String pointer) {
    return Stream.concat(allSteps().stream().flatMap(Step::references), References.in(result))
        .anyMatch(used -> (used + "/").startsWith(pointer + "/"));
  }
}
