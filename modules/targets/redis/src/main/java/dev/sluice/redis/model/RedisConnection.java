package dev.sluice.redis.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.saved.Stored;
import dev.sluice.core.saved.TargetConnection;
import dev.sluice.core.saved.Visibility;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A saved Redis connection.
 *
 * @param keyPassword unlocks the key of the client's certificate
 * @param via the saved SSH connection that it is reached through
 * @param certificates the fingerprint that the operator has accepted for each {@code host:port}
 */
@Stored(id = "redis_connection", label = "Redis connection", visibility = Visibility.WORKSPACE)
public record RedisConnection(
    RedisAddress address,
    @Nullable Secret password,
    @Nullable Secret sentinelPassword,
    TlsSettings tls,
    @Nullable Secret keyPassword,
    boolean readOnly,
    @Nullable String via,
    Map<String, String> certificates)
    implements TargetConnection {
  public RedisConnection accepting(Map<String, String> fingerprints) {
    return new RedisConnection(
        address, password, sentinelPassword, tls, keyPassword, readOnly, via, fingerprints);
  }

  /** Which keys it leads to. */
  public String place() {
    return via == null ? address.place() : address.place() + " via " + via;
  }

  @Override
  public String area() {
    return "redis";
  }

  @Override
  public ObjectNode describe() {
    return Json.sparse(
        Json.object()
            .put("engine", "redis")
            .put("url", address.url())
            .put("tls", tls.mode() == null ? null : tls.mode().label())
            .<ObjectNode>set("acceptedCertificates", Json.tree(certificates))
            .put("via", via)
            .put("readOnly", readOnly));
  }

  /** A database number is no wall, since commands such as FLUSHALL reach them all. */
  @Override
  public List<Endpoint> endpoints() {
    return address.servers().stream()
        .map(each -> new Endpoint(each.host(), each.port(), ""))
        .toList();
  }

  @Override
  public boolean restricted() {
    return readOnly;
  }
}
