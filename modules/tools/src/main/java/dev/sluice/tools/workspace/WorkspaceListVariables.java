package dev.sluice.tools.workspace;

import static dev.sluice.core.tool.Syntax.TEXT;

import dev.sluice.core.Json;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.Variable;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    about = "List the workspace's variables. A secret's value is never shown.",
    example = "--environment staging",
    yieldsRows = true)
record WorkspaceListVariables(
    @Arg(value = "Only the variables of this environment.", syntax = TEXT)
        @Nullable String environment)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    List<Saved<Variable>> variables =
        environment == null ? scope.list(Variable.class) : Variables.of(scope, environment);
    return Plan.answer(
        Json.listing("variables", variables, saved -> Variables.describe(saved.value())));
  }
}
