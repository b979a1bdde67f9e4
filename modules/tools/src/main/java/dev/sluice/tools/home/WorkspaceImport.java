package dev.sluice.tools.home;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.Effect;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Workspace;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Tool(
    about =
        "Create or add to a workspace from an exported file, after a preview that lists the secrets to supply. It deletes nothing.",
    example = "--path billing.sluice.json --name billing",
    atMost = Effect.RISKY,
    audience = Audience.OPERATOR)
public record WorkspaceImport(
    @Arg("The file.") String path,
    @Arg(value = "The workspace, if not the one that the file names.", names = Workspace.class)
        @Nullable String name,
    @Arg(value = "Values for the secrets that the preview lists, by their names.", sensitive = true)
        @Nullable Map<String, String> secrets,
    @Arg("Also replace the items that differ from the file's.") boolean replace,
    @Arg("Also take a laxer policy and further permissions from the file.") boolean loosen)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return Plan.run(
        new HomeOperation.Import(
            path, name, requireNonNullElse(secrets, Map.of()), replace, loosen));
  }
}
