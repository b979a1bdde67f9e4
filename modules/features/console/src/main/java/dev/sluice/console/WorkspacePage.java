package dev.sluice.console;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.people.ApprovalRules;
import dev.sluice.transport.http.Reply;
import java.util.List;
import java.util.Set;

/** A workspace's policy and connections, to read. The operator changes them in the shell. */
final class WorkspacePage extends Page {
  WorkspacePage() {
    super("workspace", "Workspace");
  }

  @Override
  Reply get(Visit visit, List<String> rest) {
    ObjectNode workspace = visit.call("workspace_current", Json.object());
    int approvers = workspace.path("approvers").asInt(ApprovalRules.DEFAULT.approvers());
    String own = workspace.path("selfApproval").asBoolean() ? "allowed" : "not allowed on a server";
    Block policy =
        new Block.Facts(
            List.of(
                Cell.badge("Type", workspace.path("environmentType").asText()),
                Cell.code("Policy", workspace.path("effectivePolicy")),
                Cell.text("Agents may run", workspace.path("allows")),
                Cell.text("Approvers needed", String.valueOf(approvers)),
                Cell.text("Approving your own request", own)));
    Block connections =
        Block.Table.of(
            workspace.path("connections"),
            "This workspace has no connection yet.",
            connection -> cells(visit, connection));
    return visit.page(
        visit.workspace().name(),
        "The operator changes these settings in the shell.",
        List.of(
            new Block.Group("Policy", List.of(policy)),
            new Block.Group("Connections", List.of(connections))));
  }

  private static List<Cell> cells(Visit visit, JsonNode connection) {
    JsonNode name = connection.path("name");
    String details =
        connection
            .propertyStream()
            .filter(field -> !Set.of("name", "area").contains(field.getKey()))
            .map(field -> field.getKey() + ": " + Cell.data("", field.getValue()).text())
            .collect(joining("\n"));
    return List.of(
        Cell.text("Name", name).linkedTo(visit.link("activity", Json.object().set("target", name))),
        Cell.text("Kind", connection.path("area")),
        Cell.text("Details", details).styled("mono"));
  }
}
