package dev.sluice.dashboards.actions;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.Binder;
import dev.sluice.core.area.Call;
import dev.sluice.core.plan.Operation;
import dev.sluice.core.saved.Saved;
import dev.sluice.dashboards.definition.DashboardDefinition;
import dev.sluice.dashboards.definition.ModelDefinition;
import dev.sluice.dashboards.model.Dashboard;
import dev.sluice.dashboards.model.DashboardOperation;
import dev.sluice.dashboards.model.Model;
import dev.sluice.evidence.source.DraftTables;
import dev.sluice.flows.template.DefinitionText;
import dev.sluice.flows.template.Fields;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Binds the operations of models and dashboards, and holds what their viewers share. */
public final class DashboardActions implements Binder {
  private static final int MAX_SHARED_PANELS = 500;
  private static final int MAX_SHARED_MODELS = 16;

  private final SharedResults<Shown> panels = new SharedResults<>(MAX_SHARED_PANELS, _ -> {});
  private final SharedResults<DraftTables> models =
      new SharedResults<>(MAX_SHARED_MODELS, DraftTables::close);

  @Override
  public Action<?> bind(Operation<?> operation, Call call) {
    return switch ((DashboardOperation) operation) {
      case DashboardOperation.SaveModel(var given, var revision) ->
          saveModel(call, DefinitionText.read(given, "model"), revision);
      case DashboardOperation.RunModel(var model, var inputs) -> new RunAction(call, model, inputs);
      case DashboardOperation.SaveDashboard(var given, var revision) ->
          saveDashboard(call, DefinitionText.read(given, "dashboard"), revision);
      case DashboardOperation.Delete(var item) -> new Definitions(call).delete(item);
      case DashboardOperation.Render render ->
          Action.reading(
              () ->
                  new Rendering(viewer(call, render.dashboard(), render.filters(), render.fresh()))
                      .render(render));
      case DashboardOperation.ReadRows read ->
          Action.reading(
              () ->
                  new PanelReader(viewer(call, read.dashboard(), read.filters(), false))
                      .rows(read)
                      .toJson()
                      .without("nextOffset"));
    };
  }

  @Override
  public void close() {
    models.close();
  }

  private static Action<ObjectNode> saveModel(Call call, ObjectNode json, @Nullable Long revision) {
    var model = ModelDefinition.of(json);
    for (ModelDefinition.Capture capture : model.captures()) {
      Fields.check(
          "Capture '" + capture.name() + "'",
          () -> capture.source(call.scope(), _ -> Optional.empty()));
    }
    ObjectNode tables = Json.object().set("tables", Json.strings(model.tableNames()));
    return new Definitions(call)
        .save(Model.class, model.name(), json, revision, Model::new, () -> tables);
  }

  private Action<ObjectNode> saveDashboard(Call call, ObjectNode json, @Nullable Long revision) {
    var dashboard = DashboardDefinition.of(json);
    Supplier<ObjectNode> check =
        () ->
            new Rendering(Viewer.of(call, dashboard, Json.object(), true, panels, models)).check();
    return new Definitions(call)
        .save(Dashboard.class, dashboard.name(), json, revision, Dashboard::new, check);
  }

  private Viewer viewer(Call call, Saved<Dashboard> saved, ObjectNode filters, boolean fresh) {
    return Viewer.of(
        call, DashboardDefinition.of(saved.value().definition()), filters, fresh, panels, models);
  }
}
