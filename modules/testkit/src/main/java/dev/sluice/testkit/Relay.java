package dev.sluice.testkit;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A loopback proxy in front of a test's server, which counts round trips and can lose a connection
 * at a chosen request.
 */
public final class Relay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final AtomicInteger roundTrips = new AtomicInteger();
  private volatile @Nullable String fatalRequest;

  public Relay(int serverPort) throws IOException {
    Thread.ofVirtual()
        .start(
            () -> {
              try {
                while (true) {
                  join(listener.accept(), new Socket(InetAddress.getLoopbackAddress(), serverPort));
                }
              } catch (IOException closed) {
                // The test is over.
              }
            });
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** How often a client has sent something after hearing from the server. */
  public int roundTrips() {
    return roundTrips.get();
  }

  /** Passes on the next request that holds this text, and hangs up before its answer. */
  public void hangUpAfter(String request) {
    fatalRequest = request;
  }

  private void join(Socket client, Socket server) {
    var answered = new AtomicBoolean(true);
    var doomed = new AtomicBoolean();
    pump(
        client,
        server,
        request -> {
          if (answered.getAndSet(false)) {
            roundTrips.incrementAndGet();
          }
          String fatal = fatalRequest;
          if (fatal != null && request.contains(fatal)) {
            fatalRequest = null;
            doomed.set(true);
          }
          return true;
        });
    pump(
        server,
        client,
        _ -> {
          answered.set(true);
          return !doomed.get();
        });
  }

  private static void pump(Socket from, Socket to, Predicate<String> passes) {
    Thread.ofVirtual()
        .start(
            () -> {
              try (from;
                  to) {
                to.setTcpNoDelay(true);
                byte[] buffer = new byte[1 << 16];
                for (int read;
                    (read = from.getInputStream().read(buffer)) > 0
                        && passes.test(new String(buffer, 0, read, US_ASCII)); ) {
                  to.getOutputStream().write(buffer, 0, read);
                }
              } catch (IOException closed) {
                // One side has hung up.
              }
            });
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
