package dev.sluice.testkit;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A loopback proxy in front of a test's server, which counts round trips and can lose or stall its
 * connections at a chosen moment.
 */
public final class Relay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final Set<Link> links = ConcurrentHashMap.newKeySet();
  private final AtomicInteger accepted = new AtomicInteger();
  private final AtomicInteger roundTrips = new AtomicInteger();
  private final AtomicLong requestsUntilCut = new AtomicLong(Long.MAX_VALUE);
  private volatile @Nullable String fatalRequest;

  public Relay(int serverPort) throws IOException {
    Thread.ofVirtual().start(() -> acceptAll(serverPort));
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** How many connections there have been. */
  public int accepted() {
    return accepted.get();
  }

  /** How often a client has sent something after hearing from the server. */
  public int roundTrips() {
    return roundTrips.get();
  }

  /** Passes on the next request that holds this text, and hangs up before its answer. */
  public void hangUpAfter(String request) {
    fatalRequest = request;
  }

  /** Passes on this many more pieces from clients, and hangs up without waiting for an answer. */
  public void cutAfter(long pieces) {
    requestsUntilCut.set(pieces);
  }

  public void cut() {
    links.forEach(Link::close);
  }

  /** The present connections stay open and carry nothing more. New ones work. */
  public void stall() {
    links.forEach(link -> link.stalled = true);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
  }

  private final class Link {
    private final Socket client;
    private final Socket server;
    private final AtomicBoolean answered = new AtomicBoolean(true);
    private volatile boolean doomed;
    private volatile boolean stalled;

    Link(Socket client, Socket server) {
      this.client = client;
      this.server = server;
    }

    void start() {
      accepted.incrementAndGet();
      links.add(this);
      Thread.ofVirtual().start(() -> pump(client, server, this::passRequest));
      Thread.ofVirtual().start(() -> pump(server, client, this::passAnswer));
    }

    void close() {
      try (client;
          server) {
        links.remove(this);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private boolean passRequest(byte[] request) throws IOException {
      if (answered.getAndSet(false)) {
        roundTrips.incrementAndGet();
      }
      String fatal = fatalRequest;
      boolean last = requestsUntilCut.decrementAndGet() == 0;
      if (last || (fatal != null && new String(request, US_ASCII).contains(fatal))) {
        fatalRequest = null;
        doomed = true;
      }
      server.getOutputStream().write(request);
      return !last;
    }

    private boolean passAnswer(byte[] answer) throws IOException {
      answered.set(true);
      if (doomed) {
        return false;
      }
      client.getOutputStream().write(answer);
      return true;
    }

    private void pump(Socket from, Socket to, Passage passage) {
      try {
        to.setTcpNoDelay(true);
        byte[] buffer = new byte[1 << 16];
        int read = from.getInputStream().read(buffer);
        while (read > 0 && (stalled || passage.pass(Arrays.copyOf(buffer, read)))) {
          read = from.getInputStream().read(buffer);
        }
      } catch (IOException closed) {
        // One side has hung up.
      }
      close();
    }
  }

  /** Passes bytes on, and says whether the connection goes on. */
  private interface Passage {
    boolean pass(byte[] bytes) throws IOException;
  }

  private void acceptAll(int serverPort) {
    try {
      while (true) {
        Socket client = listener.accept();
        new Link(client, new Socket(InetAddress.getLoopbackAddress(), serverPort)).start();
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }
}
