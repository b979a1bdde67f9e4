package dev.sluice.transport;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.Version;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpFeature;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import reactor.core.publisher.Mono;

/** The stateless protocol of 2026-07-28, in which every request describes its client. */
final class ModernEra implements Era {
  private final McpServer server;

  ModernEra(Methods methods) {
    server =
        McpServer.builder()
            .serverInfo(
                new McpSchema.Implementation(
                    Methods.SERVER_NAME, null, Version.current(), null, null, null))
            .instructions(methods.instructions())
            .jsonMapper(new JacksonMcpJsonMapper(Json.MAPPER))
            .feature(new Feature(methods))
            .build();
  }

  @Override
  public void serve(Message request, Exchange exchange) {
    var call = new JsonRpc.JSONRPCRequest(request.method(), request.id(), forSdk(request.params()));
    switch (requireNonNull(server.handleBlocking(exchange.asContext(), call).block())) {
      case McpTransportResponse.Result result -> exchange.send().accept(result.response());
      case McpTransportResponse.Error error -> exchange.send().accept(error.response());
      case McpTransportResponse.Streaming stream ->
          stream.messages().toIterable().forEach(exchange.send());
      default -> throw new IllegalStateException("The SDK gave an unknown kind of response");
    }
  }

  /** The SDK reads plain maps, but never the arguments, which stay as they were parsed. */
  private static Map<String, Object> forSdk(JsonNode params) {
    var plain = new HashMap<String, Object>();
    params.forEachEntry(
        (name, value) ->
            plain.put(
                name,
                name.equals("arguments") ? value : Json.MAPPER.convertValue(value, Object.class)));
    return plain;
  }

  private record Feature(Methods served) implements McpFeature {
    @Override
    public Set<String> methods() {
      return Methods.NAMES;
    }

    @Override
    public Set<String> inputRequiredMethods() {
      return Set.of(Methods.CALL);
    }

    @Override
    public void capabilities(McpSchema.ServerCapabilities.Builder capabilities) {
      capabilities.tools(false).prompts(false);
    }

    @Override
    public Mono<McpAsyncResponse<McpSchema.Result>> handle(
        McpRequestContext context, Object params) {
      ObjectNode tree = Json.object();
      ((Map<?, ?>) params)
          .forEach(
              (name, value) ->
                  tree.set(
                      String.valueOf(name),
                      value instanceof JsonNode node ? node : Json.tree(value)));
      var client =
          new Client(
              context.clientInfo() == null ? null : context.clientInfo().name(),
              context.clientCapabilities().supportsElicitationForm()
                  ? Client.Forms.AS_RESULT
                  : Client.Forms.NONE);
      ObjectNode result;
      try {
        result =
            served.answer(context.method(), tree, client, Exchange.in(context.transportContext()));
      } catch (SluiceException wrong) {
        return Mono.error(McpException.invalidParams(wrong.getMessage()));
      }
      if (result.has("inputRequests")) {
        return Mono.just(
            McpAsyncResponse.result(
                Json.MAPPER.convertValue(
                    result.put("resultType", McpSchema.ResultType.INPUT_REQUIRED),
                    McpSchema.InputRequiredResult.class)));
      }
      if (context.method().endsWith("/list")) {
        result.put("ttlMs", 0).put("cacheScope", "private");
      }
      return Mono.just(
          McpAsyncResponse.result(
              new Complete(result.put("resultType", McpSchema.ResultType.COMPLETE))));
    }
  }

  private record Complete(@JsonValue ObjectNode json) implements McpSchema.Result {
    @Override
    public String resultType() {
      return McpSchema.ResultType.COMPLETE;
    }

    @Override
    public Map<String, Object> meta() {
      return Map.of();
    }
  }
}
