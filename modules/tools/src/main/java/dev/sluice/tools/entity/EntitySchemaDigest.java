package dev.sluice.tools.entity;

import dev.sluice.core.db.DbConnection;
import dev.sluice.core.entity.EntityRequest;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import org.jspecify.annotations.Nullable;

@Tool(
    about =
        "Describe the exposed entities: tables with their keys, fields and relations, and the methods that can be called.",
    example = "--connection shop",
    reachesTarget = true)
record EntitySchemaDigest(
    @Arg(value = EntityAccess.CONNECTION, names = DbConnection.class) @Nullable String connection)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return EntityAccess.plan(scope, connection, new EntityRequest.Digest());
  }
}
