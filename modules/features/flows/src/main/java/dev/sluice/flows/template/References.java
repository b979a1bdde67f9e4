package dev.sluice.flows.template;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The two forms of a reference: <code>{"$ref":"/a"}</code> is a value, and <code>${/a}</code> is
 * text.
 */
public final class References {
  /** With a second dollar sign in front, it is literal text. */
  private static final Pattern IN_TEXT = Pattern.compile("(\\$?)\\$\\{(/[^{}\\s]{0,500}+)}");

  private static final Pattern MISTYPED = Pattern.compile("#?/?(inputs|steps|filters)[./].*");
  private static final Pattern MISTYPED_IN_TEXT =
      Pattern.compile("(?<!\\$)\\$\\{[\\s{]*+/?(inputs|steps|filters)[./]");

  private static final Pattern NUMBER =
      Pattern.compile("-?\\d{1,400}(\\.\\d{1,400})?([eE][-+]?\\d{1,3})?");

  /** Turns a reference into text, for the place that follows {@code before}. */
  public interface Filler {
    /** In {@code before}, a 0 stands for each earlier reference. */
    String text(String pointer, CharSequence before);
  }

  private References() {}

  /** A number, or text that is one, as decimals and large integers are in results. */
  public static Optional<BigDecimal> asNumber(JsonNode value) {
    return value.isValueNode() && NUMBER.matcher(value.asText()).matches()
        ? Optional.of(new BigDecimal(value.asText()))
        : Optional.empty();
  }

  /** The pointer, if this is a whole reference. */
  public static @Nullable String pointerOf(JsonNode template) {
    String pointer = template.path("$ref").textValue();
    return pointer != null && template.size() == 1 && pointer.startsWith("/") ? pointer : null;
  }

  public static Stream<String> in(@Nullable JsonNode template) {
    if (template == null) {
      return Stream.empty();
    }
    if (template.isTextual()) {
      return IN_TEXT
          .matcher(template.textValue())
          .results()
          .filter(found -> found.group(1).isEmpty())
          .map(found -> found.group(2));
    }
    String pointer = pointerOf(template);
    return pointer != null ? Stream.of(pointer) : template.valueStream().flatMap(References::in);
  }

  public static boolean isOfItem(String pointer) {
    return root(pointer).equals("item") || root(pointer).equals("index");
  }

  public static String root(String pointer) {
    return segment(pointer, 1);
  }

  /** The name of the input or step. */
  public static String name(String pointer) {
    return segment(pointer, 2);
  }

  private static String segment(String pointer, int index) {
    String[] segments = pointer.split("/", 4);
    return index < segments.length ? segments[index] : "";
  }

  /** Refuses what was surely meant as a reference, and would otherwise be sent as it stands. */
  public static void refuseMistyped(JsonNode template) {
    if (pointerOf(template) != null) {
      return;
    }
    if (MISTYPED.matcher(template.path("$ref").asText()).matches()
        || (template.isTextual()
            && MISTYPED_IN_TEXT
                .matcher(IN_TEXT.matcher(template.textValue()).replaceAll(""))
                .find())) {
      throw SluiceException.badParams("It holds a malformed reference.")
          .hint("Write {\"$ref\": \"/inputs/id\"} with no other field, or ${/inputs/id} in text.");
    }
    template.forEach(References::refuseMistyped);
  }

  /** The template with every reference replaced, and nothing escaped. */
  public static JsonNode fill(JsonNode template, Function<String, JsonNode> values) {
    String pointer = pointerOf(template);
    if (pointer != null) {
      return values.apply(pointer);
    }
    if (template.isTextual()) {
      return TextNode.valueOf(
          fillText(template.textValue(), (inner, _) -> asText(inner, values.apply(inner))));
    }
    return mapChildren(template, (_, child) -> fill(child, values));
  }

  public static String fillText(String template, Filler filler) {
    var filled = new StringBuilder();
    var before = new StringBuilder();
    int from = 0;
    for (Matcher found = IN_TEXT.matcher(template); found.find(); from = found.end()) {
      filled.append(template, from, found.start());
      before.append(template, from, found.start());
      boolean literal = !found.group(1).isEmpty();
      filled.append(literal ? found.group().substring(1) : filler.text(found.group(2), before));
      before.append(literal ? found.group().substring(1) : "0");
    }
    return filled.append(template, from, template.length()).toString();
  }

  /** A copy with each field or element mapped. An element's name is empty. */
  public static JsonNode mapChildren(JsonNode node, BiFunction<String, JsonNode, JsonNode> mapper) {
    if (node.isArray()) {
      return Json.array(node.valueStream().toList(), element -> mapper.apply("", element));
    }
    if (!node.isObject()) {
      return node;
    }
    ObjectNode mapped = Json.object();
    node.forEachEntry((name, field) -> mapped.set(name, mapper.apply(name, field)));
    return mapped;
  }

  public static JsonNode present(String pointer, JsonNode value) {
    if (value.isMissingNode()) {
      throw SluiceException.notFound("There is no value at " + pointer + ".");
    }
    return value;
  }

  public static String asText(String pointer, JsonNode value) {
    if (value.isNull()) {
      throw SluiceException.badParams("The value at " + pointer + " is null, which has no text.");
    }
    if (value.isNumber()) {
      return asNumber(value).map(BigDecimal::toPlainString).orElseGet(value::asText);
    }
    return value.isContainerNode() ? Json.write(value) : value.asText();
  }
}
