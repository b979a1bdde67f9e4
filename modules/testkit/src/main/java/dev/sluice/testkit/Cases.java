package dev.sluice.testkit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.text.TextFiles;
import java.util.stream.Stream;

/** Test data that several modules share, from {@code src/main/resources/cases}. */
public final class Cases {
  private Cases() {}

  public static String text(String name) {
    return TextFiles.read(
        requireNonNull(Cases.class.getResourceAsStream("/cases/" + name), name), name);
  }

  public static Stream<JsonNode> lines(String name) {
    return text(name).lines().filter(line -> !line.isBlank()).map(line -> Json.parse(line, name));
  }

  /** An object from alternating names and values. */
  public static ObjectNode args(Object... namesAndValues) {
    ObjectNode object = Json.object();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      object.set((String) namesAndValues[i], Json.tree(namesAndValues[i + 1]));
    }
    return object;
  }
}
