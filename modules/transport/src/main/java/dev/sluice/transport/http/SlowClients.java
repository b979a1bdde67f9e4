package dev.sluice.transport.http;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.ServerConnector;

/**
 * Closes connections whose client's turn has lasted too long. An idle timeout would let a trickle
 * go on for ever.
 */
final class SlowClients {
  private static final Duration SWEEP = Duration.ofMillis(500);

  private final ServerConnector connector;
  private final Duration patience;
  private final Map<EndPoint, Instant> due = new ConcurrentHashMap<>();

  SlowClients(ServerConnector connector, Duration patience) {
    this.connector = connector;
    this.patience = patience;
  }

  void serversTurn(Request request) {
    due.put(socket(request), Instant.MAX);
  }

  /** The client now has to read its reply and, if it stays, send the next request's head. */
  void clientsTurn(Request request) {
    due.put(socket(request), Instant.now().plus(patience.multipliedBy(6)));
  }

  void sweep() {
    Instant now = Instant.now();
    due.keySet().removeIf(socket -> !socket.isOpen());
    for (EndPoint socket : connector.getConnectedEndPoints()) {
      if (due.computeIfAbsent(socket, _ -> now.plus(patience)).isBefore(now)) {
        socket.close();
      }
    }
    var _ = connector.getScheduler().schedule(this::sweep, SWEEP);
  }

  private static EndPoint socket(Request request) {
    EndPoint socket = request.getConnectionMetaData().getConnection().getEndPoint();
    return socket instanceof EndPoint.Wrapper tls ? tls.unwrap() : socket;
  }
}
