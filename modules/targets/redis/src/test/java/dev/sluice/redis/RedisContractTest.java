package dev.sluice.redis;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.call.Request;
import dev.sluice.testkit.AreaContract;
import dev.sluice.testkit.RedisProcess;
import dev.sluice.testkit.Relay;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(RedisProcess.Kind.class)
class RedisContractTest extends AreaContract {
  @Parameter RedisProcess.Kind kind;
  private RedisServer server;
  private Relay relay;

  @Override
  protected Set<String> prefixes() {
    return Set.of("redis");
  }

  @Override
  protected void connect() throws IOException {
    server = RedisServer.shared(kind);
    server.run("SET count 1", "HSET settings note " + SECRET);
    relay = new Relay(server.port);
    sluice.setUp(
        "redis_create_connection", "name", "cache", "url", "redis://127.0.0.1:" + relay.port());
  }

  @AfterEach
  void closeRelay() throws IOException {
    relay.close();
  }

  @Override
  protected List<Request> reads() {
    return List.of(
        call("redis_read", RedisFixture.command("GET count")),
        call("redis_scan", "connection", "cache"),
        call("redis_health", "connection", "cache"),
        call("redis_test_connection", "connection", "cache"));
  }

  @Override
  protected List<Request> writes() {
    return Stream.of("INCR count", "DEL settings", "FLUSHDB")
        .map(line -> call("redis_execute", RedisFixture.command(line)))
        .toList();
  }

  @Override
  protected List<Request> usesOfOwned(Function<Request, ObjectNode> owner) {
    return List.of(
        call("redis_undo", "undo", owner.apply(writes().getFirst()).get("undo").asText()));
  }

  @Override
  protected ObjectNode readSecret(Function<Request, ObjectNode> agent) {
    return agent.apply(call("redis_read", RedisFixture.command("HGETALL settings")));
  }

  @Override
  protected Request endless() {
    return call("redis_execute", RedisFixture.command("XREAD BLOCK 0 STREAMS events $"));
  }

  @Override
  protected long contacts() {
    return (long) relay.accepted() + relay.roundTrips();
  }

  @Override
  protected String state() {
    return server.run("DBSIZE") + "/" + server.run("GET count");
  }
}
