package dev.sluice.redis;

import static dev.sluice.testkit.Harness.code;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.saved.Secret;
import dev.sluice.testkit.Certificates;
import dev.sluice.testkit.Programs;
import dev.sluice.testkit.RedisProcess;
import dev.sluice.testkit.Relay;
import dev.sluice.testkit.SshServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(RedisProcess.Kind.class)
class ConnectionsTest extends RedisFixture {
  @Parameter RedisProcess.Kind kind;

  @Test
  void aPasswordAndADatabaseNumberAreUsed() throws IOException {
    try (var server = new RedisServer(kind, "requirepass p@ss/word-91")) {
      connect("redis://:p@ss/word-91@127.0.0.1:" + server.port + "/3");
      done(execute("SET k v"));
      assertThat(server.run("AUTH p@ss/word-91", "SELECT 3", "GET k")).isEqualTo("v");
      assertThat(
              sluice
                  .asConfirmingAgent("redis_execute", command("CONFIG GET requirepass"))
                  .toString())
          .contains(Secret.MASK);
      assertThat(sluice.filesHolding("word-91")).isEmpty();

      sluice.setUp("redis_update_connection", "name", "cache", "url", server.url());
      assertThat(read("GET k").toString()).contains("CONNECTION_FAILED", "asks for a password");
      Path vault = Files.writeString(folder.resolve("vault"), "stale-word-1");
      sluice.setUp("redis_update_connection", "name", "cache", "passwordCommand", "cat " + vault);
      assertThat(read("GET k").toString()).contains("refused the user or the password");
      Files.writeString(vault, "p@ss/word-91");
      assertThat(value("GET k")).isEqualTo("null");
    }
  }

  @Test
  void aWriteWhoseAnswerIsLostIsNotSentAgain() throws IOException {
    RedisServer server = RedisServer.shared(kind);
    try (var relay = new Relay(server.port)) {
      connect("redis://127.0.0.1:" + relay.port());
      relay.hangUpAfter("EXEC");
      assertThat(code(execute("INCR n"))).isEqualTo("OUTCOME_UNKNOWN");
      assertThat(value("GET n")).isEqualTo("'1'");
      relay.hangUpAfter("MULTI");
      assertThat(code(execute("INCR n"))).isEqualTo("CONNECTION_FAILED");
      assertThat(value("GET n")).isEqualTo("'1'");
    }
  }

  @Test
  void aRestartInMidCallReplaysNoWrite() throws IOException {
    try (var server = new RedisServer(kind, "appendonly yes", "appendfsync always")) {
      connect(server.url());
      done(execute("INCR n"));
      var waiting =
          CompletableFuture.supplyAsync(
              () ->
                  sluice.asConfirmingAgent("redis_execute", command("BLMOVE from to LEFT LEFT 0")));
      Programs.await(
          () -> "a blocked client", () -> server.run("INFO clients").contains("blocked_clients:1"));
      server.close();
      server.start();
      server.run("RPUSH from job");
      assertThat(code(waiting.join())).isEqualTo("OUTCOME_UNKNOWN");
      assertThat(value("LLEN from")).isEqualTo("1");
      server.close();
      server.start();
      assertThat(execute("INCR n").get("value").asInt()).isEqualTo(2);
    }
  }

  @Test
  void aCertificateMustVerifyOrBeAccepted() throws IOException {
    Certificates made = Certificates.create(folder);
    try (var server =
        new RedisServer(
            kind,
            "port 0",
            "tls-port PORT",
            "tls-cert-file " + made.file("server.pem"),
            "tls-key-file " + made.file("server.key"),
            "tls-ca-cert-file " + made.file("ca.pem"))) {
      String url =
          "rediss://127.0.0.1:%d?cert=%s&key=%s"
              .formatted(server.port, made.file("client.pem"), made.file("client.key"));
      assertThat(code(sluice.asAgent("redis_create_connection", "name", "own", "url", url)))
          .isEqualTo("POLICY_DENIED");
      connect(url);
      ObjectNode refused = read("PING");
      assertThat(code(refused)).isEqualTo("HOST_KEY_UNTRUSTED");
      sluice.setUp(
          "redis_trust_certificate",
          "connection",
          "cache",
          "fingerprint",
          refused.at("/error/fingerprint").asText());
      assertThat(value("PING")).isEqualTo("'PONG'");
      sluice.setUp("redis_trust_certificate", "connection", "cache", "forget", true);
      assertThat(code(read("PING"))).isEqualTo("HOST_KEY_UNTRUSTED");
      sluice.setUp(
          "redis_update_connection",
          "name",
          "cache",
          "url",
          url + "&cacert=" + made.file("ca.pem"));
      assertThat(value("PING")).isEqualTo("'PONG'");
      sluice.setUp("ssh_create_connection", SshServer.shared().trustIn(folder).connection("jump"));
      sluice.setUp("redis_update_connection", "name", "cache", "via", "jump");
      done(undo(execute("SET k v")));
    }
  }

  @Test
  void aTunnelCarriesTheCalls() throws IOException {
    sluice.setUp("ssh_create_connection", SshServer.shared().trustIn(folder).connection("jump"));
    connect(RedisServer.shared(kind).url(), "via", "jump");
    done(undo(execute("SET k v")));
    sluice.setUp("ssh_update_connection", "name", "jump", "port", Programs.freePort());
    assertThat(code(read("PING"))).isEqualTo("CONNECTION_FAILED");
  }

  @Test
  void anAgentCannotWidenItsReach() throws IOException {
    String url = RedisServer.shared(kind).url();
    connect(url, "readOnly", true);
    assertThat(code(execute("SET k v"))).isEqualTo("POLICY_DENIED");
    assertThat(code(sluice.asAgent("redis_delete_connection", "name", "cache")))
        .isEqualTo("POLICY_DENIED");
    assertThat(code(sluice.asAgent("redis_update_connection", "name", "cache", "url", url + "/1")))
        .isEqualTo("POLICY_DENIED");
    assertThat(code(sluice.asAgent("redis_create_connection", "name", "second", "url", url + "/1")))
        .isEqualTo("POLICY_DENIED");
  }

  @Test
  void sentinelsLeadToTheMasterOfTheMoment() throws IOException {
    try (var first = new RedisServer(kind);
        var second = new RedisServer(kind);
        var sentinel =
            new RedisServer(
                kind,
                "sentinel monitor main 127.0.0.1 " + first.port + " 1",
                "requirepass watch-pass-1")) {
      connect(
          "redis+sentinel://127.0.0.1:%d,127.0.0.1:%d/main"
              .formatted(Programs.freePort(), sentinel.port),
          "sentinelPassword",
          "watch-pass-1");
      done(execute("SET k first"));
      first.run("REPLICAOF 127.0.0.1 " + second.port);
      assertThat(execute("SET k lost").toString()).contains("is no master now");
      sentinel.run(
          "AUTH watch-pass-1",
          "SENTINEL REMOVE main",
          "SENTINEL MONITOR main 127.0.0.1 " + second.port + " 1");
      done(execute("SET k second"));
      assertThat(second.run("GET k")).isEqualTo("second");
    }
  }

  @Test
  void aClusterIsFoundFromOneNode() throws IOException {
    int bus = Programs.freePort();
    try (var one =
            new RedisServer(kind, "cluster-enabled yes", "cluster-port " + Programs.freePort());
        var two = new RedisServer(kind, "cluster-enabled yes", "cluster-port " + bus)) {
      one.run("CLUSTER ADDSLOTSRANGE 0 8191", "CLUSTER SET-CONFIG-EPOCH 1");
      two.run("CLUSTER ADDSLOTSRANGE 8192 16383", "CLUSTER SET-CONFIG-EPOCH 2");
      one.run("CLUSTER MEET 127.0.0.1 " + two.port + " " + bus);
      Programs.await(
          () -> "a cluster",
          () ->
              Stream.of(one, two)
                  .allMatch(node -> node.run("CLUSTER INFO").contains("cluster_state:ok")));
      connect(one.url());
      List<String> keys = List.of("a", "b", "c", "d");
      keys.forEach(key -> done(execute("SET " + key + " 1")));
      assertThat(one.run("DBSIZE") + two.run("DBSIZE")).isEqualTo("22");
      assertThat(scanAll("*", 3)).containsExactlyInAnyOrderElementsOf(keys);
      assertThat(execute("DEL a b").toString()).contains("CROSSSLOT");
      assertThat(sluice.asAgent("redis_health", "connection", "cache").get("nodes")).hasSize(2);
      assertThat(read("DBSIZE").has("node")).isTrue();

      // The slot of "b" starts to move, and the key goes over.
      one.run("DEL b");
      two.run("CLUSTER SETSLOT 3300 IMPORTING " + one.run("CLUSTER MYID"), "ASKING", "SET b 1");
      one.run("CLUSTER SETSLOT 3300 MIGRATING " + two.run("CLUSTER MYID"));
      assertThat(value("GET b")).isEqualTo("'1'");
      assertThat(execute("SET b 2").toString()).contains("is moving these keys");
      Stream.of(two, one)
          .forEach(node -> node.run("CLUSTER SETSLOT 3300 NODE " + two.run("CLUSTER MYID")));

      done(sluice.asConfirmingAgent("change_undo", "since", "1h"));
      assertThat(scanAll("*", 3)).isEmpty();
    }
  }
}
