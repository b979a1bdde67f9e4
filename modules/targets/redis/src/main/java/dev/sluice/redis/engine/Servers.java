package dev.sluice.redis.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.net.Server;
import dev.sluice.core.net.ServerCertificate;
import dev.sluice.core.net.ShownCertificates;
import dev.sluice.redis.model.Bytes;
import dev.sluice.redis.model.RedisAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Function;
import redis.clients.jedis.exceptions.JedisAskDataException;
import redis.clients.jedis.exceptions.JedisRedirectionException;
import redis.clients.jedis.util.JedisClusterCRC16;

/** One call's way to the right server: the only one, the sentinels' master, or a slot's node. */
public record Servers(Pool pool, Dialer dialer) {
  private static final int MAX_REDIRECTIONS = 5;

  public static int slotOf(Bytes key) {
    return JedisClusterCRC16.getSlot(key.toArray());
  }

  static SluiceException moving() {
    return SluiceException.conflict("The cluster is moving these keys, so nothing was run.")
        .hint("Repeat the call shortly.");
  }

  public <T> T onAny(Function<Link, T> work) {
    return onKeys(List.of(), work);
  }

  /** The work starts again after a redirection, which comes only for a command that has not run. */
  public <T> T onKeys(List<Bytes> keys, Function<Link, T> work) {
    Link link = keys.isEmpty() ? entry() : ownerOf(slotOf(keys.getFirst()));
    for (int hops = 0; ; hops++) {
      try {
        return use(link, work);
      } catch (Link.Redirected redirected) {
        if (hops == MAX_REDIRECTIONS) {
          throw moving();
        }
        JedisRedirectionException to = redirected.redirection;
        Server next = named(to.getTargetNode().getHost(), to.getTargetNode().getPort(), link);
        boolean once = to instanceof JedisAskDataException;
        if (!once) {
          pool.slotOwners.put(to.getSlot(), next);
        }
        link = take(next);
        link.asking(once);
      }
    }
  }

  public <T> T on(Server server, Function<Link, T> work) {
    return use(take(server), work);
  }

  public boolean isCluster() {
    return onAny(Link::isInCluster);
  }

  /** The servers that hold the keys between them, in a steady order. */
  public List<Server> masters() {
    return onAny(link -> link.isInCluster() ? nodes(link) : List.of(link.server()));
  }

  /** Those of the URL's servers and, once they are trusted, of the masters that they name. */
  public ShownCertificates certificates() {
    var servers = new LinkedHashSet<>(address().servers());
    try {
      servers.addAll(address().master() == null ? masters() : List.of(first(this::askSentinel)));
    } catch (SluiceException untrusted) {
      dialer.cancellation().check();
    }
    var shown = new ArrayList<ServerCertificate>();
    var failures = new ArrayList<SluiceException>();
    for (Server server : servers) {
      try {
        shown.add(dialer.certificateOf(server));
      } catch (SluiceException failure) {
        failures.add(failure);
      }
    }
    if (shown.isEmpty()) {
      throw failures.getFirst();
    }
    return new ShownCertificates(shown);
  }

  private static List<Server> nodes(Link link) {
    return link.send("CLUSTER", "SLOTS").orThrow().items().stream()
        .map(
            range ->
                named(range.item(2).item(0).text(), (int) range.item(2).item(1).number(), link))
        .distinct()
        .sorted(Comparator.comparing(Server::toString))
        .toList();
  }

  private Link ownerOf(int slot) {
    Server known = pool.slotOwners.get(slot);
    try {
      return known == null ? entry() : take(known);
    } catch (SluiceException failure) {
      if (known == null) {
        throw failure;
      }
      pool.slotOwners.remove(slot);
      return entry();
    }
  }

  private Link entry() {
    return first(server -> address().master() == null ? take(server) : master(askSentinel(server)));
  }

  private Link master(Server server) {
    Link link = take(server);
    if (!link.greeting().field("role").text().equals("master")) {
      link.close();
      throw SluiceException.connectionFailed(
              "The sentinels name " + server + ", which is no master now.")
          .hint("A failover may be under way. Try again.");
    }
    return link;
  }

  private Server askSentinel(Server sentinel) {
    String name = requireNonNull(address().master());
    return use(
        pool.take(sentinel, dialer::toSentinel, dialer.cancellation()),
        link -> {
          Reply answer = link.send("SENTINEL", "GET-MASTER-ADDR-BY-NAME", name);
          if (answer.items().size() != 2) {
            throw SluiceException.connectionFailed(
                (sentinel + " names no master '" + name + "'. " + answer.text()).strip());
          }
          return named(answer.item(0).text(), Integer.parseInt(answer.item(1).text()), link);
        });
  }

  private <T> T first(Function<Server, T> attempt) {
    var failures = new ArrayList<SluiceException>();
    for (Server server : address().servers()) {
      try {
        return attempt.apply(server);
      } catch (SluiceException failure) {
        dialer.cancellation().check();
        failures.add(failure);
      }
    }
    for (SluiceException failure : failures) {
      if (failures.size() == 1 || failure.code() != ErrorCode.CONNECTION_FAILED) {
        throw failure;
      }
    }
    throw SluiceException.connectionFailed(
        failures.stream().map(SluiceException::getMessage).collect(joining(" ")));
  }

  private Link take(Server server) {
    return pool.take(server, dialer::toServer, dialer.cancellation());
  }

  /** A link whose work failed may be inside a transaction, so it is not used again. */
  private <T> T use(Link link, Function<Link, T> work) {
    T result;
    try (var _ = dialer.cancellation().onCancel(link::close)) {
      link.waitAtMost(Duration.ZERO);
      result = work.apply(link);
    } catch (RuntimeException failure) {
      link.close();
      if (failure instanceof SluiceException lost && lost.code() == ErrorCode.CONNECTION_FAILED) {
        dialer.cancellation().check();
      }
      throw failure;
    }
    link.asking(false);
    pool.giveBack(link);
    return result;
  }

  /** A node that does not know its own address leaves the host out. */
  private static Server named(String host, int port, Link by) {
    return new Server(
        host.isEmpty() ? by.server().host() : host.contains(":") ? "[" + host + "]" : host, port);
  }

  private RedisAddress address() {
    return dialer.connection().address();
  }
}
