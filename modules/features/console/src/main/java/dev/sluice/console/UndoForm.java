package dev.sluice.console;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Json;
import org.jspecify.annotations.Nullable;

/**
 * A button that leads to an undo.
 *
 * @param undo the id of one change's undo, or empty
 * @param run the flow run whose changes are all to be undone, or empty
 * @param confirmation the text of the preview that the person has seen, or empty to show one first
 */
record UndoForm(String label, String tool, String undo, String run, String confirmation) {
  /** For the result of a call of {@code tool}, if that can be undone. */
  static @Nullable UndoForm toUndo(Visit visit, String tool, JsonNode result) {
    String own = tool.replaceFirst("_.*", "_undo");
    // An area with no undo of its own, such as entities, changes a database.
    return result.path("undo").isTextual()
        ? ofChange(visit.hasTool(own) ? own : "db_undo", result.get("undo").asText())
        : null;
  }

  static UndoForm ofChange(String undoTool, String undo) {
    return new UndoForm("Undo…", undoTool, undo, "", "");
  }

  static UndoForm ofRun(String run) {
    return new UndoForm("Undo this run's changes…", "change_undo", "", run, "");
  }

  /** An undo that the visitor asked for here runs only when they repeat it, once it is approved. */
  static @Nullable UndoForm toRepeat(Visit visit, JsonNode request) {
    if (!request.path("caller").asText().equals("console")
        || !request.path("person").asText().equals(visit.visitor().name())) {
      return null;
    }
    String tool = request.path("tool").asText();
    return visit
        .list("activity_list", Json.object().put("tool", tool), "events")
        .filter(event -> event.path("approval").equals(request.path("approval")))
        .findFirst()
        .map(
            event ->
                new UndoForm(
                    "Run it now",
                    tool,
                    event.at("/arguments/undo").asText(),
                    event.at("/arguments/run").asText(),
                    request.path("fingerprint").asText()))
        .orElse(null);
  }
}
