package dev.sluice.entities.actions;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.Effect;
import dev.sluice.core.Json;
import dev.sluice.core.Lazy;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.Binder;
import dev.sluice.core.area.Call;
import dev.sluice.core.area.Preview;
import dev.sluice.core.plan.Operation;
import dev.sluice.entities.model.EntityMethod;
import dev.sluice.entities.model.EntityOperation;
import dev.sluice.entities.model.EntityRequest;
import dev.sluice.entities.model.Exposure;
import dev.sluice.entities.model.NameMatcher;
import dev.sluice.sql.model.SqlOperation;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Binds entity requests to the database, the flow or the server that answers them. */
public final class EntityActions implements Binder {
  private final EntityModelCache models = new EntityModelCache();

  @Override
  public Action<?> bind(Operation<?> given, Call call) {
    var operation = (EntityOperation<?>) given;
    return switch (operation) {
      case EntityOperation.Local local -> local(local, call);
      case EntityOperation.Remote remote -> new RemoteAction(remote, call);
    };
  }

  private Action<ObjectNode> local(EntityOperation.Local local, Call call) {
    var database = new SqlRunner(local.connection(), call, visibleFields(local));
    Supplier<EntityModel> model =
        () -> database.redactingErrors(() -> models.of(local.connection(), local.exposure(), call));
    return switch (local.request()) {
      case EntityRequest.Digest _ -> Action.reading(() -> digest(model.get(), local.exposure()));
      case EntityRequest.Query query ->
          Action.reading(() -> new EntityReader(model.get(), database, call).query(query));
      case EntityRequest.Get get ->
          Action.reading(() -> new EntityReader(model.get(), database, call).get(get));
      case EntityRequest.Change change -> {
        database.requireWritable();
        yield change(
            change,
            database,
            new Lazy<>(() -> new EntityWriter(model.get(), database).prepare(change)));
      }
      case EntityRequest.CallMethod(String name, List<JsonNode> args) -> {
        EntityMethod method = requireNonNull(local.exposure().methods().get(name));
        var methodCall = new MethodCall(name, method, method.bind(args));
        yield method.flow() != null
            ? new FlowMethodAction(methodCall, call)
            : new SqlMethodAction(methodCall, database);
      }
    };
  }

  private static List<String> visibleFields(EntityOperation.Local local) {
    Map<String, List<String>> tables = local.exposure().tables();
    return local.request() instanceof EntityRequest.Change change
            && local.connection().value().hidden().isEmpty()
        ? NameMatcher.find(tables.keySet(), change.dataclass()).map(tables::get).orElse(List.of())
        : List.of();
  }

  private static ObjectNode digest(EntityModel model, Exposure exposure) {
    ObjectNode digest = Json.object().set("dataclasses", model.digest());
    ArrayNode callable = digest.putArray("callable_actions");
    for (var method : exposure.methods().entrySet()) {
      if (exposure.allowCall() && model.grants().calls(method.getKey())) {
        callable.add(method.getValue().describe(method.getKey()));
      }
    }
    return digest;
  }

  /**
   * A change is checked against the catalog when it is previewed, so nobody confirms one that
   * cannot run.
   */
  private static Action<ObjectNode> change(
      EntityRequest.Change change, SqlRunner database, Lazy<EntityWriter.Prepared> prepared) {
    return Action.of(
        Classification.write("it changes one entity"),
        () -> preview(change, database.redactingErrors(prepared.get().write()::preview)),
        () -> {
          SqlOperation.Executed executed = database.redactingErrors(prepared.get().write()::run);
          ObjectNode result = prepared.get().result().apply(executed);
          return executed.undo() == null ? result : result.put("undo", executed.undo());
        });
  }

  private static Preview preview(EntityRequest.Change change, Preview found) {

    List<String> reach = List.of("changes", "triggers", "unforeseen", "undoable", "noUndo");
    // The tables that it cascades to may not be exposed, so only the approver sees them.
    return new Preview(
        change.describe(),
        found.findings(),
        found.found().effect() == Effect.RISKY
            ? Classification.risky(
                "it changes many other rows too, or some that cannot be put back")
            : Classification.READ,
        () -> change.describe().setAll(found.shown().deepCopy().retain(reach)));
  }
}
