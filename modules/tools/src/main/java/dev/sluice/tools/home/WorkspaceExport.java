package dev.sluice.tools.home;

import dev.sluice.core.Effect;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import org.jspecify.annotations.Nullable;

@Tool(
    about =
        "Write the workspace's policy, connections and saved items to a JSON file for git. It holds no secret, token or host key.",
    example = "--path billing.sluice.json",
    atMost = Effect.WRITE,
    audience = Audience.OPERATOR)
public record WorkspaceExport(
    @Arg("The file; by default one in the home's exports folder.") @Nullable String path)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return Plan.run(new HomeOperation.Export(path));
  }
}
