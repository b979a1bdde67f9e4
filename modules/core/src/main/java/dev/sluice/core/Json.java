package dev.sluice.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** The one JSON configuration: no digit is lost, and repeated keys or trailing text are errors. */
public final class Json {
  public static final int MAX_DEPTH = 200;

  public static final ObjectMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(MAX_DEPTH)
                          .maxStringLength(Integer.MAX_VALUE)
                          .build())
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
                  .build())
          .annotationIntrospector(new PlainAnnotations())
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
          .visibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
          .defaultPropertyInclusion(
              JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
          .addModule(
              new SimpleModule()
                  .addSerializer(Instant.class, ToStringSerializer.instance)
                  .addDeserializer(Instant.class, new InstantReader()))
          .build();

  private Json() {}

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  public static ArrayNode array() {
    return JsonNodeFactory.instance.arrayNode();
  }

  public static <T> ArrayNode array(Collection<T> items, Function<T, JsonNode> element) {
    ArrayNode array = array();
    items.forEach(item -> array.add(element.apply(item)));
    return array;
  }

  /** An object whose one field lists the items. */
  public static <T> ObjectNode listing(
      String field, Collection<T> items, Function<T, JsonNode> element) {
    return object().set(field, array(items, element));
  }

  public static ArrayNode strings(Collection<String> items) {
    return array(items, TextNode::valueOf);
  }

  /** The elements of a list, each as text. */
  public static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }

  /** The object, less its fields that say nothing: null, false, and empty lists and objects. */
  public static ObjectNode sparse(ObjectNode object) {
    return object.removeIf(
        value ->
            value.isNull()
                || value.equals(BooleanNode.FALSE)
                || (value.isContainerNode() && value.isEmpty()));
  }

  /** Parses text that a user supplied; {@code what} names it in the error. */
  public static JsonNode parse(String text, String what) {
    try {
      return MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      String place =
          at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
      throw SluiceException.badParams(what + " is not valid JSON" + place + ": " + cause(e));
    }
  }

  /** Jackson's message without the token, which may be a secret, and without its own settings. */
  public static String cause(JsonProcessingException failure) {
    return failure
        .getOriginalMessage()
        .replaceFirst("(?s)^Unrecognized token.*", "text needs double quotes")
        .replaceFirst(
            "(?s)(: enable `| \\(not recognized as one since| \\(start marker at|, from `).*", "");
  }

  /** Reads JSON that Sluice itself wrote. */
  public static <T> T read(String text, Class<T> type) {
    try {
      return MAPPER.readValue(text, type);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String write(Object value) {
    return new String(bytes(value), UTF_8);
  }

  /** The text as it stands between the quotes of a JSON string. */
  public static String insideString(String text) {
    String quoted = write(text);
    return quoted.substring(1, quoted.length() - 1);
  }

  /** The value as UTF-8. */
  public static byte[] bytes(Object value) {
    try {
      return value instanceof JsonNode tree
          ? TreeWriter.bytes(tree)
          : MAPPER.writeValueAsBytes(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** One value a line, for a file that people read. */
  public static String indented(Object value, String indent, String lineEnd)
      throws JsonProcessingException {
    var indenter = new DefaultIndenter(indent, lineEnd);
    var separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withArrayEmptySeparator("")
            .withObjectEmptySeparator("");
    return MAPPER
        .writer(
            new DefaultPrettyPrinter(separators)
                .withObjectIndenter(indenter)
                .withArrayIndenter(indenter))
        .writeValueAsString(value);
  }

  public static JsonNode tree(Object value) {
    return MAPPER.valueToTree(value);
  }

  /** Text that masking leaves alone, such as a new token that is shown once. */
  public static final class Verbatim extends TextNode {
    public Verbatim(String text) {
      super(text);
    }
  }

  /** Sluice bundles no annotations, and looking inside each would add to every start. */
  private static final class PlainAnnotations extends JacksonAnnotationIntrospector {
    @Override
    public boolean isAnnotationBundle(Annotation annotation) {
      return false;
    }
  }

  private static final class InstantReader extends JsonDeserializer<Instant> {
    @Override
    public Instant deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      return Instant.parse(parser.getText());
    }
  }
}
