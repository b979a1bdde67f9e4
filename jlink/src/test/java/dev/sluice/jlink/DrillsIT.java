package dev.sluice.jlink;

import static dev.sluice.testkit.Cases.args;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testkit.McpClient;
import dev.sluice.testkit.PostgresServer;
import dev.sluice.testkit.Programs;
import dev.sluice.testkit.TestDatabase;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Faults of the machine and of the home, seeded. With -Ddrills=full they run at full length. */
@Timeout(1800)
class DrillsIT {
  private static final boolean FULL = "full".equals(System.getProperty("drills"));

  @TempDir Path folder;
  private Image image;
  private TestDatabase db;

  @BeforeEach
  void connect() {
    image = new Image(folder);
    db = TestDatabase.sqlite(folder.resolve("t.db")).run("create table t(n int)");
    image.setUp("db create-connection db " + db.url());
  }

  private Image.Run insert() {
    return image.run("db", "execute", "db", "--sql", "insert into t values (1)");
  }

  @Test
  void fourWritersLoseNothingThroughKills() {
    Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    try (var writers = Executors.newCachedThreadPool()) {
      IntStream.range(0, 4)
          .mapToObj(
              writer ->
                  CompletableFuture.runAsync(
                      () -> {
                        var random = new Random(writer);
                        for (int life = 0; life < (FULL ? 50 : 2); life++) {
                          writeUntilKilled(
                              "v" + writer + "_" + life + "_", random.nextInt(150), acknowledged);
                        }
                      },
                      writers))
          .toList()
          .forEach(CompletableFuture::join);
    }
    assertThat(image.run("call", "workspace_list_variables").json().findValuesAsText("name"))
        .containsAll(acknowledged);
    JsonNode log = image.run("activity", "list", "--limit", "10000", "--json").json();
    assertThat(
            log.path("events")
                .valueStream()
                .filter(event -> event.path("status").asText().equals("done"))
                .map(event -> event.at("/arguments/name").asText()))
        .containsAll(acknowledged);
    assertThat(image.run("activity", "verify").status()).isZero();
  }

  /** Its first write must work at once, whatever the last victim was doing. */
  private void writeUntilKilled(String prefix, int millis, Set<String> acknowledged) {
    try (McpClient victim = image.mcp()) {
      assertThat(
              victim
                  .call("workspace_set_variable", "name", prefix, "value", "x")
                  .path("name")
                  .asText())
          .isEqualTo(prefix);
      acknowledged.add(prefix);
      CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS)
          .execute(() -> victim.process().toHandle().destroyForcibly());
      for (int i = 0; ; i++) {
        victim.send(
            McpClient.message(
                i,
                "tools/call",
                args(
                    "name",
                    "workspace_set_variable",
                    "arguments",
                    args("name", prefix + i, "value", "x"))));
        Optional<JsonNode> reply = victim.receive();
        if (reply.isEmpty()) {
          return;
        }
        assertThat(McpClient.resultOf(reply.get()).path("name").asText()).isEqualTo(prefix + i);
        acknowledged.add(prefix + i);
      }
    } catch (UncheckedIOException killed) {
      assertThat(killed).hasMessageMatching("(?i).*(pipe|closed).*");
    }
  }

  /** A limit on file size makes the log's next write fail as it would on a full disk. */
  @Test
  void aLogThatCannotGrowStopsWrites() throws Exception {
    image.setUp(
        Collections.nCopies(1000, "db query-readonly db 'select 1 -- " + "x".repeat(4000) + "'")
            .toArray(String[]::new));
    ProcessBuilder limited =
        image.process("db", "execute", "db", "--sql", "insert into t values (1)");
    limited
        .command()
        .addAll(
            0,
            List.of(
                Programs.require("prlimit", "util-linux").toString(),
                "--fsize=" + (Files.size(image.home().resolve("activity/000001.jsonl")) + 40)));
    Process process = limited.redirectErrorStream(true).start();
    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
        .contains("Could not write the activity log");
    assertThat(db.value("select count(*) from t")).isEqualTo("0");
    assertThat(insert().status()).isZero();
    assertThat(image.run("call", "activity_verify").json().path("unfinishedLines").asInt())
        .isEqualTo(1);
  }

  @Test
  void aReadOnlyHomeIsAClearError() throws Exception {
    Programs.run("chmod", "-R", "a-w", image.home());
    ProcessBuilder command =
        image.process("db", "execute", "db", "--sql", "insert into t values (1)");
    if (Programs.ROOT) {
      command
          .command()
          .addAll(
              0,
              List.of(
                  Programs.require("setpriv", "util-linux").toString(),
                  "--bounding-set=-dac_override"));
    }
    String output =
        new String(
            command.redirectErrorStream(true).start().getInputStream().readAllBytes(), UTF_8);
    Programs.run("chmod", "-R", "u+w", image.home());
    assertThat(output).contains("no permission for " + image.home());
    assertThat(db.value("select count(*) from t")).isEqualTo("0");
  }

  @Test
  void aTruncatedLogIsReportedAndGoesOn() throws IOException {
    try (var log =
        new RandomAccessFile(image.home().resolve("activity/000001.jsonl").toFile(), "rw")) {
      log.setLength(log.length() - 30);
    }
    assertThat(insert().status()).isZero();
    assertThat(image.run("activity", "verify").err()).contains("Record 2 is missing");
    assertThat(image.run("call", "activity_list").json().findValuesAsText("tool"))
        .contains("db_execute");
  }

  @Test
  void aDamagedStoreIsAClearError() throws IOException {
    Path store = image.home().resolve("store/sluice.mv.db");
    byte[] noise = new byte[(int) Files.size(store)];
    new Random(6).nextBytes(noise);
    Files.write(store, noise);
    assertThat(insert().err()).contains("cannot be used", "backup");
    assertThat(store).hasBinaryContent(noise);
    assertThat(db.value("select count(*) from t")).isEqualTo("0");
  }

  @Test
  void aSoakLeavesMemoryThreadsAndDescriptorsFlat() throws IOException {
    image.setUp(
        "db create-connection pg "
            + PostgresServer.shared().newDatabase().run("create table t(n int)").url());
    int calls = FULL ? 200_000 : 6000;
    var random = new Random(8);
    try (McpClient client = image.mcp()) {
      soak(client, random, calls / 2);
      Process server = client.process();
      long memory = Programs.status(server, "VmRSS");
      long threads = Programs.status(server, "Threads");
      long descriptors = descriptors(server);
      soak(client, random, calls / 2);
      assertThat(Programs.status(server, "VmRSS")).isLessThan(memory + 40_000);
      assertThat(Programs.status(server, "Threads")).isLessThan(threads + 8);
      assertThat(descriptors(server)).isLessThan(descriptors + 8);
    }
  }

  private static void soak(McpClient client, Random random, int calls) {
    for (int i = 0; i < calls; i++) {
      String connection = random.nextBoolean() ? "pg" : "db";
      int kind = random.nextInt(200);
      JsonNode reply =
          switch (kind) {
            case 0 ->
                client.call(
                    "db_execute",
                    "connection",
                    connection,
                    "sql",
                    "insert into t values (" + i + ")");
            case 1 -> client.call("workspace_set_variable", "name", "v" + i % 20, "value", "x" + i);
            case 2 -> client.call("db_schema", "connection", connection);
            case 3 -> client.call("activity_list", "limit", 5);
            case 4 ->
                client.call(
                    "db_query_readonly",
                    "connection",
                    connection,
                    "sql",
                    "select '" + "x".repeat(30_000) + "'");
            case 5, 6 ->
                client.call(
                    "db_query_readonly", "connection", connection, "sql", "select no_such_" + i);
            case 7, 8 ->
                client.call("db_query_readonly", "connection", connection, "sql", "delete from t");
            default ->
                client.call(
                    "db_query_readonly",
                    "connection",
                    connection,
                    "sql",
                    "select " + i + " as c" + i);
          };
      assertThat(reply.has("error")).as("%s", reply).isEqualTo(kind >= 5 && kind <= 8);
    }
  }

  private static long descriptors(Process process) throws IOException {
    try (Stream<Path> open = Files.list(Path.of("/proc/" + process.pid() + "/fd"))) {
      return open.count();
    }
  }
}
