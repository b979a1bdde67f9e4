package dev.sluice.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.people.TeamRole;
import dev.sluice.transport.http.Reply;
import java.util.List;

/** Who has which role in a workspace, for its admins. */
final class PeoplePage extends Page {
  private record Grants(List<Grant> grants) {}

  private record Grant(String who, String role, String grantedBy, Cell grantedAt) {
    static Grant of(JsonNode grant) {
      return new Grant(
          grant.path("who").asText(),
          grant.path("role").asText(),
          grant.path("grantedBy").asText(),
          Cell.time("Since", grant.path("grantedAt")));
    }
  }

  PeoplePage() {
    super("people", "People");
  }

  @Override
  TeamRole offeredTo() {
    return TeamRole.ADMIN;
  }

  @Override
  Reply get(Visit visit, List<String> rest) {
    JsonNode people = visit.call("person_list", Json.object()).path("people");
    return visit.page(title(), "people", new Grants(people.valueStream().map(Grant::of).toList()));
  }

  @Override
  Reply post(Visit visit, List<String> rest) {
    ObjectNode result =
        switch (String.join("/", rest)) {
          case "grant" -> visit.call("person_grant", visit.values("who", "role"));
          case "revoke" -> visit.call("person_revoke", visit.values("who"));
          default -> throw Page.missing();
        };
    return result.has("hint")
        ? visit.page("Revoked", result.path("hint").asText(), List.of())
        : Reply.redirect(visit.link(path()));
  }
}
