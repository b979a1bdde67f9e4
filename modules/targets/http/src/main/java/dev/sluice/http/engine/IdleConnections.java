package dev.sluice.http.engine;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** The connections that wait for another request to their destination {@code D}. */
final class IdleConnections<D> {
  private static final int MAX_COUNT = 32;
  private static final Duration MAX_WAIT = Duration.ofSeconds(30);

  private record Idle<D>(D destination, Connection connection, long sinceNanos) {}

  private final Deque<Idle<D>> newestFirst = new ArrayDeque<>();

  synchronized Optional<Connection> take(D destination) {
    long now = System.nanoTime();
    while (!newestFirst.isEmpty()
        && now - newestFirst.getLast().sinceNanos() > MAX_WAIT.toNanos()) {
      closeOldest();
    }
    Optional<Idle<D>> found =
        newestFirst.stream().filter(idle -> idle.destination().equals(destination)).findFirst();
    found.ifPresent(newestFirst::remove);
    return found.map(Idle::connection);
  }

  synchronized void add(D destination, Connection connection) {
    newestFirst.addFirst(new Idle<>(destination, connection, System.nanoTime()));
    if (newestFirst.size() > MAX_COUNT) {
      closeOldest();
    }
  }

  synchronized void close() {
    while (!newestFirst.isEmpty()) {
      closeOldest();
    }
  }

  private void closeOldest() {
    newestFirst.removeLast().connection().close();
  }
}
