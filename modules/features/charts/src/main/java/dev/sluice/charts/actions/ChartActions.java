package dev.sluice.charts.actions;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.charts.model.Canvas;
import dev.sluice.charts.model.Chart;
import dev.sluice.charts.model.ChartOperation;
import dev.sluice.charts.model.Plot;
import dev.sluice.charts.paint.ChartData;
import dev.sluice.charts.paint.Painter;
import dev.sluice.core.Effect;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.Call;
import dev.sluice.core.call.Outcome;
import dev.sluice.core.call.Principals;
import dev.sluice.core.files.StagedFile;
import dev.sluice.core.plan.Operation;
import dev.sluice.core.saved.Saved;
import dev.sluice.evidence.source.OwnedAction;
import dev.sluice.evidence.source.Source;
import dev.sluice.evidence.source.SourceReader;
import dev.sluice.sql.model.DbConnection;
import dev.sluice.sql.model.Lineage;
import dev.sluice.sql.model.SqlOperation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Draws, saves and deletes charts. */
public record ChartActions(Call call) {
  private static final int MAX_CHARTS = 200;

  public static Action<?> bind(Operation<?> operation, Call call) {
    return switch ((ChartOperation) operation) {
      case ChartOperation.Draw draw -> new ChartActions(call).draw(draw);
      case ChartOperation.DeleteChart(var chart) -> new ChartActions(call).delete(chart);
    };
  }

  private Action<ObjectNode> draw(ChartOperation.Draw draw) {
    Optional<Saved<Chart>> previous = call.scope().find(Chart.class, draw.name());
    boolean changes =
        draw.save()
            && (call.caller().isOperator()
                || previous.filter(saved -> saved.value().drawsTheSameAs(draw.chart())).isEmpty());
    List<Chart.Layer> withheld =
        previous
            .filter(saved -> saved.operatorMade() && !call.caller().isOperator())
            .map(saved -> saved.value().layers())
            .orElse(List.of());
    SourceReader own = SourceReader.forCaller(call);
    SourceReader reader = withheld.isEmpty() ? own : own.ofOperatorsText();
    // Drawing is declared a read, which the operator's own redrawing must not exceed.
    boolean onlyReads =
        call.tool().declaration().atMost() == Effect.READ && call.caller().isOperator();
    return new OwnedAction(
        changes && !onlyReads ? previous.flatMap(OwnedAction::ifOperators) : Optional.empty(),
        () -> {
          draw.chart().layers().forEach(layer -> reader.requireRead(query(layer)));
          List<String> sql =
              draw.chart().layers().stream()
                  .filter(layer -> !withheld.contains(layer))
                  .map(layer -> layer.sql().text())
                  .toList();
          return Json.object().put("chart", draw.name()).set("sql", Json.strings(sql));
        },
        () -> paint(draw, previous, changes, reader));
  }

  private ObjectNode paint(
      ChartOperation.Draw draw,
      Optional<Saved<Chart>> previous,
      boolean changes,
      SourceReader reader) {
    if (previous.isEmpty() && call.scope().list(Chart.class).size() >= MAX_CHARTS) {
      throw SluiceException.tooLarge("A workspace has at most " + MAX_CHARTS + " charts.")
          .hint("Use a name again, or free one with chart_delete.");
    }
    var data = new ChartData(call.masker().mask(draw.chart().title()));
    for (Chart.Layer layer : draw.chart().layers()) {
      data.addLayer(
          layer,
          sink -> {
            var _ = reader.read(query(layer), sink);
          });
    }
    Plot plot = data.plot(draw.canvas());
    var painter = new Painter(plot, draw.canvas(), call.home().folder("fonts"));
    byte[] picture = painter.paint(draw.canvas().format());
    if (changes) {
      call.apply(call.scope().put(draw.name(), owned(draw.chart(), previous)));
    }
    Path file = file(draw.name(), draw.canvas().format());
    StagedFile.write(file, picture, "write " + file);
    if (call.caller().isOperator()) {
      call.trace().attach(new Outcome.Image(Plot.MEDIA_TYPE, Json.bytes(plot)));
    } else {
      boolean isPng = draw.canvas().format() == Canvas.Format.PNG;
      call.trace()
          .attach(
              new Outcome.Image("image/png", isPng ? picture : painter.paint(Canvas.Format.PNG)));
    }
    return Json.object()
        .put("name", draw.name())
        .put("path", file.toString())
        .setAll(data.summary());
  }

  private Action<ObjectNode> delete(Saved<Chart> saved) {
    return new OwnedAction(
        OwnedAction.ifOperators(saved),
        () -> Json.object().put("delete", saved.name()),
        () -> {
          call.apply(call.scope().remove(saved));
          try {
            for (Canvas.Format format : Canvas.Format.values()) {
              Files.deleteIfExists(file(saved.name(), format));
            }
          } catch (IOException e) {
            throw SluiceException.io("delete the chart's pictures", e);
          }
          return Json.object().put("deleted", saved.name());
        });
  }

  /** A chart that the operator has ever saved stays the operator's. */
  private Chart owned(Chart chart, Optional<Saved<Chart>> previous) {
    if (!call.caller().isOperator() && previous.filter(Saved::operatorMade).isEmpty()) {
      return new Chart(chart.title(), chart.layers(), call.caller().principal(), null);
    }
    List<Lineage> lineage =
        chart.layers().stream()
            .map(
                layer ->
                    new SqlOperation.FindLineage(
                        call.scope().get(DbConnection.class, layer.connection()),
                        layer.sql().text()))
            .distinct()
            .map(find -> call.nested(find).run())
            .toList();
    return new Chart(chart.title(), chart.layers(), Principals.OPERATOR, lineage);
  }

  private static Source query(Chart.Layer layer) {
    return Source.query(layer.connection(), layer.sql());
  }

  private Path file(String name, Canvas.Format format) {
    return call.home()
        .folder("exports/" + call.workspace().name())
        .resolve(name + "." + format.label());
  }
}
