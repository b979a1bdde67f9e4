package dev.sluice.http.engine;

import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.saved.Secret;
import dev.sluice.http.model.AllowedOrigin;
import java.net.InetAddress;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What puts one request on the network, once its destination has been checked. */
interface Transport {
  /**
   * @param address that of the proxy if there is one, or else of the host; null for a proxy whose
   *     name is not known
   */
  record Route(
      @Nullable InetAddress address,
      @Nullable ProxyServer proxy,
      AllowedOrigin settings,
      Function<Secret, String> reveal) {}

  /**
   * Throws {@link Unanswered} if the request may have arrived, and otherwise says why it did not.
   *
   * @param repeatable whether it does no harm if the request arrives twice
   */
  WireResponse exchange(
      WireRequest request, Route route, boolean repeatable, Cancellation cancellation)
      throws Unanswered;

  default void close() {}

  /** The request was sent, or may have been, and no status came back. */
  final class Unanswered extends Exception {
    final SluiceException reason;

    Unanswered(SluiceException reason) {
      super(reason);
      this.reason = reason;
    }
  }
}
