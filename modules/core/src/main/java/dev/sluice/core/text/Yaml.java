package dev.sluice.core.text;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.JsonTokenId;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import java.io.IOException;
import java.io.StringReader;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Reads YAML into the same trees as JSON. */
public final class Yaml {
  private Yaml() {}

  /**
   * Parses text that a user supplied; {@code what} names it in the error. A repeated key is one.
   */
  public static JsonNode parse(String text, String what) {
    ObjectReader reader =
        Json.MAPPER.reader().with(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY);

    var options = new LoaderOptions();
    options.setCodePointLimit(TextFiles.MAX_BYTES);
    var factory =
        new AliasingYamlFactory(
            YAMLFactory.builder()
                .loaderOptions(options)
                .enable(YAMLParser.Feature.PARSE_BOOLEAN_LIKE_WORDS_AS_STRINGS)
                .enable(YAMLParser.Feature.EMPTY_STRING_AS_NULL)
                .streamReadConstraints(Json.MAPPER.getFactory().streamReadConstraints()));
    try (JsonParser parser = factory.createParser(new StringReader(text))) {
      JsonNode tree = reader.readTree(new PlainNumbers(parser));
      return tree == null ? MissingNode.getInstance() : merged(tree);
    } catch (IOException e) {
      throw SluiceException.badParams(what + " is not valid YAML" + problem(e));
    }
  }

  /** Only what JSON would call a number is one. The library would read 0755 as 493. */
  private static final class PlainNumbers extends JsonParserDelegate {
    private static final Pattern PLAIN =
        Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?");

    private boolean text;

    PlainNumbers(JsonParser parser) {
      super(parser);
    }

    @Override
    public @Nullable JsonToken nextToken() throws IOException {
      JsonToken token = super.nextToken();
      text = token != null && token.isNumeric() && !PLAIN.matcher(getText()).matches();
      return currentToken();
    }

    @Override
    public @Nullable JsonToken currentToken() {
      return text ? JsonToken.VALUE_STRING : super.currentToken();
    }

    @Override
    public int currentTokenId() {
      return text ? JsonTokenId.ID_STRING : super.currentTokenId();
    }
  }

  /** Applies each {@code <<}, which gives a mapping the fields that it lacks. */
  private static JsonNode merged(JsonNode node) {
    node.forEach(Yaml::merged);
    if (node instanceof ObjectNode mapping && mapping.path("<<").isContainerNode()) {
      JsonNode sources = mapping.remove("<<");
      (sources.isArray() ? sources.valueStream() : Stream.of(sources))
          .forEach(source -> source.forEachEntry(mapping::putIfAbsent));
    }
    return node;
  }

  /** The library's own message quotes the line, which may hold a secret. */
  private static String problem(IOException failure) {
    if (failure.getCause() instanceof MarkedYAMLException marked) {
      return " at line "
          + (marked.getProblemMark().getLine() + 1)
          + ", column "
          + (marked.getProblemMark().getColumn() + 1)
          + ": "
          + marked.getProblem();
    }
    return failure instanceof JsonProcessingException json && json.getLocation() != null
        ? " at line "
            + json.getLocation().getLineNr()
            + ": "
            + json.getOriginalMessage()
                .replaceFirst("(?s)^Trailing token.*", "a second document starts here")
                .replaceFirst("(?s) for `ObjectNode`.*", "")
        : ": " + failure.getMessage();
  }
}
