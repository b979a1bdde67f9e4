package dev.sluice.transport.http;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.ServerConnector;

/**
 * Closes connections on which the server has waited too long for the client. An idle timeout would
 * not stop a client that sends a byte now and then.
 */
final class ClientDeadlines {
  private static final Duration SWEEP = Duration.ofMillis(500);
  private static final Duration NEVER = Duration.ofDays(36_500);

  private final ServerConnector connector;
  private final Duration clientTimeout;

  /** In {@link System#nanoTime}, which a change of the clock does not move. */
  private final Map<EndPoint, Long> due = new ConcurrentHashMap<>();

  ClientDeadlines(ServerConnector connector, Duration clientTimeout) {
    this.connector = connector;
    this.clientTimeout = clientTimeout;
  }

  void suspend(Request request) {
    due.put(socket(request), after(NEVER));
  }

  /** The client now has to read its reply and, if it stays, send the next request's head. */
  void restart(Request request) {
    due.put(socket(request), after(clientTimeout.multipliedBy(6)));
  }

  void sweep() {
    due.keySet().removeIf(socket -> !socket.isOpen());
    for (EndPoint socket : connector.getConnectedEndPoints()) {
      if (due.computeIfAbsent(socket, _ -> after(clientTimeout)) - System.nanoTime() < 0) {
        socket.close();
      }
    }
    var _ = connector.getScheduler().schedule(this::sweep, SWEEP);
  }

  private static long after(Duration time) {
    return System.nanoTime() + time.toNanos();
  }

  private static EndPoint socket(Request request) {
    EndPoint socket = request.getConnectionMetaData().getConnection().getEndPoint();
    return socket instanceof EndPoint.Wrapper tls ? tls.unwrap() : socket;
  }
}
