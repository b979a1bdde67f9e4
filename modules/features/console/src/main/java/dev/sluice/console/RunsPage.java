package dev.sluice.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.text.Escaping;
import dev.sluice.transport.http.Reply;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The runs of flows, and each run's steps. */
final class RunsPage extends Page {
  private record Run(
      String flow,
      Cell status,
      List<Block> facts,
      List<Step> steps,
      List<Block> outcome,
      @Nullable UndoForm undo) {}

  private record Step(String id, String tool, Cell status, String took, List<Block> blocks) {}

  RunsPage() {
    super("runs", "Flow runs");
  }

  static String linkTo(Visit visit, String run) {
    return visit.link("runs/" + Escaping.url(run));
  }

  @Override
  Reply get(Visit visit, List<String> rest) {
    return rest.isEmpty() ? list(visit) : run(visit, rest.getFirst());
  }

  private Reply list(Visit visit) {
    Block runs =
        Block.Table.of(
            visit.call("flow_list_runs", Json.object().put("limit", 100)).path("runs"),
            "No flow has run here yet.",
            run ->
                List.of(
                    Cell.text("Flow", run.path("flow"))
                        .linkedTo(linkTo(visit, run.path("run").asText())),
                    Cell.badge("Status", run.path("status").asText()),
                    Cell.text("Started by", ApprovalsPage.who(run)),
                    Cell.time("Started", run.path("startedAt")),
                    Cell.text("Took", took(run))));
    return visit.page(title(), "The latest runs in this workspace.", List.of(runs));
  }

  private static Reply run(Visit visit, String id) {
    ObjectNode run = visit.call("flow_get_run", Json.object().put("run", id));
    String status = run.path("status").asText();
    Block facts =
        Block.Facts.withoutBlanks(
            Cell.text("Started by", ApprovalsPage.who(run)),
            Cell.code("Through", run.path("caller")),
            Cell.time("Started", run.path("startedAt")),
            Cell.text("Took", took(run)),
            Cell.text("Revision", run.path("revision")),
            Cell.text("Environment", run.path("environment")),
            Cell.code("Waits for", run.path("approval"))
                .linkedTo(ApprovalsPage.linkTo(visit, run.path("approval").asText())));
    return visit.page(
        "Run of " + run.path("flow").asText(),
        "run",
        new Run(
            run.path("flow").asText(),
            Cell.badge("Status", status),
            List.of(facts),
            run.path("steps").valueStream().map(RunsPage::step).toList(),
            JsonBlocks.of(
                run.deepCopy()
                    .retain("inputs", "result", "waiting", "failure")
                    .removeIf(part -> part.isObject() && part.isEmpty())),
            status.equals("running") || run.path("steps").findValue("undo") == null
                ? null
                : UndoForm.ofRun(id)));
  }

  private static Step step(JsonNode step) {
    ObjectNode rest = step.deepCopy();
    return new Step(
        step.path("id").asText(),
        step.path("tool").asText(),
        Cell.badge("Status", step.path("status").asText()),
        took(step),
        JsonBlocks.of(rest.remove(List.of("id", "tool", "status", "ms", "startedAt"))));
  }

  static String took(JsonNode work) {
    long ms = work.path("ms").asLong();
    return !work.has("ms") ? "" : ms < 10_000 ? ms + " ms" : ms / 1000 + " s";
  }
}
