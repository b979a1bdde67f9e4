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
import com.fasterxml.jackson.dataformat.yaml.YAMLAnchorReplayingFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import java.io.IOException;
import java.io.StringReader;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Reads YAML into the same trees as JSON. */
public final class Yaml {
  /** Aliases can make a small file expand without end. */
  private static final int MAX_TOKENS = 10_000_000;

  private Yaml() {}

  /** Parses text that a user supplied; {@code what} names it in the error. */
  public static JsonNode parse(String text, String what) {
    return parse(text, what, Json.MAPPER.reader());
  }

  /** The same, but a repeated key is an error, not a later value that wins. */
  public static JsonNode parseStrictly(String text, String what) {
    return parse(
        text, what, Json.MAPPER.reader().with(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY));
  }

  private static JsonNode parse(String text, String what, ObjectReader reader) {
    var options = new LoaderOptions();
    options.setCodePointLimit(TextFiles.MAX_BYTES);
    YAMLFactory plain =
        YAMLFactory.builder()
            .loaderOptions(options)
            .enable(YAMLParser.Feature.PARSE_BOOLEAN_LIKE_WORDS_AS_STRINGS)
            .enable(YAMLParser.Feature.EMPTY_STRING_AS_NULL)
            .streamReadConstraints(
                Json.MAPPER
                    .getFactory()
                    .streamReadConstraints()
                    .rebuild()
                    .maxTokenCount(MAX_TOKENS)
                    .build())
            .build();
    try (JsonParser parser =
        new YAMLAnchorReplayingFactory(plain, Json.MAPPER).createParser(new StringReader(text))) {
      JsonNode tree = reader.readTree(new PlainNumbers(parser));
      return tree == null ? MissingNode.getInstance() : tree;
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
