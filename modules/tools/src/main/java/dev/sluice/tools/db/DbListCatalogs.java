package dev.sluice.tools.db;

import dev.sluice.core.db.DbConnection;
import dev.sluice.core.db.SqlOperation;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;

@Tool(
    about = "List the databases on a connection's server, and the schemas of its own.",
    example = "--connection shop",
    reachesTarget = true)
record DbListCatalogs(@Arg(value = "Its name.", names = DbConnection.class) String connection)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return Plan.run(
        new SqlOperation.Inspect(
            scope.get(DbConnection.class, connection), SqlOperation.Topic.CATALOGS));
  }
}
