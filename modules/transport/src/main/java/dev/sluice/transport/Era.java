package dev.sluice.transport;

/** One generation of the protocol, served by the SDK's server for it. */
sealed interface Era permits ClassicEra, ModernEra {
  /** Answers a request through the exchange, on this thread. */
  void serve(Message request, Exchange exchange);
}
