package dev.sluice.flows.actions;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Labelled;
import dev.sluice.core.SluiceException;
import dev.sluice.flows.template.References;
import java.util.Optional;
import java.util.function.IntPredicate;

/** The operators of a condition. */
enum Comparison implements Labelled {
  EQ,
  NE,
  GT,
  GE,
  LT,
  LE,
  IN,
  CONTAINS;

  boolean holds(JsonNode left, JsonNode right) {
    return switch (this) {
      case EQ -> same(left, right);
      case NE -> !same(left, right);
      case GT -> ordered(left, right, order -> order > 0);
      case GE -> ordered(left, right, order -> order >= 0);
      case LT -> ordered(left, right, order -> order < 0);
      case LE -> ordered(left, right, order -> order <= 0);
      case IN -> contains(right, left);
      case CONTAINS -> contains(left, right);
    };
  }

  private static boolean same(JsonNode left, JsonNode right) {
    return left.equals(
        (a, b) ->
            a.equals(b)
                    || ((a.isNumber() || b.isNumber()) && numericOrder(a, b).equals(Optional.of(0)))
                ? 0
                : 1,
        right);
  }

  /** Null is neither more nor less than anything. */
  private boolean ordered(JsonNode left, JsonNode right, IntPredicate wanted) {
    if (left.isNull() || right.isNull()) {
      return false;
    }
    Optional<Integer> numeric = numericOrder(left, right);
    if (numeric.isEmpty() && !(left.isTextual() && right.isTextual())) {
      throw mismatch(left, right);
    }
    return wanted.test(numeric.orElseGet(() -> left.textValue().compareTo(right.textValue())));
  }

  private static Optional<Integer> numericOrder(JsonNode left, JsonNode right) {
    return References.asNumber(left).flatMap(a -> References.asNumber(right).map(a::compareTo));
  }

  private boolean contains(JsonNode whole, JsonNode part) {
    if (whole.isArray()) {
      return whole.valueStream().anyMatch(element -> same(element, part));
    }
    if (whole.isNull() || part.isNull()) {
      return false;
    }
    if (part.isValueNode() && (whole.isTextual() || whole.isObject())) {
      return whole.isTextual()
          ? whole.textValue().contains(part.asText())
          : whole.has(part.asText());
    }
    throw mismatch(whole, part);
  }

  private SluiceException mismatch(JsonNode one, JsonNode other) {
    return SluiceException.badParams(
        "'" + label() + "' cannot compare " + kind(one) + " with " + kind(other) + ".");
  }

  private static String kind(JsonNode value) {
    return value.isArray()
        ? "a list"
        : value.isObject()
            ? "an object"
            : value.isTextual() ? "text" : value.isNumber() ? "a number" : "a boolean";
  }
}
