package dev.sluice.core.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Digests;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Ids;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Caller;
import dev.sluice.core.people.Person;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.Stored;
import dev.sluice.core.saved.Visibility;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A capability token, of which only the hash is kept.
 *
 * @param id the public part of its text, which finds it
 * @param connection the only connection that it reaches, or null for those of its workspace
 * @param tools what it may call over MCP
 * @param owner the person who answers for it; a token from release 0.1.0 has none
 */
@Stored(
    id = "token",
    label = "token",
    visibility = Visibility.WORKSPACE,
    export = Stored.Export.NEVER)
public record CapabilityToken(
    String id,
    String hash,
    @Nullable String connection,
    Grants grants,
    List<String> tools,
    Instant expiresAt,
    int ratePerMinute,
    @Nullable String owner) {
  /** The tools behind the entity wire, where the grants alone decide. */
  public static final Set<String> ENTITY_TOOLS =
      Set.of(
          "entity_schema_digest",
          "entity_query",
          "entity_get",
          "entity_create",
          "entity_update",
          "entity_delete",
          "entity_call_method");

  public static final int DEFAULT_RATE = 120;
  private static final String PREFIX = "sluice_";

  /** It ends in a slash because masking would take "token:NAME" for a credential. */
  private static final String CALLER = "token/";

  private static final int ID_END = PREFIX.length() + 16;

  public static String newText() {
    return PREFIX + Ids.next() + HexFormat.of().formatHex(Ids.randomBytes(32));
  }

  /** Whether the text has the form of one of Sluice's own tokens. */
  public static boolean isOwn(String text) {
    return text.startsWith(PREFIX);
  }

  /** The id inside a token's text. It is empty if the text is too short to hold one. */
  public static String idOf(String text) {
    return text.length() < ID_END ? "" : text.substring(PREFIX.length(), ID_END);
  }

  public static String hashOf(String text) {
    return Digests.sha256Hex(text);
  }

  /**
   * The token of this scope's caller, if it has one. Throws if that has expired or been revoked.
   */
  public static Optional<CapabilityToken> usedBy(Scope scope) {
    return usedBy(scope.caller(), () -> scope.list(CapabilityToken.class), scope.clock());
  }

  public static Optional<CapabilityToken> usedBy(
      Caller caller, Supplier<List<Saved<CapabilityToken>>> tokens, Clock clock) {
    if (!caller.session().startsWith(CALLER)) {
      return Optional.empty();
    }
    for (Saved<CapabilityToken> saved : tokens.get()) {
      CapabilityToken token = saved.value();
      if ((caller.session() + "/").startsWith(token.principal() + "/")
          && !token.hasExpired(clock)) {
        return caller.session().equals(token.principal()) ? Optional.of(token) : Optional.empty();
      }
    }
    throw new SluiceException(ErrorCode.AUTH_DENIED, "The token has expired or been revoked.");
  }

  /**
   * The session of a method that this caller calls. A token's method is not held to the token's
   * grants, but it ends with the token.
   */
  public static String methodSession(Caller caller) {
    return (caller.role() == Caller.Role.TOKEN ? caller.session() + "/" : "")
        + "method/"
        + Ids.next();
  }

  public String principal() {
    return CALLER + id;
  }

  public boolean matches(String text) {
    return MessageDigest.isEqual(hashOf(text).getBytes(UTF_8), hash.getBytes(UTF_8));
  }

  public boolean hasExpired(Clock clock) {
    return !clock.instant().isBefore(expiresAt);
  }

  public CapabilityToken expiringAt(Instant end) {
    return new CapabilityToken(id, hash, connection, grants, tools, end, ratePerMinute, owner);
  }

  public Caller asCaller(String name, String workspaceId, Collection<String> allowed) {
    return new Caller(
            Caller.Role.TOKEN,
            CALLER + name,
            principal(),
            List.of(workspaceId),
            Set.copyOf(allowed))
        .onBehalfOf(owner == null ? null : Person.named(owner));
  }

  public ObjectNode describe(String name) {
    ObjectNode description =
        Json.object().put("name", name).put("owner", owner).put("connection", connection);
    description.setAll((ObjectNode) Json.tree(grants));
    description.set("tools", Json.strings(tools));
    return description.put("expiresAt", expiresAt.toString()).put("rateLimit", ratePerMinute);
  }
}
