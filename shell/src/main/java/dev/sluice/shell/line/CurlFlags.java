package dev.sluice.shell.line;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.text.Names;
import dev.sluice.core.tool.ToolSpec;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Lets a tool that takes a request take it as curl does: {@code URL -X PUT -H 'Name: value' -d
 * BODY}.
 */
public final class CurlFlags {

  private static final Pattern URL = Pattern.compile("(?is)(https?://|\\{\\{).*");

  private final ObjectNode headers = Json.object();
  private final ObjectNode given = Json.object();

  static boolean applyTo(ToolSpec tool) {
    return tool.shape().names().containsAll(List.of("url", "method", "headers", "body"));
  }

  /** Takes the word if it is one of these, and says whether it was. */
  boolean take(String word, Flags flags) {
    switch (word) {
      case "-H", "--header" -> header(flags.value());
      case "-X" -> put("method", flags.value());
      case "-d", "--data" -> put("body", flags.value());
      default -> {
        if (!URL.matcher(word).matches()) {
          return false;
        }
        put("url", word);
      }
    }
    return true;
  }

  void addTo(ObjectNode arguments) {
    if (!headers.isEmpty()) {
      given.set("headers", headers);
    }
    given.forEachEntry(
        (name, value) -> {
          if (arguments.putIfAbsent(name, value) != null) {
            throw givenTwice(name);
          }
        });
    if (given.has("body") && given.has("url") && !arguments.has("method")) {
      arguments.put("method", "POST");
    }
  }

  private void header(String line) {
    String[] parts = line.split(":", 2);
    if (parts.length < 2 || parts[0].isBlank()) {
      throw SluiceException.badParams("A header is written as -H 'Name: value'.");
    }
    if (headers.putIfAbsent(parts[0].strip(), TextNode.valueOf(parts[1].strip())) != null) {
      throw givenTwice(parts[0].strip());
    }
  }

  private void put(String name, String value) {
    if (given.putIfAbsent(name, TextNode.valueOf(value)) != null) {
      throw givenTwice(name);
    }
  }

  private static SluiceException givenTwice(String name) {
    return SluiceException.badParams("'" + Names.abbreviate(name) + "' is given twice.");
  }
}
