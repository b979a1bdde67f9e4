package dev.sluice.transport;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.Version;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.server.McpRequestHandler;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransport;
import io.modelcontextprotocol.spec.ProtocolVersions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import reactor.core.publisher.Mono;

/** The protocol versions that begin with {@code initialize}: one SDK session for one client. */
final class ClassicEra implements Era {
  static final List<String> VERSIONS =
      List.of(
          ProtocolVersions.MCP_2024_11_05,
          ProtocolVersions.MCP_2025_03_26,
          ProtocolVersions.MCP_2025_06_18,
          ProtocolVersions.MCP_2025_11_25);

  private final McpServerSession session;
  private final String instructions;
  private volatile Client client = Client.UNKNOWN;

  ClassicEra(Methods methods) {
    instructions = methods.instructions();
    var handlers = new HashMap<String, McpRequestHandler<?>>();
    handlers.put("ping", (_, _) -> Mono.just(Json.object()));
    for (String method : Methods.NAMES) {
      handlers.put(
          method,
          (sdk, params) ->
              Mono.<Object>fromSupplier(
                      () ->
                          methods.answer(
                              method,
                              (JsonNode) params,
                              client,
                              Exchange.in(sdk.transportContext())))
                  .onErrorMap(
                      SluiceException.class,
                      wrong ->
                          McpError.builder(McpSchema.ErrorCodes.INVALID_PARAMS)
                              .message(wrong.getMessage())
                              .build()));
    }
    session =
        new McpServerSession(
            "sluice", Duration.ofMinutes(10), new Replies(), this::initialize, handlers, Map.of());
    // Until it hears this the SDK holds every request, so a client that never sends it would hang.
    session.handle(new McpSchema.JSONRPCNotification("notifications/initialized", null)).block();
  }

  static void preload() {
    var _ = Mono.just(Json.MAPPER.readerFor(McpSchema.InitializeRequest.class)).block();
    var _ = Json.write(McpSchema.JSONRPCResponse.result(0, welcome(VERSIONS.getLast(), "")));
  }

  @Override
  public void serve(Message request, Exchange exchange) {
    JsonNode params = request.params().isObject() ? request.params() : Json.object();
    session
        .handle(new McpSchema.JSONRPCRequest(request.method(), request.id(), params))
        .contextWrite(context -> context.put(McpTransportContext.KEY, exchange.asContext()))
        .block();
  }

  private Mono<McpSchema.InitializeResult> initialize(McpSchema.InitializeRequest request) {
    var elicitation = request.capabilities() == null ? null : request.capabilities().elicitation();
    // A capability that names no mode means forms.
    boolean forms =
        elicitation != null && (elicitation.form() != null || elicitation.url() == null);
    client =
        new Client(
            request.clientInfo() == null ? null : request.clientInfo().name(),
            forms ? Client.Forms.AS_REQUEST : Client.Forms.NONE);
    String version =
        VERSIONS.contains(request.protocolVersion())
            ? request.protocolVersion()
            : VERSIONS.getLast();
    return Mono.just(welcome(version, instructions));
  }

  private static McpSchema.InitializeResult welcome(String version, String instructions) {
    return new McpSchema.InitializeResult(
        version,
        McpSchema.ServerCapabilities.builder().tools(false).prompts(false).build(),
        McpSchema.Implementation.builder(Methods.SERVER_NAME, Version.current()).build(),
        instructions,
        null);
  }

  /** Sends each of the session's messages through the exchange that caused it. */
  private static final class Replies implements McpServerTransport {
    @Override
    public Mono<Void> sendMessage(McpSchema.JSONRPCMessage message) {
      return Mono.deferContextual(
          context -> {
            Exchange.in(context.get(McpTransportContext.KEY)).send().accept(message);
            return Mono.empty();
          });
    }

    @Override
    public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
      return Json.MAPPER.convertValue(data, Json.MAPPER.constructType(type.getType()));
    }

    @Override
    public Mono<Void> closeGracefully() {
      return Mono.empty();
    }
  }
}
