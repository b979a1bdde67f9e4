package dev.sluice.tools.system;

import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.plan.SystemOperation;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;

@Tool(
    about = "Check the activity log's hash chain, and name the first record that was altered.",
    audience = Audience.OPERATOR)
record ActivityVerify() implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return Plan.run(new SystemOperation.VerifyActivity());
  }
}
