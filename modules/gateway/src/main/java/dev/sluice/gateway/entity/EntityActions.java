package dev.sluice.gateway.entity;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.Json;
import dev.sluice.core.Lazy;
import dev.sluice.core.entity.EntityMethod;
import dev.sluice.core.entity.EntityOperation;
import dev.sluice.core.entity.EntityRequest;
import dev.sluice.core.entity.Exposure;
import dev.sluice.core.entity.Spelling;
import dev.sluice.gateway.Action;
import dev.sluice.gateway.Actions;
import dev.sluice.gateway.Call;
import dev.sluice.gateway.Preview;
import dev.sluice.gateway.Services;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Binds entity requests to the database, the flow or the server that answers them. */
public final class EntityActions {
  private final Actions actions;
  private final Models models;

  public EntityActions(Services services, Actions actions) {
    this.actions = actions;
    models = new Models(actions);
  }

  public Action<?> bind(EntityOperation<?> operation, Call call) {
    return switch (operation) {
      case EntityOperation.Local local -> bind(local, call);
      case EntityOperation.Remote remote -> new RemoteAction(remote, actions.api(), call);
      case EntityOperation.InspectSql inspect ->
          Action.reading(() -> SqlMethodAction.writes(inspect, actions, call));
    };
  }

  /** It holds nothing of its own. */
  public void close() {}

  private Action<ObjectNode> bind(EntityOperation.Local local, Call call) {
    var database = new SqlRunner(actions, local.connection(), call, visibleFields(local));
    Supplier<Model> model =
        () -> database.discreetly(() -> models.of(local.connection(), local.exposure(), call));
    return switch (local.request()) {
      case EntityRequest.Digest _ -> Action.reading(() -> digest(model.get(), local.exposure()));
      case EntityRequest.Query query ->
          Action.reading(() -> new Reads(model.get(), database, call).query(query));
      case EntityRequest.Get get ->
          Action.reading(() -> new Reads(model.get(), database, call).get(get));
      case EntityRequest.Change change -> {
        database.requireWritable();
        yield new ChangeAction(
            change, new Lazy<>(() -> new Writes(model.get(), database).prepare(change)));
      }
      case EntityRequest.CallMethod(String name, List<JsonNode> args) -> {
        EntityMethod method = requireNonNull(local.exposure().methods().get(name));
        var invocation = new Invocation(name, method, method.bind(args));
        yield method.flow() != null
            ? new FlowMethodAction(invocation, actions, call)
            : new SqlMethodAction(invocation, database);
      }
    };
  }

  private static List<String> visibleFields(EntityOperation.Local local) {
    Map<String, List<String>> tables = local.exposure().tables();
    return local.request() instanceof EntityRequest.Change change
            && local.connection().value().hidden().isEmpty()
        ? Spelling.among(tables.keySet(), change.dataclass()).map(tables::get).orElse(List.of())
        : List.of();
  }

  private static ObjectNode digest(Model model, Exposure exposure) {
    ObjectNode digest = Json.object().set("dataclasses", model.digest());
    ArrayNode callable = digest.putArray("callable_actions");
    exposure
        .methods()
        .forEach(
            (name, method) -> {
              if (exposure.allowCall() && model.grants().calls(name)) {
                callable.add(method.describe(name));
              }
            });
    return digest;
  }

  /**
   * A change is checked against the catalog when it is previewed, so nobody confirms one that
   * cannot run.
   */
  private record ChangeAction(EntityRequest.Change change, Lazy<Supplier<ObjectNode>> prepared)
      implements Action<ObjectNode> {
    @Override
    public Classification classify() {
      return Classification.write("it changes one entity");
    }

    @Override
    public Preview preview() {
      var _ = prepared.get();
      return Preview.of(change.describe());
    }

    @Override
    public ObjectNode run() {
      return prepared.get().get();
    }
  }
}
