package dev.sluice.redis.tools;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Effect;
import dev.sluice.core.Json;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Syntax;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.redis.model.RedisConnection;
import org.jspecify.annotations.Nullable;

@Tool(
    about =
        "Change a saved Redis connection. Omitted fields keep their values, but pointing it elsewhere drops its password.",
    example = "--name cache --read-only true",
    atMost = Effect.WRITE)
record RedisUpdateConnection(
    @Arg(value = "Its name.", names = RedisConnection.class) String name,
    @Arg(value = "A new URL, with all its options.", syntax = Syntax.URL) @Nullable String url,
    ConnectionFields fields,
    @Arg("Refuse unless it is still at this revision.") @Nullable Long expectedRevision)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    Saved<RedisConnection> saved =
        scope.get(RedisConnection.class, name).expecting(expectedRevision);
    RedisConnection connection = fields.applyTo(url, saved.value(), scope);
    ObjectNode summary = Json.object().put("name", name).setAll(connection.describe());
    if (saved.value().password() != null && connection.password() == null) {
      summary.put(
          "note", "It now points elsewhere, so its password is dropped. Give the password again.");
    }
    return Plan.change(summary, scope.replace(saved, name, connection));
  }
}
