package dev.sluice.redis.tools;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Syntax;
import dev.sluice.redis.model.Command;
import dev.sluice.redis.model.RedisConnection;
import dev.sluice.redis.model.RedisOperation;
import java.util.List;

/** The arguments of the tools that send a command. */
record CommandArguments(
    @Arg(value = RedisTools.CONNECTION, names = RedisConnection.class) String connection,
    @Arg(
            value = "The command as a list of words, such as [\"HGET\",\"user:7\",\"name\"].",
            syntax = Syntax.TEXT,
            takesPseudonyms = true)
        List<String> command,
    @Arg("Words of the form 0x… stand for their bytes.") boolean binary) {
  /** The server says what the command does before it is judged. */
  Plan send(Scope scope) {
    Saved<RedisConnection> saved = scope.get(RedisConnection.class, connection);
    return Plan.prepare(
        new RedisOperation.Describe(saved, Command.parse(command, binary)),
        facts -> Plan.run(new RedisOperation.Send(saved, facts)));
  }
}
