package dev.sluice.console;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.call.Consent;
import dev.sluice.core.call.Outcome;
import dev.sluice.core.call.Request;
import dev.sluice.core.saved.Workspace;
import dev.sluice.core.text.Escaping;
import dev.sluice.transport.http.Reply;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The queue of requests for approval, each request's page, and the answers to them. */
final class ApprovalsPage extends Page {
  private static final int ANSWERED_SHOWN = 20;

  private record Queue(List<Item> waiting, List<Block> answered) {}

  private record Item(
      String href,
      String person,
      String caller,
      String tool,
      String target,
      String workspace,
      Cell environment,
      String statement,
      String reason,
      String approvals,
      Cell asked) {}

  ApprovalsPage() {
    super("approvals", "Approvals");
  }

  @Override
  Reply get(Visit visit, List<String> rest) {
    return switch (rest.size()) {
      case 0 -> queue(visit);
      case 1 -> request(visit, rest.getFirst());
      default -> throw Page.missing();
    };
  }

  @Override
  Reply post(Visit visit, List<String> rest) {
    if (rest.size() != 2) {
      throw Page.missing();
    }
    String id = rest.getFirst();
    ObjectNode named = Json.object().put("approval", id);
    String fingerprint = requireNonNullElse(visit.value("fingerprint"), "");
    Request answer =
        switch (rest.getLast()) {
          case "approve" ->
              Request.of("approval_approve", named)
                  .with(new Consent.ApprovingInBrowser(id, fingerprint));
          case "deny" -> Request.of("approval_deny", named.setAll(visit.values("reason")));
          default -> throw Page.missing();
        };
    var _ = visit.call(answer);
    return Reply.redirect(linkTo(visit, id));
  }

  static String linkTo(Visit visit, String approval) {
    return visit.link("approvals/" + Escaping.url(approval));
  }

  private Reply queue(Visit visit) {
    List<Item> waiting =
        visit
            .list("approval_list", Json.object(), "approvals")
            .map(request -> item(visit, request))
            .toList();
    List<JsonNode> answered =
        visit
            .list("approval_list", Json.object().put("answered", true), "approvals")
            .sorted(
                comparing((JsonNode request) -> Instant.parse(request.path("requestedAt").asText()))
                    .reversed())
            .limit(ANSWERED_SHOWN)
            .toList();
    Block table =
        Block.Table.of(
            Json.array().addAll(answered),
            "No request has been answered in the last day.",
            request -> cells(visit, request));
    return visit.pageOfAllWorkspaces(
        waiting.isEmpty() ? title() : "(" + waiting.size() + ") " + title(),
        "queue",
        new Queue(waiting, List.of(table)));
  }

  private static List<Cell> cells(Visit visit, JsonNode request) {
    String on = request.has("target") ? " on " + request.path("target").asText() : "";
    return List.of(
        Cell.text("Call", request.path("tool").asText() + on)
            .linkedTo(linkTo(visit, request.path("approval").asText())),
        Cell.text("Workspace", request.path("workspace")),
        environment(visit, request),
        Cell.text("Asked by", who(request)),
        Cell.badge("Status", request.path("status").asText()),
        Cell.text("Decided by", request.path("decidedBy")),
        Cell.time("Asked", request.path("requestedAt")));
  }

  private static Item item(Visit visit, JsonNode request) {
    return new Item(
        linkTo(visit, request.path("approval").asText()),
        who(request),
        request.path("caller").asText(),
        request.path("tool").asText(),
        request.path("target").asText(),
        request.path("workspace").asText(),
        environment(visit, request),
        request.path("statement").asText(),
        request.path("callerReason").asText(),
        RequestView.approvalsSoFar(request),
        Cell.time("Asked", request.path("requestedAt")));
  }

  private static Cell environment(Visit visit, JsonNode request) {
    Optional<Workspace> workspace = visit.visitor().workspace(request.path("workspace").asText());
    return Cell.badge("Type", workspace.map(found -> found.environmentType().label()).orElse(""));
  }

  /** A record from release 0.1.0 names only its caller. */
  static String who(JsonNode record) {
    return record.path("person").asText(record.path("caller").asText());
  }

  private Reply request(Visit visit, String id) {
    Outcome.Done request =
        visit.call(Request.of("approval_get", Json.object().put("approval", id)));
    visit.enter(request.json().path("workspace").asText());
    return visit.page(
        "Request " + request.json().path("approval").asText(),
        "request",
        RequestView.of(visit, request));
  }
}
