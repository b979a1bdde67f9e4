package dev.sluice.tools.data;

import dev.sluice.core.data.DataOperation;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;

@Tool(about = "List the tables of the connection 'local', with their rows, source and age.")
record DataList() implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return Plan.run(new DataOperation.ListTables());
  }
}
