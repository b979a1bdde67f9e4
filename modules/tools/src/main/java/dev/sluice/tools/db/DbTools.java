package dev.sluice.tools.db;

import dev.sluice.core.tool.ToolInput;
import java.util.List;

/** The database tools. */
public final class DbTools {
  public static final List<Class<? extends ToolInput>> ALL =
      List.of(
          DbCreateConnection.class,
          DbListConnections.class,
          DbSchema.class,
          DbQueryReadonly.class,
          DbExecute.class);

  private DbTools() {}
}
