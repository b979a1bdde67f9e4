package dev.sluice.ssh;

import dev.sluice.core.ssh.HostKey;
import dev.sluice.core.ssh.SshHost;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The hosts on the way to a target, nearest first. Equal routes share one link. */
public record Route(List<Hop> hops) {
  /** A host, with the key that the operator has accepted for it, if any. */
  public record Hop(SshHost host, @Nullable HostKey accepted) {}

  Hop last() {
    return hops.getLast();
  }

  /** The route to the last jump host, unless the target is reached directly. */
  Optional<Route> jump() {
    return hops.size() == 1 ? Optional.empty() : Optional.of(first(hops.size() - 1));
  }

  Route first(int count) {
    return new Route(List.copyOf(hops.subList(0, count)));
  }
}
