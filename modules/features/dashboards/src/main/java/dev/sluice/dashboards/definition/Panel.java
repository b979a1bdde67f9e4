package dev.sluice.dashboards.definition;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.charts.model.Chart;
import dev.sluice.core.Labelled;
import dev.sluice.core.SluiceException;
import dev.sluice.core.plan.Scope;
import dev.sluice.dashboards.model.DashboardView;
import dev.sluice.flows.template.Fields;
import dev.sluice.sql.model.Sql;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One cell of a dashboard's grid.
 *
 * @param width in twelfths
 */
public record Panel(
    String id,
    String title,
    Type type,
    int width,
    Duration refresh,
    DashboardView.@Nullable Click click,
    Body body) {
  private static final List<String> COMMON = List.of("id", "title", "type", "width");
  private static final List<String> READING =
      List.of("refresh", "connection", "model", "feed", "sql", "params");
  private static final List<String> LAYER =
      List.of("connection", "model", "feed", "sql", "params", "kind", "x", "y", "series", "axis");

  public enum Type implements Labelled {
    TABLE,
    NUMBER,
    CHART,
    HEATMAP,
    NOTE
  }

  /** What each type of panel needs to know. A column that is null is found by its position. */
  public sealed interface Body {}

  public record TableBody(Query query) implements Body {}

  public record NumberBody(Query query, @Nullable String value, String unit) implements Body {}

  public record HeatMapBody(
      Query query, @Nullable String x, @Nullable String y, @Nullable String value)
      implements Body {}

  public record ChartBody(List<Layer> layers) implements Body {}

  public record SavedChartBody(String chart) implements Body {}

  public record NoteBody(String text) implements Body {}

  /** A layer as charts describe it, and the query that gives its rows here. */
  public record Layer(Query query, Chart.Layer drawn) {
    static Layer saved(Chart.Layer layer) {
      Sql sql = layer.sql();
      return new Layer(
          new Query(Query.Origin.CONNECTION, layer.connection(), sql.text(), sql.params()), layer);
    }
  }

  static Panel of(JsonNode json, Duration usualRefresh) {
    Type type = typeOf(json);
    Fields fields = Fields.of(json, "panel", fieldsOf(type, json.has("chart")));
    String id = fields.identifier("id");
    return new Panel(
        id,
        fields.text("title").orElse(id),
        type,
        fields.whole("width", 2, DashboardView.COLUMNS).orElse(type == Type.NUMBER ? 3 : 6),
        DashboardDefinition.refreshOf(fields).orElse(usualRefresh),
        fields.get("click").map(Panel::click).orElse(null),
        bodyOf(type, fields));
  }

  private static Type typeOf(JsonNode json) {
    Type implied =
        Stream.of("chart", "kind", "layers").anyMatch(json::has)
            ? Type.CHART
            : json.has("text") ? Type.NOTE : Type.TABLE;
    return json instanceof ObjectNode object
        ? new Fields(object).choice("type", Type.class).orElse(implied)
        : implied;
  }

  private static String[] fieldsOf(Type type, boolean saved) {
    Stream<List<String>> own =
        switch (type) {
          case TABLE -> Stream.of(READING, List.of("click"));
          case NUMBER -> Stream.of(READING, List.of("value", "unit"));
          case HEATMAP -> Stream.of(READING, List.of("x", "y", "value", "click"));
          case CHART ->
              saved
                  ? Stream.of(List.of("chart", "refresh", "click"))
                  : Stream.of(READING, LAYER, List.of("layers", "click"));
          case NOTE -> Stream.of(List.of("text"));
        };
    return Stream.concat(COMMON.stream(), own.flatMap(List::stream))
        .distinct()
        .toArray(String[]::new);
  }

  private static Body bodyOf(Type type, Fields fields) {
    String value = fields.text("value").orElse(null);
    return switch (type) {
      case TABLE -> new TableBody(Query.of(fields));
      case NUMBER -> new NumberBody(Query.of(fields), value, fields.text("unit").orElse(""));
      case HEATMAP ->
          new HeatMapBody(
              Query.of(fields),
              fields.text("x").orElse(null),
              fields.text("y").orElse(null),
              value);
      case NOTE -> new NoteBody(fields.required("text"));
      case CHART ->
          fields.text("chart").<Body>map(SavedChartBody::new).orElseGet(() -> chart(fields));
    };
  }

  private static ChartBody chart(Fields panel) {
    List<Layer> layers = panel.list("layers", "Layer", "", json -> layer(inheriting(panel, json)));
    if (layers.size() > Chart.MAX_LAYERS) {
      throw SluiceException.tooLarge("A chart has at most " + Chart.MAX_LAYERS + " layers.");
    }
    return new ChartBody(layers.isEmpty() ? List.of(layer(panel)) : layers);
  }

  /** A layer takes from its panel what it does not say itself. */
  private static Fields inheriting(Fields panel, JsonNode json) {
    ObjectNode own = Fields.of(json, "layer", LAYER.toArray(String[]::new)).json();
    ObjectNode inherited = panel.json().deepCopy();
    if (own.has("sql")) {
      inherited.remove("params");
    }
    if (Query.ORIGINS.stream().anyMatch(own::has)) {
      inherited.remove(Query.ORIGINS);
    }
    return new Fields(inherited.setAll(own));
  }

  private static Layer layer(Fields fields) {
    Query query = Query.of(fields);
    return new Layer(
        query,
        new Chart.Layer(
            query.name(),
            new Sql(requireNonNullElse(query.sql(), ""), query.params()),
            fields.choice("kind", Chart.Mark.class).orElse(Chart.Mark.LINE),
            fields.text("x").orElse(null),
            fields.text("y").orElse(null),
            fields.text("series").orElse(null),
            fields.choice("axis", Chart.Axis.class).orElse(Chart.Axis.LEFT)));
  }

  private static DashboardView.Click click(JsonNode json) {
    if (json.isTextual()) {
      return new DashboardView.Click(json.textValue(), json.textValue());
    }
    Fields fields = Fields.of(json, "click", "filter", "column");
    String filter = fields.required("filter");
    return new DashboardView.Click(filter, fields.text("column").orElse(filter));
  }

  /** Its layers, with those of a saved chart as they are now. */
  public List<Layer> layers(Scope scope) {
    return switch (body) {
      case ChartBody(var layers) -> layers;
      case SavedChartBody(var name) ->
          scope.get(Chart.class, name).value().layers().stream().map(Layer::saved).toList();
      default -> List.of();
    };
  }

  /** The different queries that it makes. */
  public List<Query> queries(Scope scope) {
    return switch (body) {
      case TableBody table -> List.of(table.query());
      case NumberBody number -> List.of(number.query());
      case HeatMapBody map -> List.of(map.query());
      case ChartBody _, SavedChartBody _, NoteBody _ ->
          layers(scope).stream().map(Layer::query).distinct().toList();
    };
  }
}
