package dev.sluice.transport;

import dev.sluice.core.call.Caller;
import dev.sluice.core.call.Cancellation;
import io.modelcontextprotocol.common.McpTransportContext;
import java.util.Map;
import java.util.function.Consumer;

/**
 * One request in flight.
 *
 * @param send takes each JSON-RPC message for the client that belongs to this request
 */
record Exchange(Caller caller, Cancellation cancellation, Consumer<Object> send) {
  private static final String KEY = "sluice.exchange";

  static Exchange in(McpTransportContext context) {
    return (Exchange) context.get(KEY);
  }

  /** The form in which the SDK carries it to a handler. */
  McpTransportContext asContext() {
    return McpTransportContext.create(Map.of(KEY, this));
  }
}
