package dev.sluice.jlink;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A loopback relay to a test's own server, which can stall or cut what passes through it. */
final class FaultyLink implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final Set<Socket> stalled = ConcurrentHashMap.newKeySet();
  private volatile String cutAfter;

  FaultyLink(int serverPort) throws IOException {
    Thread.startVirtualThread(
        () -> {
          try {
            while (true) {
              Socket client = listener.accept();
              var server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
              sockets.addAll(List.of(client, server));
              Thread.startVirtualThread(() -> relay(client, server));
              Thread.startVirtualThread(() -> relay(server, client));
            }
          } catch (IOException closed) {
            // The test is over.
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  /** The connections that are open now go silent. New ones work. */
  void stall() {
    stalled.addAll(sockets);
  }

  /** The next connection that sends this text delivers it and hears no answer. */
  void cutAfter(String text) {
    cutAfter = text;
  }

  private void relay(Socket from, Socket to) {
    byte[] buffer = new byte[1 << 16];
    try (from;
        to) {
      to.setTcpNoDelay(true);
      for (int count = from.getInputStream().read(buffer);
          count > 0;
          count = from.getInputStream().read(buffer)) {
        if (cutAfter != null
            && new String(buffer, 0, count, UTF_8).toLowerCase(Locale.ROOT).contains(cutAfter)) {
          cutAfter = null;
          from.close();
        }
        if (!stalled.contains(to)) {
          to.getOutputStream().write(buffer, 0, count);
        }
      }
    } catch (IOException ended) {
      // Either side may end the connection.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
