package dev.sluice.entities.tools;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Effect;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.text.Names;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.Shape;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.core.tool.ValueType;
import dev.sluice.entities.model.EntityMethod;
import dev.sluice.entities.model.Exposure;
import dev.sluice.flows.model.Flow;
import dev.sluice.sql.model.DbConnection;
import dev.sluice.sql.model.SqlOperation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Tool(
    about =
        "Define a method that callers know only by its name and arguments: SQL, a stored procedure, or a flow as it is now. It replaces one of the same name.",
    example =
        "--connection shop --name order_count --sql 'select count(*) as orders from orders where customer_id = ?' --args customer:number --returns object",
    atMost = Effect.WRITE,
    audience = Audience.OPERATOR)
record EntityDefineMethod(
    @Arg(value = "The database connection that it belongs to.", names = DbConnection.class)
        String connection,
    @Arg("Its public name.") String name,
    @Arg("One statement, with a ? for each argument in order.") @Nullable String sql,
    @Arg("In place of sql, a stored procedure that takes the arguments in order.")
        @Nullable String procedure,
    @Arg(
            value =
                "In place of sql, a flow. The arguments are its inputs, by name, and its result is returned.",
            names = Flow.class)
        @Nullable String flow,
    @Arg(
            value =
                "Each as name:type, with ? after an optional one, or as {name, type, required, purpose}. Types: text, number, boolean, object, collection.",
            commaSeparated = true)
        @Nullable List<JsonNode> args,
    @Arg("object for the first row, which is the default, or collection for all.")
        EntityMethod.@Nullable Returns returns,
    @Arg("What it is for, as callers will read it.") @Nullable String purpose)
    implements ToolInput {

  record Declared(
      @Arg("Its name.") String name,
      @Arg("Its type.") EntityMethod.ArgumentType type,
      @Arg("True unless given.") @Nullable Boolean required,
      @Arg("What it is for.") @Nullable String purpose) {}

  @Override
  public Plan plan(Scope scope) {
    if (Stream.of(sql, procedure, flow).filter(Objects::nonNull).count() != 1) {
      throw SluiceException.badParams("Give one of 'sql', 'procedure' and 'flow'.");
    }
    Saved<DbConnection> target = scope.get(DbConnection.class, connection);
    List<EntityMethod.Parameter> parameters =
        requireNonNullElse(args, List.<JsonNode>of()).stream()
            .map(EntityDefineMethod::parameter)
            .toList();
    if (parameters.stream().map(EntityMethod.Parameter::name).distinct().count()
        < parameters.size()) {
      throw SluiceException.badParams("Two arguments have the same name.");
    }
    EntityMethod.Returns shape = requireNonNullElse(returns, EntityMethod.Returns.OBJECT);
    if (flow != null) {
      return save(
          scope,
          target,
          new EntityMethod(
              parameters,
              shape,
              purpose,
              null,
              true,
              pin(scope.get(Flow.class, flow), parameters, scope)));
    }
    String statement =
        sql != null
            ? sql
            : "call "
                + procedure
                + "("
                + String.join(", ", Collections.nCopies(parameters.size(), "?"))
                + ")";
    return Plan.prepare(
        new SqlOperation.InspectMethod(target, statement, parameters.size()),
        writes ->
            save(
                scope,
                target,
                new EntityMethod(parameters, shape, purpose, statement, writes, null)));
  }

  private static EntityMethod.PinnedFlow pin(
      Saved<Flow> flow, List<EntityMethod.Parameter> parameters, Scope scope) {
    var inputs = new ArrayList<String>();
    for (JsonNode input : flow.value().definition().path("inputs")) {
      String name = input.path("name").asText();
      inputs.add(name);
      if (input.path("secret").asBoolean()) {
        throw SluiceException.badParams(
            "The input '" + name + "' is a secret, and a method's arguments are logged.");
      }
      if (!input.has("default")
          && input.path("required").asBoolean(true)
          && parameters.stream()
              .noneMatch(parameter -> parameter.required() && parameter.name().equals(name))) {
        throw SluiceException.badParams(
            "The flow needs the input '" + name + "', so 'args' must have it.");
      }
    }
    for (EntityMethod.Parameter parameter : parameters) {
      Names.requireAmong(inputs, "input", parameter.name());
    }
    return EntityMethod.PinnedFlow.of(flow, scope);
  }

  private Plan save(Scope scope, Saved<DbConnection> target, EntityMethod method) {
    Exposure exposure =
        Exposure.of(target, scope).withMethod(Names.checked("a method", name), method);
    return Plan.change(
        method.describe(name).put("writes", method.writes()).put("allowCall", exposure.allowCall()),
        scope.put(connection, exposure));
  }

  private static EntityMethod.Parameter parameter(JsonNode given) {
    JsonNode fields = given;
    if (given.isTextual()) {
      String[] parts = given.textValue().split(":", 2);
      String type = parts.length == 2 ? parts[1].strip() : "text";
      fields =
          Json.object()
              .put("name", parts[0].strip())
              .put("type", type.replaceFirst("\\?$", ""))
              .put("required", !type.endsWith("?"));
    }
    var declared =
        (Declared) new ValueType.Nested(new Shape<>(Declared.class)).bind(fields, "args");
    return new EntityMethod.Parameter(
        Names.checked("an argument", declared.name()),
        declared.type(),
        requireNonNullElse(declared.required(), true),
        declared.purpose());
  }
}
