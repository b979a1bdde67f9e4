package dev.sluice.dashboards.actions;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.charts.paint.Cells;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.Lazy;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Call;
import dev.sluice.core.call.Caller;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.call.Outcome;
import dev.sluice.core.files.StagedFile;
import dev.sluice.dashboards.definition.DashboardDefinition;
import dev.sluice.dashboards.definition.Filter;
import dev.sluice.dashboards.definition.Panel;
import dev.sluice.dashboards.definition.Query;
import dev.sluice.dashboards.model.Content;
import dev.sluice.dashboards.model.Dashboard;
import dev.sluice.dashboards.model.DashboardOperation;
import dev.sluice.dashboards.model.DashboardView;
import dev.sluice.dashboards.model.Model;
import dev.sluice.dashboards.paint.DashboardPicture;
import dev.sluice.flows.template.Fields;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a dashboard's panels side by side, so that one that fails or hangs holds up no other. */
final class Rendering {
  private static final Duration PANEL_TIME = Duration.ofSeconds(30);

  /**
   * A source may be down just when its dashboard is wanted, which is no fault of the definition.
   */
  private static final Set<ErrorCode> PASSING =
      Set.of(ErrorCode.CONNECTION_FAILED, ErrorCode.TIMEOUT, ErrorCode.RATE_LIMITED);

  private final Viewer viewer;
  private final Call call;
  private final DashboardDefinition dashboard;

  /** The readings by the id of their panel, and by the name of their filter. */
  private record Readings(
      Map<String, Reading<Shown>> panels, Map<String, Reading<Shown>> choices) {}

  Rendering(Viewer viewer) {
    this.viewer = viewer;
    call = viewer.call();
    dashboard = viewer.dashboard();
  }

  ObjectNode render(DashboardOperation.Render wanted) {
    List<Panel> panels =
        wanted.panels() == null
            ? dashboard.panels()
            : wanted.panels().stream().distinct().map(dashboard::panel).toList();
    Readings readings = read(panels, wanted.choices());
    var view =
        new DashboardView(
            wanted.dashboard().name(),
            masked(dashboard.title()),
            masked(dashboard.description()),
            dashboard.filters().stream()
                .map(filter -> view(filter, readings.choices().get(filter.name())))
                .toList(),
            dashboard.panels().stream()
                .map(panel -> view(panel, readings.panels().get(panel.id())))
                .toList());
    ObjectNode result = Json.object().put("name", view.name()).put("title", view.title());
    view.filters().forEach(filter -> describe(filter, result, wanted.choices()));
    result.set(
        "panels",
        Json.array(
            panels, panel -> describe(panel, requireNonNull(readings.panels().get(panel.id())))));
    Dashboard.linkTo(call.scope(), view.name()).ifPresent(link -> result.put("link", link));
    boolean drawsItself =
        call.caller().isOperator() || call.caller().role() == Caller.Role.IN_BROWSER;
    Lazy<byte[]> picture =
        new Lazy<>(() -> new DashboardPicture(view, call.home().folder("fonts")).png());
    call.trace()
        .attach(
            drawsItself
                ? new Outcome.Image(DashboardView.MEDIA_TYPE, Json.bytes(view))
                : new Outcome.Image("image/png", picture.get()));
    return wanted.saveImage()
        ? result.put("path", export(view.name(), picture.get()).toString())
        : result;
  }

  /** Runs every query, and throws unless they all work or have a source that is down. */
  ObjectNode check() {
    for (var model : dashboard.inputs().properties()) {
      Fields.check("The inputs", () -> call.scope().get(Model.class, model.getKey()));
    }
    Readings readings = read(dashboard.panels(), true);
    var failures = new LinkedHashMap<String, SluiceException>();
    readings
        .choices()
        .forEach((name, reading) -> failures.put("Filter '" + name + "'", reading.failure()));
    readings
        .panels()
        .forEach((id, reading) -> failures.put("Panel '" + id + "'", reading.failure()));
    failures.values().removeIf(Objects::isNull);
    List<String> all =
        failures.entrySet().stream()
            .map(each -> each.getKey() + ": " + each.getValue().getMessage())
            .toList();
    failures.forEach(
        (place, failure) -> {
          if (!PASSING.contains(failure.code())) {
            throw Fields.placed(place, failure).detail("faults", all.size() > 1 ? all : null);
          }
        });
    ObjectNode result = Json.object().put("panels", dashboard.panels().size());
    Dashboard.linkTo(call.scope(), dashboard.name())
        .ifPresentOrElse(
            link -> result.put("link", link),
            () -> result.put("hint", "People open it under Dashboards in 'sluice console'."));
    return all.isEmpty() ? result : result.set("unchecked", Json.strings(all));
  }

  private Readings read(List<Panel> panels, boolean withChoices) {
    Duration limit = call.atMostUntilTimeout(PANEL_TIME);
    var late = new SluiceException(ErrorCode.TIMEOUT, "Its source gave no answer in time.");
    var stop = new Cancellation();
    var reader = new PanelReader(viewer.stoppedBy(stop));
    var ofPanels = new LinkedHashMap<String, CompletableFuture<Reading<Shown>>>();
    var ofFilters = new LinkedHashMap<String, CompletableFuture<Reading<Shown>>>();
    try (var _ = call.cancellation().onCancel(stop::cancel)) {
      panels.forEach(panel -> ofPanels.put(panel.id(), start(() -> reader.read(panel))));
      for (Filter filter : dashboard.filters()) {
        Query query = filter.query();
        if (withChoices && query != null) {
          ofFilters.put(filter.name(), start(() -> reader.choices(query)));
        }
      }
      CompletableFuture.allOf(
              Stream.concat(ofPanels.values().stream(), ofFilters.values().stream())
                  .toArray(CompletableFuture<?>[]::new))
          .completeOnTimeout(null, limit.toMillis(), TimeUnit.MILLISECONDS)
          .join();
      // A limit that this caller chose must not be shared with others as the source's failure.
      boolean usualLimit = limit.equals(PANEL_TIME);
      stop.cancel(usualLimit ? late : new SluiceException(ErrorCode.CANCELLED, late.getMessage()));
      var readings = new Readings(joined(ofPanels, late), joined(ofFilters, late));
      call.cancellation().check();
      return readings;
    }
  }

  private CompletableFuture<Reading<Shown>> start(Supplier<Reading<Shown>> read) {
    return CompletableFuture.supplyAsync(
        () -> Reading.attempt(call.clock(), read),
        Thread.ofPlatform().daemon().name("sluice-panel")::start);
  }

  private static Map<String, Reading<Shown>> joined(
      Map<String, CompletableFuture<Reading<Shown>>> started, SluiceException late) {
    var readings = new LinkedHashMap<String, Reading<Shown>>();
    started.forEach(
        (name, future) -> {
          Reading<Shown> reading = future.join();
          boolean stopped =
              reading.failure() != null && reading.failure().code() == ErrorCode.CANCELLED;
          readings.put(name, stopped ? new Reading<>(null, late, reading.time()) : reading);
        });
    return readings;
  }

  private DashboardView.FilterView view(Filter filter, @Nullable Reading<Shown> reading) {
    List<String> choices =
        reading != null
                && reading.value() != null
                && reading.value().content() instanceof Content.Table table
            ? table.rows().stream()
                .map(row -> row.get(0))
                .filter(value -> !value.isNull())
                .map(Cells::label)
                .distinct()
                .toList()
            : filter.choices().stream().map(this::masked).toList();
    return new DashboardView.FilterView(
        filter.name(),
        masked(filter.label()),
        filter.type().label(),
        masked(filter.typed(viewer.typed().path(filter.name()))),
        choices,
        errorOf(reading));
  }

  private DashboardView.PanelView view(Panel panel, @Nullable Reading<Shown> reading) {
    Shown shown = reading == null ? null : reading.value();
    return new DashboardView.PanelView(
        panel.id(),
        masked(panel.title()),
        panel.type().label(),
        panel.width(),
        shown == null ? 0 : panel.queries(call.scope()).size(),
        panel.refresh().toMillis(),
        panel.click(),
        reading == null ? 0 : ageMs(reading),
        shown == null ? null : shown.content(),
        errorOf(reading));
  }

  private static void describe(
      DashboardView.FilterView filter, ObjectNode result, boolean withChoices) {
    result.withObjectProperty("filters").put(filter.name(), filter.value());
    if (withChoices && filter.type().equals(Filter.Type.CHOICE.label())) {
      result
          .withObjectProperty("choices")
          .set(
              filter.name(),
              filter.error() == null
                  ? Json.strings(filter.choices())
                  : Json.object().put("error", filter.error()));
    }
  }

  private ObjectNode describe(Panel panel, Reading<Shown> reading) {
    ObjectNode described =
        Json.object()
            .put("id", panel.id())
            .put("title", panel.title())
            .put("type", panel.type().label())
            .put("ageSeconds", ageMs(reading) / 1000);
    return described.setAll(
        (reading.failure() != null ? reading.failure().toJson() : reading.orThrow().summary())
            .deepCopy());
  }

  private long ageMs(Reading<?> reading) {
    return Math.max(0, Duration.between(reading.time(), call.clock().instant()).toMillis());
  }

  private @Nullable String errorOf(@Nullable Reading<?> reading) {
    return reading == null || reading.failure() == null
        ? null
        : masked(reading.failure().getMessage());
  }

  /** The view travels beside the result, where the gateway does not mask it. */
  private String masked(String text) {
    return call.masker().mask(text);
  }

  private Path export(String name, byte[] picture) {
    Path file =
        call.home()
            .folder("exports/" + call.workspace().name() + "/dashboards")
            .resolve(name + ".png");
    StagedFile.write(file, picture, "write " + file);
    return file;
  }
}
