package dev.sluice.transport;

/** One generation of the protocol. */
sealed interface Era permits ClassicEra, ModernEra {
  /** Answers a request through the exchange, on this thread. */
  void serve(Message request, Exchange exchange);
}
