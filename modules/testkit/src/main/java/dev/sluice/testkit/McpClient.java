package dev.sluice.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A bare MCP client on a child process's standard input and output. */
public final class McpClient implements AutoCloseable {
  private final Process process;
  private final BufferedReader in;
  private final OutputStream out;
  private final List<JsonNode> notifications = new ArrayList<>();
  private long nextId = 1;

  public McpClient(ProcessBuilder server) {
    try {
      process = server.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    in = process.inputReader(UTF_8);
    out = process.getOutputStream();
  }

  /** Makes the handshake of the classic era, and returns the server's answer. */
  public JsonNode initialize() {
    JsonNode answer =
        request(
            "initialize",
            Cases.args(
                "protocolVersion",
                "2025-06-18",
                "capabilities",
                Map.of(),
                "clientInfo",
                Map.of("name", "test", "version", "1")));
    send(message(null, "notifications/initialized", Json.object()));
    return answer.path("result");
  }

  /** Calls a tool and returns the JSON in its text block. */
  public JsonNode call(String tool, Object... namesAndValues) {
    return resultOf(
        request("tools/call", Cases.args("name", tool, "arguments", Cases.args(namesAndValues))));
  }

  public static JsonNode resultOf(JsonNode reply) {
    return Json.parse(reply.at("/result/content/0/text").asText(reply.toString()), "the result");
  }

  /** Sends a request and returns its whole reply. */
  public JsonNode request(String method, ObjectNode params) {
    long id = nextId++;
    send(message(id, method, params));
    while (true) {
      JsonNode message =
          receive()
              .orElseThrow(
                  () -> new AssertionError("The server ended without answering " + method));
      if (!message.has("method") && message.path("id").asLong() == id) {
        return message;
      }
      notifications.add(message);
    }
  }

  /** Whatever else arrived while requests were waiting for their replies. */
  public List<JsonNode> notifications() {
    return notifications;
  }

  public static String message(@Nullable Object id, String method, ObjectNode params) {
    ObjectNode message =
        Json.object().put("jsonrpc", "2.0").put("method", method).set("params", params);
    return (id == null ? message : message.set("id", Json.tree(id))).toString();
  }

  public void send(String line) {
    try {
      out.write((line + "\n").getBytes(UTF_8));
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The next message, or none once the server has closed its output. */
  public Optional<JsonNode> receive() {
    return receiveLine().map(line -> Json.parse(line, "The server's line"));
  }

  public Optional<String> receiveLine() {
    try {
      return Optional.ofNullable(in.readLine());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void endInput() {
    try {
      out.close();
    } catch (IOException alreadyEnded) {
      // The server is gone, which is all that this asks for.
    }
  }

  public Process process() {
    return process;
  }

  @Override
  public void close() {
    endInput();
    process.onExit().completeOnTimeout(process, 10, TimeUnit.SECONDS).join().destroyForcibly();
  }
}
