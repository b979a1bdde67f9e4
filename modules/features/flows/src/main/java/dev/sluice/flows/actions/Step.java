package dev.sluice.flows.actions;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.SluiceException;
import dev.sluice.flows.template.Fields;
import dev.sluice.flows.template.References;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One step of a flow: a wait, a call of a tool, an assertion, or several of those in that order.
 *
 * @param until repeats the call, a read, until it holds
 * @param everyMs the pause between polls or retries
 */
record Step(
    String id,
    @Nullable String tool,
    ObjectNode arguments,
    @Nullable Condition when,
    @Nullable JsonNode forEach,
    int maxItems,
    int waitMs,
    @Nullable Condition until,
    int retries,
    int everyMs,
    @Nullable Integer timeoutMs,
    @Nullable Condition assertion,
    @Nullable String message) {
  private static final int DAY_MS = 86_400_000;

  static Step of(JsonNode json) {
    Fields fields =
        Fields.of(
            json,
            "step",
            "id",
            "description",
            "tool",
            "arguments",
            "when",
            "forEach",
            "maxItems",
            "waitMs",
            "until",
            "retries",
            "everyMs",
            "timeoutMs",
            "assert",
            "message");
    Fields call = called(fields);
    var step =
        new Step(
            fields.identifier("id"),
            call.text("tool").orElse(null),
            call.object("arguments"),
            fields.get("when").map(Condition::of).orElse(null),
            fields.get("forEach").orElse(null),
            fields.whole("maxItems", 1, 1000).orElse(100),
            fields.whole("waitMs", 1, DAY_MS).orElse(0),
            fields.get("until").map(Condition::of).orElse(null),
            fields.whole("retries", 0, 10).orElse(0),
            fields.whole("everyMs", 10, DAY_MS).orElse(1000),
            fields.whole("timeoutMs", 1, DAY_MS).orElse(null),
            fields.get("assert").map(Condition::of).orElse(null),
            fields.text("message").orElse(null));
    if (step.tool() == null
        && (step.repeats()
            || !step.arguments().isEmpty()
            || (step.waitMs() == 0 && step.assertion() == null))) {
      throw SluiceException.badParams(
          "It names no 'tool'. Only 'waitMs' and 'assert' can stand alone.");
    }
    return step;
  }

  /** A step that goes through {@code tool_call} is a step of the tool that it names. */
  private static Fields called(Fields step) {
    Fields call = step;
    while (call.text("tool").filter("tool_call"::equals).isPresent()) {
      call = Fields.of(call.object("arguments"), "arguments", "tool", "arguments");
      var _ = call.required("tool");
    }
    return call;
  }

  /** Whether its call may be made more than once, which only a read may. */
  boolean repeats() {
    return until != null || retries > 0;
  }

  /** Whether {@code when} is asked of each item, not of the whole step. */
  boolean filtersItems() {
    return forEach != null && when != null && when.references().anyMatch(References::isOfItem);
  }

  /** The references that must have a value before the call. */
  Stream<String> referencesBefore() {
    return Stream.of(Condition.referencesIn(when), References.in(forEach), References.in(arguments))
        .flatMap(Function.identity());
  }

  /** Those that may also be to the step's own output. */
  Stream<String> referencesAfter() {
    return Stream.concat(Condition.referencesIn(until), Condition.referencesIn(assertion));
  }

  Stream<String> references() {
    return Stream.concat(referencesBefore(), referencesAfter());
  }

  /** What one item's pass is called, or the step's own name if it has no items. */
  String key(@Nullable Integer index) {
    return index == null ? id : id + "[" + index + "]";
  }
}
