package dev.sluice.redis;

import static dev.sluice.testkit.Harness.code;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.saved.Secret;
import dev.sluice.testkit.Cases;
import dev.sluice.testkit.RedisProcess;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(RedisProcess.Kind.class)
class CommandsTest extends RedisFixture {
  private static final String FILL_BIG =
      "EVAL \"for i=1,10001 do redis.call('hset','bh',i,i) redis.call('sadd','bs',i) redis.call('rpush','bl',i)"
          + " redis.call('zadd','bz',i,i) redis.call('xadd','bx','*','n',i) end\" 0";

  @Parameter RedisProcess.Kind kind;
  private RedisServer server;

  @BeforeEach
  void fill() throws IOException {
    server = RedisServer.shared(kind);
    server.run(
        "SET s old PX 900000",
        "SET n 5",
        "HSET h a 1 b 2",
        "RPUSH l x y x",
        "SADD set p q",
        "ZADD z 0.1 m inf top",
        "XADD x 1-1 f v");
    connect(server.url());
  }

  @Test
  void theTableGivesEachCommandItsEffect() {
    Map.of(
            "read",
                "GET s;xread COUNT 1 STREAMS x 0;XREAD STREAMS block 0;INFO;OBJECT ENCODING s;ZUNION 1 z;COMMAND COUNT",
            "write",
                "SET s 1;DEL s h;LMPOP 1 l LEFT;GETEX s PERSIST;XGROUP CREATE x g 0;XREADGROUP GROUP block c STREAMS x >",
            "risky",
                "FLUSHALL;SWAPDB 0 1;KEYS *;EVAL return 0;EVAL_RO return 0;CONFIG GET *;ACL LIST;SHUTDOWN;BLPOP l 0;NOSUCH a;"
                    + "OBJECT NOSUCH s;MOVE s 1;COPY s t DB 1;PUBLISH c m;MEMORY PURGE;SORT l STORE t;DUMP s;SETRANGE s 99999999 a")
        .forEach(
            (effect, lines) -> {
              for (String line : lines.split(";", -1)) {
                String tool = effect.equals("read") ? "redis_read" : "redis_execute";
                ObjectNode preview =
                    sluice.asAgent(
                        "tool_preview", "tool", tool, "arguments", Cases.args(command(line)));
                assertThat(preview.path("effect").asText())
                    .as("%s: %s", line, preview)
                    .isEqualTo(effect);
              }
            });
    assertThat(code(execute("MONITOR"))).isEqualTo("POLICY_DENIED");
    assertThat(code(execute("SELECT 1"))).isEqualTo("POLICY_DENIED");
    assertThat(code(read("GET"))).isEqualTo("BAD_PARAMS");
    assertThat(code(read("GET h"))).isEqualTo("QUERY_ERROR");
    assertThat(code(execute("INCR h"))).isEqualTo("QUERY_ERROR");
  }

  @Test
  void aRefusedReadNamesTheBoundedWay() {
    server.run(FILL_BIG);
    Map.of(
            "KEYS *",
            "redis_scan",
            "MONITOR",
            "redis_health",
            "BLPOP l 0",
            "LRANGE",
            "CONFIG GET requirepass",
            "redis_health",
            "HGETALL bh",
            "HSCAN",
            "SMEMBERS bs",
            "SSCAN",
            "LRANGE bl 0 -1",
            "LRANGE key 0 99",
            "ZRANGE bz +inf -inf BYSCORE REV",
            "ZSCAN",
            "XRANGE bx - +",
            "COUNT",
            "SET s 1",
            "redis_execute")
        .forEach(
            (line, way) -> {
              assertThat(code(read(line))).as(line).isEqualTo("POLICY_DENIED");
              assertThat(read(line).at("/error/hint").asText()).as(line).contains(way);
            });
    Stream.of(
            "LRANGE bl -2 -1",
            "ZRANGEBYSCORE bz 1 5",
            "ZRANGE bz -inf +inf BYSCORE LIMIT 0 5",
            "XRANGE bx - + COUNT 2",
            "HSCAN bh 0")
        .forEach(line -> done(read(line)));
    assertThat(execute("DEL bh").at("/preview/noUndo").asText()).contains("10,000");
    assertThat(sluice.asConfirmingAgent("redis_execute", command("DEL bh")).toString())
        .isEqualTo("{\"value\":1,\"undoable\":false}");
  }

  @Test
  void valuesAreExact() {
    server.run("SET big 9223372036854775806", "SET text 0xff", "SET é 雪");
    assertThat(value("HGETALL h")).isEqualTo("{'a':'1','b':'2'}");
    assertThat(value("HGETALL missing")).isEqualTo("{}");
    assertThat(value("LRANGE missing 0 -1")).isEqualTo("[]");
    assertThat(value("MGET é missing text")).isEqualTo("['雪',null,'0xff']");
    assertThat(value("ZRANGE z 0 -1 WITHSCORES")).isEqualTo("[['m',0.1],['top','Infinity']]");
    assertThat(value("INFO server")).startsWith("'# Server");
    assertThat(execute("INCR big").get("value").textValue()).isEqualTo("9223372036854775807");
    ObjectNode change = execute("SET 0xfe00 0xff00c3", "binary", true);
    assertThat(sluice.asAgent("redis_read", command("MGET 0xfe00 text", "binary", true)).toString())
        .isEqualTo("{\"value\":[\"0xff00c3\",\"0x30786666\"],\"binary\":true}");
    assertThat(scanAll("*", 100)).contains("0xfe00");
    done(undo(change));
    assertThat(scanAll("*", 100)).doesNotContain("0xfe00");
  }

  @Test
  void anUndoRestoresValuesAndExpiries() {
    String before = everything();
    for (String line :
        ("SET s new;DEL s h l set z x missing;PERSIST s;EXPIRE h 100;INCRBY n 2;HSET h a 9 c 3;LPOP l 3;SPOP set;ZINCRBY z 0.2 m;"
                + "RENAME h s;SUNIONSTORE n set;XADD x * g w;XGROUP CREATE x g 0;MSET a 1 b 2;PFADD hll a;GEOADD geo 1 1 p;LMOVE l k LEFT LEFT")
            .split(";", -1)) {
      ObjectNode change = execute(line);
      assertThat(everything()).as(line).isNotEqualTo(before);
      done(undo(change));
      assertThat(everything()).as(line).isEqualTo(before);
    }
  }

  @Test
  void anUndoRestoresTheExpiryOfFields() {
    if (kind == RedisProcess.Kind.VALKEY) {
      server.run("HPEXPIREAT h 4000000000000 FIELDS 1 a");
      done(undo(execute("HEXPIRE h 100 FIELDS 1 b")));
      done(undo(execute("DEL h")));
      assertThat(server.run("HPEXPIRETIME h FIELDS 2 a b")).isEqualTo("4000000000000 -1");
    }
  }

  @Test
  void anUndoRefusesAKeyThatHasChangedSince() {
    for (String other : List.of("SET s theirs", "EXPIRE s 500", "DEL s")) {
      ObjectNode change = execute("SET s mine");
      server.run(other);
      String theirs = everything();
      assertThat(code(undo(change))).as(other).isEqualTo("CONFLICT");
      assertThat(everything()).isEqualTo(theirs);
    }
  }

  @Test
  void changeUndoRevertsSeveralChangesOfOneKey() {
    String before = everything();
    Stream.of("SET s a", "APPEND s b", "HDEL h a", "RENAME s t")
        .forEach(line -> done(execute(line)));
    assertThat(
            done(sluice.asConfirmingAgent("change_undo", "since", "1h")).get("exact").asBoolean())
        .isTrue();
    assertThat(everything()).isEqualTo(before);
  }

  @Test
  void consentIsBoundToThePresentValues() {
    sluice.policy("guarded");
    ObjectNode asked = execute("HSET h b 7");
    assertThat(asked.at("/preview/keys/0/value").toString()).isEqualTo("{\"b\":\"2\",\"a\":\"1\"}");
    server.run("HSET h b theirs");
    assertThat(
            code(
                execute(
                    "HSET h b 7",
                    "confirm",
                    true,
                    "confirmation_text",
                    asked.get("confirmation_text").asText())))
        .isNotEqualTo("done");
    assertThat(server.run("HGET h b")).isEqualTo("theirs");
    done(sluice.asConfirmingAgent("redis_execute", command("HSET h b 7")));
  }

  @Test
  void credentialsAndPersonalValuesStayInside() throws IOException {
    server.run(
        "HSET user password plum-4471 mail ann@example.com",
        "SET app:api_key plum-4471",
        "SET blob \"\\xff\\x00 password=plum-4471\"");
    done(execute("HSET other password plum-4471"));
    sluice.setUp("workspace_set_policy", "environmentType", "prod");
    for (String line :
        List.of(
            "HGETALL user",
            "HGET user password",
            "HMGET user mail password",
            "HSCAN user 0",
            "HVALS user",
            "LCS app:api_key app:api_key",
            "MGET n app:api_key",
            "GET blob")) {
      assertThat(read(line).toString())
          .as(line)
          .contains(Secret.MASK, "\"masked\":true")
          .doesNotContain("plum", "ann@");
    }
    assertThat(code(read("AUTH plum-4471"))).isEqualTo("POLICY_DENIED");
    assertThat(sluice.filesHolding("plum-4471")).isEmpty();
  }

  @Test
  void anAgentNamesAKeyByItsPseudonym() {
    server.run("HSET user:ann@example.com:cart items 3", "SADD banned ann@example.com");
    sluice.setUp("workspace_set_policy", "environmentType", "prod", "policy", "guarded");
    String key = scanAll("user:*", 10).getFirst();
    String ann = key.substring("user:".length(), key.length() - ":cart".length());
    assertThat(ann).startsWith("[email:");
    assertThat(value("HVALS " + key)).isEqualTo("['3']");
    assertThat(value("SISMEMBER banned " + ann)).isEqualTo("1");
    assertThat(scanAll("*" + ann + "*", 10)).containsExactly(key);
    for (String line : List.of("ECHO " + ann, "ZLEXCOUNT z - [" + ann, "EVAL return 1 " + key)) {
      assertThat(execute(line).toString()).as(line).contains("holds a pseudonym");
    }

    assertThat(execute("DEL " + key).toString()).contains(key).doesNotContain("ann@");
    ObjectNode change = done(sluice.asConfirmingAgent("redis_execute", command("DEL " + key)));
    assertThat(server.run("EXISTS user:ann@example.com:cart")).isEqualTo("0");
    done(sluice.asConfirmingAgent("redis_undo", "undo", change.get("undo").asText()));
    assertThat(server.run("HGET user:ann@example.com:cart items")).isEqualTo("3");
  }

  @Test
  void aScanPagesEveryKeyOnce() {
    server.run("EVAL \"for i=1,300 do redis.call('set','k:'..i,i) end\" 0");
    assertThat(scanAll("k:*", 40)).hasSize(300).doesNotHaveDuplicates();
    JsonNode key = sluice.asAgent("redis_scan", "connection", "cache", "match", "s").at("/keys/0");
    assertThat(key.get("type").asText() + key.get("size")).isEqualTo("string3");
    assertThat(key.get("ttlMs").asLong()).isBetween(1L, 900_000L);
  }

  @Test
  void healthShowsWhatAnOperatorLooksAtFirst() {
    server.run(
        "SETRANGE large 50000 a",
        "CONFIG SET slowlog-log-slower-than 0",
        "GET large",
        "CONFIG SET slowlog-log-slower-than 10000");
    ObjectNode health = sluice.asAgent("redis_health", "connection", "cache");
    assertThat(health.at("/largestKeys/0/key").asText()).isEqualTo("large");
    assertThat(health.at("/memory/used_memory").asLong()).isPositive();
    assertThat(health.at("/evictions/evicted_keys").isNumber()).isTrue();
    assertThat(health.at("/clients/connected_clients").asLong()).isPositive();
    assertThat(health.at("/replication/role").asText()).isEqualTo("master");
    assertThat(health.get("slowCommands").findValuesAsText("command")).contains("GET large");
  }

  @Test
  void aLoginWithFewRightsDoesWhatItMay() {
    server.run(
        "ACL SETUSER reader reset on >read-pass-1 ~s ~h +@read",
        "ACL SETUSER app reset on >app-pass-12 ~* +@all -@dangerous");
    sluice.setUp(
        "redis_update_connection",
        "name",
        "cache",
        "url",
        "redis://reader:read-pass-1@127.0.0.1:" + server.port);
    assertThat(value("GET s")).isEqualTo("'old'");
    assertThat(read("GET n").toString()).contains("QUERY_ERROR", "NOPERM");
    assertThat(code(read("DEL s"))).isEqualTo("POLICY_DENIED");
    assertThat(scanAll("*", 100)).containsExactlyInAnyOrder("s", "h");
    assertThat(sluice.asAgent("redis_health", "connection", "cache").get("unavailable").has("info"))
        .isTrue();
    sluice.setUp(
        "redis_update_connection",
        "name",
        "cache",
        "url",
        "redis://app:app-pass-12@127.0.0.1:" + server.port);
    done(undo(execute("DEL h z")));
    assertThat(value("HGET h a")).isEqualTo("'1'");
  }

  private String everything() {
    return Stream.of(server.run("KEYS *").split(" "))
        .sorted()
        .map(key -> key + server.run("PEXPIRETIME " + key) + content(key))
        .collect(joining("\n"));
  }

  private String content(String key) {
    return server.run(
        server.run("TYPE " + key).equals("set") ? "SORT " + key + " ALPHA" : "DUMP " + key);
  }
}
