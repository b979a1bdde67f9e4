package dev.sluice.redis.tools;

import dev.sluice.core.Effect;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;

@Tool(
    about =
        "Run a Redis or Valkey command that changes something. It previews its keys' values and returns an undo.",
    example = "--connection cache --command DEL --command session:7",
    atLeast = Effect.WRITE,
    atMost = Effect.RISKY,
    audience = Audience.LISTED,
    reachesTarget = true)
record RedisExecute(CommandArguments arguments) implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return arguments.send(scope);
  }
}
