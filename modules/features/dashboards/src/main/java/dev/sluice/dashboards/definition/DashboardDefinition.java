package dev.sluice.dashboards.definition;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.text.Names;
import dev.sluice.core.text.Times;
import dev.sluice.flows.template.Fields;
import dev.sluice.flows.template.References;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A dashboard's definition, parsed. Its references all lead to its filters.
 *
 * @param inputs by the name of a model, the inputs that it is given
 */
public record DashboardDefinition(
    String name,
    String title,
    String description,
    Duration refresh,
    List<Filter> filters,
    ObjectNode inputs,
    List<Panel> panels) {
  private static final int MAX_PANELS = 30;
  private static final int MAX_FILTERS = 12;
  private static final Duration USUAL_REFRESH = Duration.ofSeconds(30);
  private static final Duration SHORTEST_REFRESH = Duration.ofSeconds(2);
  private static final Duration LONGEST_REFRESH = Duration.ofDays(1);

  public static DashboardDefinition of(ObjectNode json) {
    Fields fields =
        Fields.of(
            json,
            "definition",
            "name",
            "title",
            "description",
            "refresh",
            "filters",
            "inputs",
            "panels");
    if (json.path("panels").size() > MAX_PANELS || json.path("filters").size() > MAX_FILTERS) {
      throw SluiceException.tooLarge(
          "A dashboard has at most " + MAX_PANELS + " panels and " + MAX_FILTERS + " filters.");
    }
    String name = Names.checked("a dashboard", fields.required("name"));
    Duration refresh = refreshOf(fields).orElse(USUAL_REFRESH);
    List<Filter> filters = fields.list("filters", "Filter", "name", Filter::of);
    var _ = fields.list("filters", "Filter", "name", each -> referringTo(filters, each));
    JsonNode inputs = fields.get("inputs").orElseGet(Json::object);
    if (!(inputs instanceof ObjectNode byModel)
        || !inputs.valueStream().allMatch(JsonNode::isObject)) {
      throw SluiceException.badParams("Write 'inputs' as {MODEL: {INPUT: value}}.");
    }
    Fields.check("The inputs", () -> referringTo(filters, inputs));
    List<Panel> panels =
        fields.list(
            "panels",
            "Panel",
            "id",
            each -> setting(filters, Panel.of(referringTo(filters, each), refresh)));
    if (panels.isEmpty()) {
      throw SluiceException.badParams("A dashboard needs at least one panel.");
    }
    ModelDefinition.requireDistinct("filters", filters.stream().map(Filter::name));
    ModelDefinition.requireDistinct("panels", panels.stream().map(Panel::id));
    return new DashboardDefinition(
        name,
        fields.text("title").orElse(name),
        fields.text("description").orElse(""),
        refresh,
        filters,
        byModel,
        panels);
  }

  public Panel panel(String id) {
    List<String> ids = panels.stream().map(Panel::id).toList();
    if (!ids.contains(id)) {
      throw SluiceException.unknown(ErrorCode.NOT_FOUND, "panel", id, ids);
    }
    return panels.get(ids.indexOf(id));
  }

  /** What references point into, given what a viewer typed. */
  public ObjectNode values(ObjectNode given, Instant now) {
    given.properties().forEach(field -> requireFilter(filters, field.getKey()));
    ObjectNode values = Json.object();
    filters.forEach(
        filter ->
            values.set(filter.name(), filter.value(filter.typed(given.path(filter.name())), now)));
    return Json.object().set("filters", values);
  }

  public ObjectNode inputsOf(String model, ObjectNode values) {
    return Query.fill(inputs.path(model), values) instanceof ObjectNode given
        ? given
        : Json.object();
  }

  static Optional<Duration> refreshOf(Fields fields) {
    Optional<Duration> refresh =
        fields.text("refresh").map(text -> Duration.ofMillis(Times.span("refresh", text)));
    if (refresh
        .filter(span -> span.compareTo(SHORTEST_REFRESH) < 0 || span.compareTo(LONGEST_REFRESH) > 0)
        .isPresent()) {
      throw SluiceException.badParams("'refresh' must be from 2s to 1d.");
    }
    return refresh;
  }

  private static Panel setting(List<Filter> filters, Panel panel) {
    if (panel.click() != null) {
      requireFilter(filters, panel.click().filter());
    }
    return panel;
  }

  private static void requireFilter(List<Filter> filters, String name) {
    List<String> names = filters.stream().map(Filter::name).toList();
    Names.requireAmong(names, "filter", name);
  }

  private static JsonNode referringTo(List<Filter> filters, JsonNode part) {
    References.refuseMistyped(part);
    List<String> valid = filters.stream().flatMap(Filter::pointers).toList();
    for (String pointer : References.in(part).toList()) {
      Names.requireAmong(valid, "reference", pointer);
    }
    return part;
  }
}
