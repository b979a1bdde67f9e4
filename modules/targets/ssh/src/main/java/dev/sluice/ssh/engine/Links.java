package dev.sluice.ssh.engine;

import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.net.Server;
import dev.sluice.core.net.StreamSocket;
import dev.sluice.core.net.Tunnel;
import dev.sluice.ssh.model.HostKey;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;

/** Keeps one link for each route, and makes a new one when it is gone. */
final class Links implements AutoCloseable {
  private static final Duration LOGIN_LIMIT = Duration.ofSeconds(30);
  private static final Duration SLOW_OPENING = Duration.ofSeconds(1);
  private static final Duration IDLE_LIMIT = Duration.ofMinutes(30);
  private static final Duration CLEAN_UP_LIMIT = Duration.ofSeconds(15);
  private static final Duration CLOSING_LIMIT = Duration.ofSeconds(2);

  private final Dialer dialer;
  private final Map<Route, CompletableFuture<Link>> links = new ConcurrentHashMap<>();
  private final Queue<CompletableFuture<Boolean>> cleanUps = new ConcurrentLinkedQueue<>();

  Links(Dialer dialer) {
    this.dialer = dialer;
  }

  /** Does work on the route's link. It is repeated only if it had asked nothing of the host yet. */
  <T> T use(Route route, Cancellation cancellation, Function<Link, T> work) {
    try {
      try {
        return work.apply(get(route, cancellation));
      } catch (Link.Lost _) {
        return work.apply(get(route, cancellation));
      }
    } catch (Link.Lost _) {
      throw SluiceException.connectionFailed(
          route.last().host().address() + " closed the connection. Nothing ran.");
    } catch (SluiceException failure) {
      if (cancellation.isCancelled()) {
        probe(route);
      }
      throw failure;
    }
  }

  Link get(Route route, Cancellation cancellation) {
    CompletableFuture<Link> known = links.get(route);
    if (known != null) {
      if (known.state() == Future.State.SUCCESS && known.resultNow().isUsable(cancellation)) {
        return known.resultNow();
      }
      if (known.isDone()) {
        links.remove(route, known);
      }
    }
    closeIdle();
    // Calls that arrive together share the login, and none of them can cancel it for the others.
    CompletableFuture<Link> dialling =
        links.computeIfAbsent(route, _ -> Waits.inBackground(() -> dial(route)));
    try {
      return Waits.until(dialling, cancellation);
    } catch (SluiceException failure) {
      // The login may be stalled, and the next call should not wait for it too.
      if (!dialling.isDone() && links.remove(route, dialling)) {
        var _ = dialling.thenAcceptAsync(late -> adopt(route, dialling, late));
      }
      throw failure;
    }
  }

  /** Checks that every link on the route still answers before it is used again. */
  void probe(Route route) {
    route.jump().ifPresent(this::probe);
    CompletableFuture<Link> known = links.get(route);
    if (known != null && known.state() == Future.State.SUCCESS) {
      known.resultNow().probe();
    }
  }

  /** Logs in at once, so that a failure to do so reaches the call that asked. */
  Tunnel tunnel(Route route, Cancellation cancellation) {
    var _ = get(route, cancellation);
    return (server, waiting) -> use(route, waiting, link -> connect(route, link, server, waiting));
  }

  /** No call watches a tunnel's sockets, so one that is slow to open is the sign of a stall. */
  private StreamSocket connect(Route route, Link link, Server server, Cancellation cancellation) {
    try (var _ = Waits.limitedTo(SLOW_OPENING).onCancel(() -> probe(route))) {
      return ForwardedChannel.connect(link, server, cancellation);
    }
  }

  List<HostKey> keysOf(Route route, String fingerprint, Cancellation cancellation) {
    return dialer.keysOf(
        route.last().host(), wayTo(route, cancellation), fingerprint, cancellation);
  }

  /** A link that nothing else uses, for when the shared one has no session to spare. */
  Link dial(Route route) {
    Cancellation limit = Waits.limitedTo(LOGIN_LIMIT);
    return new Link(dialer.logIn(route.last(), wayTo(route, limit), limit), route.last().host());
  }

  /** Clears up after a call that has ended, and tells whether that worked. */
  CompletableFuture<Boolean> cleanUp(Consumer<Cancellation> work) {
    CompletableFuture<Boolean> done =
        Waits.inBackground(
                () -> {
                  work.accept(Waits.limitedTo(CLEAN_UP_LIMIT));
                  return true;
                })
            .exceptionally(_ -> false);
    cleanUps.add(done);
    return done.whenComplete((_, _) -> cleanUps.removeIf(Future::isDone));
  }

  @Override
  public void close() {
    CompletableFuture.allOf(cleanUps.toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, CLOSING_LIMIT.toMillis(), TimeUnit.MILLISECONDS)
        .join();
    dialer.close();
  }

  private Optional<Tunnel> wayTo(Route route, Cancellation cancellation) {
    return route.jump().map(jump -> tunnel(jump, cancellation));
  }

  /**
   * Other calls may be using a link that came late, so it is kept under its route or closed when
   * idle.
   */
  private void adopt(Route route, CompletableFuture<Link> dialled, Link late) {
    if (links.putIfAbsent(route, dialled) != null) {
      CompletableFuture.delayedExecutor(IDLE_LIMIT.toMillis(), TimeUnit.MILLISECONDS)
          .execute(() -> late.session.close(false));
    }
  }

  /** Links of connections that were since changed or deleted would otherwise stay for ever. */
  private void closeIdle() {
    links.forEach(
        (route, link) -> {
          if (link.state() == Future.State.SUCCESS
              && link.resultNow().isIdleFor(IDLE_LIMIT)
              && links.remove(route, link)) {
            link.resultNow().session.close(false);
          }
        });
  }
}
