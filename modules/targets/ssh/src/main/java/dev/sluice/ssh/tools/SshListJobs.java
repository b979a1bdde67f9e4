package dev.sluice.ssh.tools;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.ssh.model.SshConnection;
import dev.sluice.ssh.model.SshJob;
import dev.sluice.ssh.model.SshOperation;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Tool(
    about = "List the jobs on SSH hosts, newest first, with their status and exit code.",
    example = "--connection web",
    reachesTarget = true,
    yieldsRows = true)
record SshListJobs(
    @Arg(value = "Only this connection's.", names = SshConnection.class)
        @Nullable String connection,
    @Arg(value = "How many, by default 20.", min = 1, max = 1_000) @Nullable Integer limit)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    String only = connection == null ? null : scope.get(SshConnection.class, connection).name();
    return Plan.prepare(
        new SshOperation.RecentJobs(only, requireNonNullElse(limit, 20)),
        jobs -> {
          Stream<String> names = jobs.stream().map(SshJob::connection).distinct();
          var hosts = names.flatMap(name -> scope.find(SshConnection.class, name).stream());
          return Plan.run(new SshOperation.ListJobs(hosts.toList(), jobs));
        });
  }
}
