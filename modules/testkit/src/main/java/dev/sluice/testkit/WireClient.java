package dev.sluice.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;

/** A client of {@code sluice serve} that bears one token. */
public record WireClient(HttpClient http, URI server, String token) {
  public WireClient(URI server, String token) {
    this(HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build(), server, token);
  }

  public record Answer(int status, HttpHeaders headers, String text) {
    public JsonNode json() {
      return Json.parse(text, "The reply " + text);
    }

    /** The status, and the error's code if there is one: {@code 403 CAP_DENIED}. */
    public String verdict() {
      return (status + " " + json().at("/error/code").asText()).strip();
    }

    /** The JSON-RPC response, whether it came alone or as a stream's last event. */
    public JsonNode rpc() {
      return text.startsWith("{")
          ? json()
          : Json.parse(text.substring(text.lastIndexOf("data: ") + 6), text);
    }
  }

  public WireClient bearing(String other) {
    return new WireClient(http, server, other);
  }

  public Answer get(String path, String... headers) {
    return send(request(path, headers).GET());
  }

  public Answer post(String path, Object body, String... headers) {
    return send(request(path, headers).POST(HttpRequest.BodyPublishers.ofString(body.toString())));
  }

  public Answer action(String action, Object... params) {
    return post("/data/v1", Cases.args("v", 1, "action", action, "params", Cases.args(params)));
  }

  public Answer rpc(String method, ObjectNode params, String... headers) {
    return post(
        "/mcp", Cases.args("jsonrpc", "2.0", "id", 1, "method", method, "params", params), headers);
  }

  /** A tool's result over classic MCP. */
  public JsonNode tool(String name, Object... arguments) {
    Answer answer = rpc("tools/call", Cases.args("name", name, "arguments", Cases.args(arguments)));
    return answer.status() == 200
        ? Json.parse(answer.rpc().at("/result/content/0/text").asText(), answer.text())
        : answer.json();
  }

  private HttpRequest.Builder request(String path, String... headers) {
    var request =
        HttpRequest.newBuilder(server.resolve(path))
            .timeout(Duration.ofSeconds(60))
            .header("Accept", "application/json, text/event-stream");
    for (int i = 0; i < headers.length; i += 2) {
      request.setHeader(headers[i], headers[i + 1]);
    }
    return token.isEmpty() ? request : request.header("Authorization", "Bearer " + token);
  }

  private Answer send(HttpRequest.Builder request) {
    try {
      HttpResponse<String> response = http.send(request.build(), BodyHandlers.ofString());
      return new Answer(response.statusCode(), response.headers(), response.body());
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
