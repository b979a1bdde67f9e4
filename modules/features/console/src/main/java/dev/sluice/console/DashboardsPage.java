package dev.sluice.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Outcome;
import dev.sluice.core.call.Request;
import dev.sluice.core.text.Csv;
import dev.sluice.core.text.Escaping;
import dev.sluice.dashboards.model.DashboardView;
import dev.sluice.transport.http.Reply;
import java.net.URLDecoder;
import java.util.List;
import java.util.function.Function;

/**
 * The dashboards. A dashboard's page holds its filters and empty panels, and its script asks for
 * each panel by itself. The filters are the URL's query.
 */
final class DashboardsPage extends Page {
  private static final int MAX_CSV_ROWS = 100_000;

  private final SlowReplies slow = new SlowReplies();

  private record Listing(List<Entry> dashboards) {}

  private record Entry(String href, String heading, String about, int panels, Cell saved) {}

  private record Grid(DashboardView view, String address, String json) {}

  DashboardsPage() {
    super("dashboards", "Dashboards");
  }

  @Override
  Reply get(Visit visit, List<String> rest) {
    if (rest.isEmpty()) {
      return list(visit);
    }
    ObjectNode arguments =
        Json.object()
            .put("dashboard", URLDecoder.decode(rest.getFirst(), UTF_8))
            .set("filters", visit.query().without("workspace"));
    return switch (rest.size() == 1 ? "" : rest.get(1) + "/" + rest.size()) {
      case "" -> grid(visit, viewOf(visit.attempt(rendering(arguments, List.of()))));
      case "choices/2" ->
          part(visit, rendering(arguments.put("choices", true), List.of()), DashboardView::filters);
      // The whole view, so that the script notices when the dashboard has been changed.
      case "panels/3" -> part(visit, rendering(arguments, List.of(rest.get(2))), view -> view);
      case "csv/4" -> csv(visit, arguments.put("panel", rest.get(2)).put("query", rest.get(3)));
      default -> throw Page.missing();
    };
  }

  private Reply list(Visit visit) {
    List<Entry> entries =
        visit
            .list("dashboard_list", Json.object(), "dashboards")
            .map(
                each ->
                    new Entry(
                        visit.link("dashboards/" + Escaping.url(each.path("name").asText())),
                        each.path("title").asText(each.path("name").asText()),
                        each.path("description").asText(),
                        each.path("panels").asInt(),
                        Cell.time("Saved", each.path("updatedAt"))))
            .toList();
    return visit.page(title(), "dashboards", new Listing(entries));
  }

  private static Reply grid(Visit visit, DashboardView view) {
    return visit.page(
        view.title(),
        "dashboard",
        new Grid(view, visit.link("dashboards/" + Escaping.url(view.name())), Json.write(view)));
  }

  private Reply part(Visit visit, Request request, Function<DashboardView, Object> shown) {
    return slow.answer(
        Json.write(List.of(visit.visitor().formKey(), visit.workspace(), request.arguments())),
        stop -> {
          try {
            return Reply.json(200, shown.apply(viewOf(visit.attempt(request, stop))));
          } catch (SluiceException failure) {
            return Reply.json(Reply.statusOf(failure.code()), failure.toJson());
          }
        });
  }

  private static Reply csv(Visit visit, ObjectNode arguments) {
    ObjectNode rows = visit.call("dashboard_rows", arguments.put("limit", MAX_CSV_ROWS));
    if (rows.path("truncated").asBoolean()) {
      throw SluiceException.tooLarge(
          "This panel has more rows than a download holds. Narrow the filters, or use db_export.");
    }
    var text =
        new StringBuilder(Csv.record(rows.path("columns").findValues("name"))).append("\r\n");
    rows.path("rows").forEach(row -> text.append(Csv.record(row)).append("\r\n"));
    return Reply.text("text/csv; charset=utf-8", text.toString())
        .with(
            "Content-Disposition",
            "attachment; filename=\"" + arguments.path("panel").asText() + ".csv\"");
  }

  private static Request rendering(ObjectNode arguments, List<String> panels) {
    return Request.of("dashboard_render", arguments.set("panels", Json.strings(panels)));
  }

  private static DashboardView viewOf(Outcome outcome) {
    return DashboardView.beside(Visit.succeeded(outcome)).orElseThrow();
  }
}
