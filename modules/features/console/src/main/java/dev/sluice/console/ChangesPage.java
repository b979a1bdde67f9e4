package dev.sluice.console;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.call.ApproverView;
import dev.sluice.core.call.Outcome;
import dev.sluice.core.call.Request;
import dev.sluice.transport.http.Reply;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What has been changed, and the way to undo it: a preview first, and then the call. */
final class ChangesPage extends Page {
  private record Changes(String since, String person, List<Change> changes, boolean truncated) {}

  private record Change(EventView event, Cell status, @Nullable UndoForm undo) {}

  private record Previewed(
      Cell effect,
      String why,
      boolean needsApproval,
      List<Block> blocks,
      @Nullable UndoForm undo) {}

  ChangesPage() {
    super("changes", "Changes");
  }

  @Override
  Reply get(Visit visit, List<String> rest) {
    String since = requireNonNullElse(visit.value("since"), "7d");
    ObjectNode listed = visit.call("change_list", visit.values("person").put("since", since));
    List<Change> changes =
        listed.path("changes").valueStream().map(change -> change(visit, change)).toList();
    return visit.page(
        title(),
        "changes",
        new Changes(
            since,
            requireNonNullElse(visit.value("person"), ""),
            changes,
            listed.path("truncated").asBoolean()));
  }

  private static Change change(Visit visit, JsonNode change) {
    String status = change.path("status").asText();
    return new Change(
        EventView.of(visit, change),
        Cell.badge("Status", status),
        status.equals("undoable")
            ? UndoForm.ofChange(change.path("undoTool").asText(), change.path("undo").asText())
            : null);
  }

  @Override
  Reply post(Visit visit, List<String> rest) {
    String tool = requireNonNullElse(visit.value("tool"), "");
    if (!rest.equals(List.of("undo")) || !tool.endsWith("_undo")) {
      throw Page.missing();
    }
    Request undo = Request.of(tool, visit.values("undo", "run"));
    String confirmation = visit.value("confirmation");
    if (confirmation == null) {
      return preview(visit, undo);
    }
    Outcome outcome = visit.attempt(undo.confirmedBy(confirmation));
    return switch (outcome) {
      case Outcome.NeedsApproval _ ->
          Reply.redirect(ApprovalsPage.linkTo(visit, outcome.json().path("approval").asText()));
      // The data has changed since the preview, so the person must see a new one.
      case Outcome.NeedsConfirmation _ -> preview(visit, undo);
      default ->
          visit.page(
              "Undone",
              "The undo has run. This is its result.",
              JsonBlocks.of(Visit.succeeded(outcome).json()));
    };
  }

  private static Reply preview(Visit visit, Request undo) {
    Outcome.Done previewed = visit.call(undo.asPreview());
    ObjectNode json = previewed.json();
    String decision = json.path("operatorDecision").asText(json.path("decision").asText());
    boolean needsApproval = decision.equals("approve");
    ApproverView view = previewed.approverView();
    ObjectNode shown = view != null ? view.preview() : json.withObjectProperty("preview");
    var form =
        new UndoForm(
            needsApproval ? "Ask for approval" : "Undo now",
            undo.tool(),
            undo.arguments().path("undo").asText(),
            undo.arguments().path("run").asText(),
            json.path("confirmation_text").asText());
    return visit.page(
        "Undo a change",
        "undo",
        new Previewed(
            Cell.badge("Effect", json.path("effect").asText()),
            json.path("reason").asText(),
            needsApproval,
            JsonBlocks.of(shown.without(List.of("workspace", "effect"))),
            decision.equals("deny") ? null : form));
  }
}
