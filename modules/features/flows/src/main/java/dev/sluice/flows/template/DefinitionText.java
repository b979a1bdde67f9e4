package dev.sluice.flows.template;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.Json;
import dev.sluice.core.JsonSize;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Masker;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.text.Yaml;

/** Reads a definition that comes as JSON or YAML text, and keeps secrets out of it. */
public final class DefinitionText {
  private static final int MAX_CHARACTERS = 1 << 20;

  private DefinitionText() {}

  public static ObjectNode read(JsonNode given, String kind) {
    if ((given.isTextual() ? given.textValue().length() : JsonSize.of(given)) > MAX_CHARACTERS) {
      throw SluiceException.tooLarge("A " + kind + "'s definition holds at most 1 MiB.");
    }
    JsonNode tree = given.isTextual() ? parse(given.textValue()) : given;
    if (tree instanceof ObjectNode definition) {
      return definition;
    }
    throw SluiceException.badParams(
            "The definition must be a YAML or JSON object, with the " + kind + "'s name.")
        .hint("To read it from a file: " + kind + " save --definition-file PATH");
  }

  public static void refuseSecrets(JsonNode part, Masker masker) {
    if (part.findValue(Secret.FIELD) != null) {
      throw SluiceException.badParams("It holds " + Secret.FIELD + ", which is not a value.");
    }
    JsonNode literal = References.fill(part, _ -> TextNode.valueOf("{{value}}"));
    if (!masker.secretsOnly().mask(literal).equals(literal)) {
      throw inlineSecret();
    }
  }

  public static SluiceException inlineSecret() {
    return SluiceException.badParams(
            "It holds an inline secret, or text that looks like a credential.")
        .hint(
            "Take it from an input marked secret: true or, in a request, from a secret {{variable}}.");
  }

  private static JsonNode parse(String text) {
    return text.stripLeading().startsWith("{")
        ? Json.parse(text, "The definition")
        : Yaml.parse(text, "The definition");
  }
}
