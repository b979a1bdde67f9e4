package dev.sluice.transport.http;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.Labelled;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Caller;
import dev.sluice.core.call.Gateway;
import dev.sluice.core.call.Outcome;
import dev.sluice.core.call.Progress;
import dev.sluice.core.call.Request;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.TargetConnection;
import dev.sluice.core.text.Csv;
import dev.sluice.core.tool.ValueType;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code POST /query}: {@code db_query_readonly} for programs that do not speak MCP. */
record QueryEndpoint(Gateway gateway, boolean enabled) implements Endpoint {
  private static final String TOOL = "db_query_readonly";
  private static final int DEFAULT_ROWS = 1000;
  private static final int MAX_REPLY_BYTES = 1_000_000;

  enum Format implements Labelled {
    ROWS,
    MAPS,
    CSV
  }

  @Override
  public String path() {
    return "/query";
  }

  @Override
  public int maxBodyBytes() {
    return 1 << 20;
  }

  @Override
  public Reply serve(HttpCall httpCall) {
    if (!enabled) {
      throw SluiceException.notFound(
          "/query is switched off. The operator can start the server with --enable-query.");
    }
    Caller caller = httpCall.tokenHolder().caller().asProgram();
    var _ = gateway.tools().get(TOOL, caller);
    ObjectNode given =
        httpCall.header("Content-Type").startsWith("application/sql")
            ? Json.object().put("sql", httpCall.text())
            : httpCall.jsonBody();
    Format format = format(given.remove("format"), httpCall);
    ObjectNode arguments =
        Json.object()
            .put("connection", onlyConnection(caller))
            .put("limit", DEFAULT_ROWS)
            .put("maxBytes", MAX_REPLY_BYTES)
            .setAll(given);
    Outcome outcome =
        gateway.call(
            caller, Request.of(TOOL, arguments).watchedBy(httpCall.cancellation(), Progress.NONE));
    ObjectNode result = outcome.json();
    if (!(outcome instanceof Outcome.Done)) {
      return Reply.json(
          Reply.statusOf(ErrorCode.valueOf(result.at("/error/code").asText())), result);
    }
    List<String> names =
        result.path("columns").valueStream().map(column -> column.path("name").asText()).toList();
    Reply reply =
        switch (format) {
          case ROWS -> Reply.json(200, result);
          case MAPS -> Reply.json(200, result.set("rows", maps(names, result.path("rows"))));
          case CSV ->
              Reply.text(
                  "text/csv; charset=utf-8; header=present",
                  Stream.concat(Stream.of(Json.strings(names)), result.path("rows").valueStream())
                      .map(row -> Csv.record(row) + "\r\n")
                      .collect(joining()));
        };
    reply = reply.with("Sluice-Truncated", result.path("truncated").asText());
    return result.has("nextOffset")
        ? reply.with("Sluice-Next-Offset", result.path("nextOffset").asText())
        : reply;
  }

  private @Nullable String onlyConnection(Caller caller) {
    List<Saved<TargetConnection>> reachable =
        gateway.scope(caller).list(TargetConnection.class).stream()
            .filter(saved -> saved.value().area().equals("db"))
            .toList();
    return reachable.size() == 1 ? reachable.getFirst().name() : null;
  }

  private static Format format(@Nullable JsonNode inBody, HttpCall httpCall) {
    JsonNode named = inBody != null ? inBody : TextNode.valueOf(httpCall.parameter("format"));
    if (named == null) {
      return httpCall.header("Accept").contains("text/csv") ? Format.CSV : Format.ROWS;
    }
    return (Format) new ValueType.Choice(List.of(Format.values())).bind(named, "format");
  }

  private static ArrayNode maps(List<String> names, JsonNode rows) {
    if (Set.copyOf(names).size() < names.size()) {
      throw SluiceException.badParams("Two columns have the same name, so a map would lose one.")
          .hint("Rename one with AS, or use the format rows.");
    }
    return Json.array(
        rows.valueStream().toList(),
        row -> {
          ObjectNode map = Json.object();
          IntStream.range(0, names.size()).forEach(i -> map.set(names.get(i), row.get(i)));
          return map;
        });
  }
}
