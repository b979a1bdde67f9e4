package dev.sluice.dashboards.definition;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.Json;
import dev.sluice.core.Labelled;
import dev.sluice.core.SluiceException;
import dev.sluice.core.text.Times;
import dev.sluice.core.tool.ValueType;
import dev.sluice.flows.template.Fields;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value that viewers set and panels refer to.
 *
 * @param fallback the value while no other is given, as it is typed
 * @param query gives the choices in its first column, if they are not listed
 */
public record Filter(
    String name,
    String label,
    Type type,
    String fallback,
    List<String> choices,
    @Nullable Query query) {
  private static final int MAX_LENGTH = 1000;

  public enum Type implements Labelled {
    TIME,
    CHOICE,
    TEXT
  }

  static Filter of(JsonNode json) {
    Fields fields =
        Fields.of(
            json,
            "filter",
            "name",
            "label",
            "type",
            "default",
            "choices",
            "connection",
            "model",
            "feed",
            "sql",
            "params");
    String name = fields.identifier("name");
    if (name.equals("workspace")) {
      throw SluiceException.badParams("A page's address keeps the name 'workspace' for itself.");
    }
    boolean queried = Stream.concat(Query.ORIGINS.stream(), Stream.of("sql")).anyMatch(json::has);
    boolean hasChoices = queried || json.has("choices");
    Type type = fields.choice("type", Type.class).orElse(hasChoices ? Type.CHOICE : Type.TEXT);
    if (hasChoices != (type == Type.CHOICE)) {
      throw SluiceException.badParams(
          "A choice needs 'choices' or a query, and other filters take neither.");
    }
    var filter =
        new Filter(
            name,
            fields.text("label").orElse(name),
            type,
            fields.text("default").orElse(type == Type.TIME ? "1h" : ""),
            fields.list(
                "choices", "Choice", "", choice -> new ValueType.Text().bind(choice, "choices")),
            queried ? Query.of(fields) : null);
    var _ = filter.value(filter.fallback(), Instant.EPOCH);
    return filter;
  }

  /** The pointers by which it can be referred to. */
  Stream<String> pointers() {
    String own = "/filters/" + name;
    return type == Type.TIME ? Stream.of(own + "/from", own + "/to") : Stream.of(own);
  }

  /** Its text, if {@code given} is what the viewer gave for it. */
  public String typed(JsonNode given) {
    if (given.isMissingNode()) {
      return fallback;
    }
    String text = given.isNull() ? "" : new ValueType.Text().bind(given, "filters." + name);
    if (text.length() > MAX_LENGTH) {
      throw SluiceException.tooLarge("A filter holds at most " + MAX_LENGTH + " characters.");
    }
    return type == Type.TIME && text.isBlank() ? fallback : text;
  }

  /** A time range is a span before now, or two moments with {@code ..} between them. */
  JsonNode value(String typed, Instant now) {
    return switch (type) {
      case TEXT -> TextNode.valueOf(typed);
      case CHOICE -> typed.isEmpty() ? NullNode.instance : TextNode.valueOf(typed);
      case TIME -> {
        String[] ends = typed.split("\\.\\.", 2);
        var clock = Clock.fixed(now, ZoneOffset.UTC);
        yield Json.object()
            .put("from", String.valueOf(Times.moment(name, ends[0], clock)))
            .put(
                "to", String.valueOf(Times.moment(name, ends.length > 1 ? ends[1] : "now", clock)));
      }
    };
  }
}
