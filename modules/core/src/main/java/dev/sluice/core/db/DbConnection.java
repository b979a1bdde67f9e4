package dev.sluice.core.db;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.saved.Stored;
import dev.sluice.core.saved.TargetConnection;
import org.jspecify.annotations.Nullable;

/** A saved database connection. */
@Stored(id = "db_connection", label = "database connection")
public record DbConnection(DbAddress address, @Nullable Secret password, boolean readOnly)
    implements TargetConnection {

  public DbEngine engine() {
    return address.engine();
  }

  @Override
  public String area() {
    return "db";
  }

  @Override
  public ObjectNode describe() {
    ObjectNode description =
        Json.object().put("engine", engine().label()).put("url", address.url());
    return readOnly ? description.put("readOnly", true) : description;
  }

  @Override
  public @Nullable Endpoint endpoint() {
    String host = address.host();
    return host == null ? null : new Endpoint(host, address.port(), address.database());
  }

  @Override
  public boolean restricted() {
    return readOnly;
  }
}
