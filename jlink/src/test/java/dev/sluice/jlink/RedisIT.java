package dev.sluice.jlink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testkit.RedisProcess;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedisIT {
  @TempDir Path folder;

  @Test
  void theShellFlowsAndCapturesReachRedis() throws IOException {
    try (var server = new RedisProcess(RedisProcess.Kind.REDIS)) {
      var image = new Image(folder);
      image.setUp("redis create-connection cache " + server.url());
      String flow =
          """
          {"name":"push","inputs":[{"name":"job","type":"string"}],"steps":[{"id":"push","tool":"redis_execute",\
          "arguments":{"connection":"cache","command":["RPUSH","jobs","${/inputs/job}"]}}]}""";
      Image.Run run =
          image.setUp(
              "redis execute cache RPUSH jobs first",
              "flow save --definition '" + flow + "'",
              "flow run push --inputs '{\"job\":\"two words\"}' --yes",
              "redis read cache LRANGE jobs 0 -1 --json",
              "data capture cached redis_scan --arguments '{\"connection\":\"cache\"}'",
              "db query-readonly local 'select key, type, size from cached' --json",
              "change undo --since 1h --yes",
              "redis read cache EXISTS jobs --json");
      assertThat(run.out())
          .contains("[\"first\",\"two words\"]", "[[\"jobs\",\"list\",2]]", "{\"value\":0}");
    }
  }
}
