package dev.sluice.tools.data;

import dev.sluice.core.data.DataOperation;
import dev.sluice.core.data.Feed;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;

@Tool(about = "List the feeds with their state, counts, lag, last error and gaps.")
record FeedList() implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return Plan.run(new DataOperation.ListFeeds(scope.list(Feed.class)));
  }
}
