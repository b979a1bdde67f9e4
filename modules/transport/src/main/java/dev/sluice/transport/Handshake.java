package dev.sluice.transport;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.Digests;
import dev.sluice.core.Ids;
import io.modelcontextprotocol.spec.ProtocolVersions;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a classic client and the server settled in {@code initialize}. */
record Handshake(String version, Client client) {
  /** The specification assumes this version of a client that names none. */
  static final Handshake NONE = new Handshake(ProtocolVersions.MCP_2025_03_26, Client.UNKNOWN);

  private static final int CHECK_DIGITS = 32;
  private static final Pattern SESSION_ID =
      Pattern.compile(
          "(?<body>\\w+:(?<version>[\\d-]+):(?<forms>NONE|AS_REQUEST):(?<name>[^:]+)?):(?<check>\\w+)");

  /**
   * A session's id that holds this handshake, so that any instance can serve the session, also
   * after a restart. It grants nothing: its check digits only tell it from a damaged or made-up id,
   * and from another caller's.
   */
  String asSessionId(String principal) {
    String body =
        String.join(
            ":", Ids.next(), version, client.forms().name(), requireNonNullElse(client.name(), ""));
    return body + ":" + check(principal, body);
  }

  static Optional<Handshake> ofSessionId(String id, String principal) {
    Matcher parts = SESSION_ID.matcher(id);
    if (!parts.matches() || !parts.group("check").equals(check(principal, parts.group("body")))) {
      return Optional.empty();
    }
    var client = new Client(parts.group("name"), Client.Forms.valueOf(parts.group("forms")));
    return Optional.of(new Handshake(parts.group("version"), client));
  }

  private static String check(String principal, String body) {
    return Digests.sha256Hex(principal + " " + body).substring(0, CHECK_DIGITS);
  }
}
