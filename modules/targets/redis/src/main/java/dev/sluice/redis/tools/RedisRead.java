package dev.sluice.redis.tools;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;

@Tool(
    about = "Run a Redis or Valkey command that only reads, such as GET, HGETALL, LRANGE or TTL.",
    example = "--connection cache --command HGETALL --command user:7",
    audience = Audience.LISTED,
    reachesTarget = true,
    yieldsRows = true,
    sameForAll = true)
record RedisRead(CommandArguments arguments) implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return arguments.send(scope);
  }
}
