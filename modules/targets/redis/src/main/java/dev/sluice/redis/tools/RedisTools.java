package dev.sluice.redis.tools;

import dev.sluice.core.tool.ToolInput;
import java.util.List;

/** The Redis tools, in the order that lists show them. */
public final class RedisTools {
  public static final List<Class<? extends ToolInput>> ALL =
      List.of(
          RedisCreateConnection.class,
          RedisUpdateConnection.class,
          RedisDeleteConnection.class,
          RedisListConnections.class,
          RedisTestConnection.class,
          RedisTrustCertificate.class,
          RedisRead.class,
          RedisScan.class,
          RedisExecute.class,
          RedisUndo.class,
          RedisHealth.class);

  static final String CONNECTION = "The Redis connection.";

  private RedisTools() {}
}
