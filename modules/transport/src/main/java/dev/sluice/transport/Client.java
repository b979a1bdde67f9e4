package dev.sluice.transport;

import org.jspecify.annotations.Nullable;

/**
 * What a client has said about itself.
 *
 * @param name its own word for itself, if it gave one
 */
record Client(@Nullable String name, Forms forms) {
  static final Client UNKNOWN = new Client(null, Forms.NONE);

  /** How a form for its user reaches it. */
  enum Forms {
    NONE,
    /** As a request from the server, while the call waits. */
    AS_REQUEST,
    /** As the call's result, after which it repeats the call with the answer. */
    AS_RESULT
  }
}
