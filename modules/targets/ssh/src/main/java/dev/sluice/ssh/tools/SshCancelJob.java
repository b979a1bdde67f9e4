package dev.sluice.ssh.tools;

import static dev.sluice.core.tool.Syntax.TEXT;

import dev.sluice.core.Effect;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.ssh.model.SshOperation;

@Tool(
    about = "Stop a job and the processes that it started.",
    example = "--job 3f9a1c0b7d2e4a68",
    atLeast = Effect.ORGANIZE,
    idempotent = true,
    atMost = Effect.WRITE,
    reachesTarget = true)
record SshCancelJob(@Arg(value = "The id that ssh_start_job gave.", syntax = TEXT) String job)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return Plan.prepare(
        new SshOperation.FindJob(job),
        found ->
            Plan.run(
                new SshOperation.CancelJob(Targets.writable(Targets.of(scope, found)), found)));
  }
}
