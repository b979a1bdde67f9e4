package dev.sluice.dashboards.definition;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Caller;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.text.Names;
import dev.sluice.evidence.source.Source;
import dev.sluice.evidence.source.Sources;
import dev.sluice.flows.template.Arguments;
import dev.sluice.flows.template.Fields;
import dev.sluice.flows.template.Input;
import dev.sluice.flows.template.References;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A model's definition, parsed. Its references all lead to its inputs. */
public record ModelDefinition(
    String name, List<Input> inputs, List<Capture> captures, List<Derived> tables) {
  private static final int MAX_TABLES = 30;

  public record Capture(
      String name,
      String tool,
      ObjectNode arguments,
      @Nullable String field,
      @Nullable Integer maxPages) {
    /** {@code values} gives nothing for an input that is not known yet. */
    public Source source(Scope scope, Function<String, Optional<JsonNode>> values) {
      Caller agent = scope.caller().asAgentIn(scope.workspace().id());
      return Sources.of(
          scope,
          tool,
          new Arguments(scope.tools(), agent, values).fill(tool, arguments),
          field,
          maxPages);
    }
  }

  /** A table that SQL makes of the captures and the tables before it. */
  public record Derived(String name, String sql, List<JsonNode> params) {}

  public static ModelDefinition of(ObjectNode json) {
    Fields fields =
        Fields.of(json, "definition", "name", "description", "inputs", "captures", "tables");
    var _ = fields.text("description");
    if (json.path("captures").size() + json.path("tables").size() > MAX_TABLES) {
      throw SluiceException.tooLarge("A model has at most " + MAX_TABLES + " captures and tables.");
    }
    List<Input> inputs = fields.list("inputs", "Input", "name", ModelDefinition::input);
    List<String> names = inputs.stream().map(Input::name).toList();
    var model =
        new ModelDefinition(
            Names.checked("a model", fields.required("name")),
            inputs,
            fields.list("captures", "Capture", "name", each -> capture(referringTo(names, each))),
            fields.list("tables", "Table", "name", each -> derived(referringTo(names, each))));
    if (model.tables().isEmpty()) {
      throw SluiceException.badParams(
          "A model needs at least one table, as {name, sql} in 'tables'.");
    }
    requireDistinct("inputs", names.stream());
    requireDistinct(
        "captures or tables",
        Stream.concat(model.captures().stream().map(Capture::name), model.tableNames().stream()));
    return model;
  }

  public List<String> tableNames() {
    return tables.stream().map(Derived::name).toList();
  }

  /** What references point into. */
  public ObjectNode values(ObjectNode given) {
    return Json.object().set("inputs", Input.bindAll(inputs, given));
  }

  /** The call of each capture, in order. */
  public List<Source> sources(Scope scope, ObjectNode values) {
    Function<String, Optional<JsonNode>> known =
        pointer -> Optional.of(References.present(pointer, values.at(pointer)));
    return captures.stream()
        .map(
            each -> Fields.within("Capture '" + each.name() + "'", () -> each.source(scope, known)))
        .toList();
  }

  static void requireDistinct(String what, Stream<String> names) {
    var seen = new HashSet<String>();
    for (String name : names.toList()) {
      if (!seen.add(name.toLowerCase(Locale.ROOT))) {
        throw SluiceException.badParams("Two " + what + " are called '" + name + "'.");
      }
    }
  }

  private static Input input(JsonNode json) {
    Input input = Input.of(json);
    if (input.secret()) {
      throw SluiceException.badParams("A model takes no secret input.")
          .hint("Use a secret {{variable}} in the request.");
    }
    return input;
  }

  private static Capture capture(JsonNode json) {
    Fields fields =
        Fields.of(json, "capture", "name", "description", "tool", "arguments", "field", "maxPages");
    return new Capture(
        Sources.table(fields.required("name")),
        fields.required("tool"),
        fields.object("arguments"),
        fields.text("field").orElse(null),
        fields.whole("maxPages", 1, 100_000).orElse(null));
  }

  private static Derived derived(JsonNode json) {
    Fields fields = Fields.of(json, "table", "name", "description", "sql", "params");
    return new Derived(
        Sources.table(fields.required("name")), Query.sqlOf(fields), Query.paramsOf(fields));
  }

  private static JsonNode referringTo(List<String> inputs, JsonNode part) {
    References.refuseMistyped(part);
    for (String pointer : References.in(part).toList()) {
      if (!References.root(pointer).equals("inputs")) {
        throw SluiceException.badParams(
            "The reference " + Names.abbreviate(pointer) + " must start with /inputs.");
      }
      Names.requireAmong(inputs, "input", References.name(pointer));
    }
    return part;
  }
}
