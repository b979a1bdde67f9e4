package dev.sluice.redis.tools;

import dev.sluice.core.Effect;
import dev.sluice.core.Json;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.text.Names;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Syntax;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.redis.model.RedisConnection;

@Tool(
    about =
        "Save a Redis or Valkey connection. Its password is encrypted, and nothing connects until it is used.",
    example =
        "--name cache --url rediss://app@cache.example.com:6380/0 --password-env CACHE_PASSWORD",
    atMost = Effect.WRITE)
record RedisCreateConnection(
    @Arg(value = "Its name.", syntax = Syntax.TEXT) String name,
    @Arg(
            value =
                "redis:// or rediss://user:password@host:port/0, with any node of a cluster; or redis+sentinel://host:port,host:port/master/0.",
            syntax = Syntax.URL)
        String url,
    ConnectionFields fields)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    RedisConnection connection = fields.applyTo(url, null, scope);
    return Plan.change(
        Json.object().put("name", name).setAll(connection.describe()),
        scope.create(Names.checked("a connection", name), connection));
  }
}
