package dev.sluice.http.actions;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Call;
import dev.sluice.core.saved.Secret;
import dev.sluice.http.engine.WireResponse;
import dev.sluice.http.model.JsonPath;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts a response's body into its result: as JSON, as text, or as the path of a file. */
record ResponseBody(WireResponse response, Call call, ObjectNode result) {
  private static final int PARTIAL_CHARACTERS = 100_000;
  private static final Pattern TEXT_TYPE =
      Pattern.compile("text/.*|.*(json|xml|javascript|yaml|x-www-form-urlencoded|graphql|sql|csv)");
  private static final Pattern BINARY_TYPE =
      Pattern.compile("(image|audio|video|font)/.*|application/(pdf|zip|gzip|octet-stream)");

  /** The text as JSON, if it is that and nothing would be lost. */
  static Optional<JsonNode> json(String text) {
    try {
      return Optional.of(Json.MAPPER.readTree(text)).filter(node -> !node.isMissingNode());
    } catch (JsonProcessingException | NumberFormatException notJson) {
      return Optional.empty();
    }
  }

  void add(@Nullable String select) {
    Optional<String> text = text();
    SluiceException interruption = response.interruption();
    if (interruption != null) {
      text.ifPresent(partial -> result.put("body", wholeLines(partial)).put("truncated", true));
      throw interruption;
    }
    JsonNode body = text.map(this::parsed).orElse(NullNode.instance);
    if (text.isEmpty()) {
      result.put("file", Downloads.save(call, response).toString());
    }
    boolean succeeded = response.status() / 100 == 2;
    result.set("body", select != null && succeeded ? selected(body, select) : body);
  }

  /**
   * The body broke off, perhaps inside a secret that can then not be masked, so its last line is
   * dropped.
   */
  private static String wholeLines(String text) {
    return text.substring(0, text.lastIndexOf('\n', PARTIAL_CHARACTERS) + 1);
  }

  /** The body as text, unless its headers or its bytes say that it is something else. */
  private Optional<String> text() {
    String type = response.mediaType();
    boolean declared = TEXT_TYPE.matcher(type).matches();
    if (response.body().length > 0
        && (response.isStillPacked() || (!declared && BINARY_TYPE.matcher(type).matches()))) {
      return Optional.empty();
    }
    String text = response.text();
    // Decoding leaves U+FFFD for a bad byte, but valid text may hold one too.
    boolean intact =
        text.indexOf('\uFFFD') < 0
            || response.interruption() != null
            || Arrays.equals(text.getBytes(response.charset()), response.body());
    return intact && text.indexOf(0) < 0 ? Optional.of(text) : Optional.empty();
  }

  private JsonNode parsed(String text) {
    boolean mayBeJson =
        response.mediaType().endsWith("json") || text.startsWith("{") || text.startsWith("[");
    return (mayBeJson ? json(text) : Optional.<JsonNode>empty())
        .orElseGet(() -> TextNode.valueOf(text));
  }

  /**
   * Masked first: a value that is picked out has lost the name that marks it, and a filter could
   * probe it.
   */
  JsonNode selected(JsonNode body, String select) {
    if (!body.isContainerNode()) {
      result.put("hint", "'select' was not applied, since the body is not a JSON object or list.");
      return body;
    }
    JsonNode masked = call.masker().mask(body);
    Optional<JsonNode> found = new JsonPath(select).select(masked);
    if (found.isEmpty()) {
      result.put(
          "hint",
          "'select' matches nothing. The body "
              + (body.isArray()
                  ? "is a list of " + body.size() + "."
                  : "has: "
                      + masked
                          .propertyStream()
                          .limit(30)
                          .map(Map.Entry::getKey)
                          .collect(joining(", "))
                      + "."));
    } else if (!masked.equals(body) && Json.write(found.get()).contains(Secret.MASK)) {
      result.put("masked", true);
    }
    return found.orElse(NullNode.instance);
  }
}
