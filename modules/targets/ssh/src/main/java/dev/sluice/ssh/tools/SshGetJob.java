package dev.sluice.ssh.tools;

import static dev.sluice.core.tool.Syntax.TEXT;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.SluiceException;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.ssh.model.SshOperation;
import org.jspecify.annotations.Nullable;

@Tool(
    about =
        "Get a job's status, its exit code once it has finished, and its output (stdout and stderr together).",
    example = "--job 3f9a1c0b7d2e4a68 --offset 1200",
    reachesTarget = true,
    yieldsRows = true)
record SshGetJob(
    @Arg(value = "The id that ssh_start_job gave.", syntax = TEXT) String job,
    @Arg("The last reply's nextOffset.") @Nullable Long offset,
    @Arg(value = "Only this many last lines.", min = 1) @Nullable Integer tail,
    @Arg("Wait up to this many milliseconds for it to end.") @Nullable Integer waitMs)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    if (tail != null && offset != null) {
      throw SluiceException.badParams("Give either 'tail' or 'offset'.");
    }
    int wait = requireNonNullElse(waitMs, 0);
    return Plan.prepare(
        new SshOperation.FindJob(job),
        found ->
            Plan.run(
                new SshOperation.ReadJob(Targets.of(scope, found), found, offset, tail, wait)));
  }
}
