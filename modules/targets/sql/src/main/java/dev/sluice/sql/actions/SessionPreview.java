package dev.sluice.sql.actions;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Preview;
import dev.sluice.core.rows.Rows;
import dev.sluice.sql.classify.SqlStatement;
import dev.sluice.sql.diagnosis.Blockers;
import dev.sluice.sql.diagnosis.Diagnostics;
import dev.sluice.sql.model.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;

/** Shows whose sessions a call would cancel or end, and binds its consent to those sessions. */
final class SessionPreview {
  private static final int MAX_SESSIONS = 1000;
  private static final int MAX_SHOWN = 20;

  private final Access access;
  private final ObjectNode shown = Json.object();
  private final ArrayNode bound = Json.array();

  SessionPreview(Access access) {
    this.access = access;
  }

  void add(SqlStatement statement, List<JsonNode> params) {
    access
        .diagnostics()
        .signal(statement)
        .ifPresent(
            signal ->
                ids(signal, params)
                    .ifPresentOrElse(
                        ids -> describe(ids, signal.endsSession()),
                        () ->
                            shown.put(
                                "sessionsUnknown",
                                "Sluice cannot tell which sessions this stops. Name each by its id to see whose it is.")));
  }

  Preview addTo(Preview preview) {
    if (shown.isEmpty()) {
      return preview;
    }
    return new Preview(
        preview.shown().setAll(shown),
        Json.array().add(preview.findings()).add(bound),
        preview.found(),
        preview.whole());
  }

  private Optional<List<Long>> ids(Diagnostics.Signal signal, List<JsonNode> params) {
    if (signal.query() == null) {
      return Optional.empty();
    }
    try {
      Rows rows = access.page(new Sql(signal.query(), params), MAX_SESSIONS);
      return rows.truncated()
          ? Optional.empty()
          : Optional.of(
              rows.rows().stream()
                  .flatMap(row -> signal.columns().stream().map(row::path))
                  .filter(id -> !id.isNull())
                  .map(JsonNode::asLong)
                  .distinct()
                  .sorted()
                  .toList());
    } catch (SluiceException e) {
      if (e.code() != ErrorCode.QUERY_ERROR && e.code() != ErrorCode.POLICY_DENIED) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private void describe(List<Long> ids, boolean endsSession) {
    var found = new HashMap<Long, ObjectNode>();
    access
        .read(session -> Blockers.sessions(session, ids))
        .forEach(each -> found.put(each.path("pid").asLong(), each));
    ArrayNode sessions = shown.withArrayProperty("sessions");
    for (long id : ids) {
      ObjectNode session =
          found.getOrDefault(
              id,
              Json.object()
                  .put("pid", id)
                  .put("state", "no such session, or this login cannot see it"));
      bound
          .addArray()
          .add(id)
          .add(session.get("sessionMark"))
          .add(endsSession ? null : session.get("statementMark"));
      session.remove(List.of("sessionMark", "statementMark", "stop"));
      if (!access.hiding().showsStatements()) {
        session.remove("query");
      }
      if (sessions.size() < MAX_SHOWN) {
        sessions.add(session);
      }
    }
    shown.put("sessionCount", bound.size());
  }
}
