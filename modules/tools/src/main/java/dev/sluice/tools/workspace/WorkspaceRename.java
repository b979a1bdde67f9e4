package dev.sluice.tools.workspace;

import static dev.sluice.core.tool.Syntax.TEXT;

import dev.sluice.core.Effect;
import dev.sluice.core.SluiceException;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Workspace;
import dev.sluice.core.text.Names;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;

@Tool(
    about = "Rename the workspace.",
    example = "--name staging --expected-name demo",
    atMost = Effect.WRITE)
record WorkspaceRename(
    @Arg(value = "Its new name.", syntax = TEXT) String name,
    @Arg(value = "Its present name, so that the wrong one is never renamed.", syntax = TEXT)
        String expectedName)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    Workspace workspace = scope.workspace();
    if (!workspace.name().equals(expectedName)) {
      throw SluiceException.conflict(
              "This workspace is named '%s', not '%s'."
                  .formatted(workspace.name(), Names.abbreviate(expectedName)))
          .hint("To rename another one, name it in 'workspace'.");
    }
    Workspace renamed = workspace.renamed(Names.checked("a workspace", name));
    return Plan.change(
        renamed.describe().put("previousName", expectedName),
        scope.replace(scope.get(Workspace.class, expectedName), name, renamed));
  }
}
