package dev.sluice.transport.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.Json;
import dev.sluice.testkit.Cases;
import dev.sluice.testkit.Harness;
import dev.sluice.testkit.McpClient;
import dev.sluice.testkit.PostgresServer;
import dev.sluice.testkit.Programs;
import dev.sluice.testkit.TestDatabase;
import dev.sluice.testkit.WireClient;
import dev.sluice.transport.StdioServer;
import dev.sluice.transport.ToolSelection;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.net.Socket;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Callers who are slow, who leave, or whose store stalls. */
class LoadTest {
  private static final String SLOW = "select pg_sleep(600)";
  private static final String SLEEPING =
      "select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'";

  private final TestDatabase database = PostgresServer.shared().newDatabase();
  @TempDir Path folder;

  private Harness connected() {
    var sluice = new Harness(folder);
    sluice.setUp("db_create_connection", "name", "busy", "url", database.url());
    sluice.setUp("db_create_connection", "name", "other", "url", database.url());
    return sluice;
  }

  private void awaitSleeping(int queries) {
    Programs.await(
        () -> queries + " sleeping queries",
        () -> database.value(SLEEPING).equals(String.valueOf(queries)));
  }

  private static String call(int id, String connection, String sql, int timeoutMs) {
    return McpClient.message(
        id,
        "tools/call",
        Cases.args(
            "name",
            "db_query_readonly",
            "arguments",
            Cases.args("connection", connection, "sql", sql, "timeoutMs", timeoutMs)));
  }

  @Test
  void oneTokenLeavesRoomForAnotherAndItsCallsEndWhenItHangsUp() throws IOException {
    try (var served = Served.start(connected(), true, 24, Duration.ofSeconds(30))) {
      WireClient greedy =
          served.token(
              "greedy", "connection", "busy", "tools", "db_query_readonly", "rateLimit", 100_000);
      WireClient other = served.token("other", "connection", "busy", "tools", "db_query_readonly");
      var sockets = new ArrayList<Socket>();
      for (int i = 0; i < 18; i++) {
        String body =
            i % 2 == 0 ? call(i, "busy", SLOW, 600_000) : Cases.args("sql", SLOW).toString();
        var socket = new Socket(served.address().getHost(), served.address().getPort());
        sockets.add(socket);
        socket
            .getOutputStream()
            .write(
                "POST %s HTTP/1.1\r\nHost: localhost\r\nAccept: %s\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s"
                    .formatted(
                        i % 2 == 0 ? "/mcp" : "/query",
                        i % 4 == 0 ? "text/event-stream" : "application/json",
                        greedy.token(),
                        body.length(),
                        body)
                    .getBytes(UTF_8));
      }
      awaitSleeping(12);
      awaitRunning(greedy, 18);
      assertThat(greedy.post("/query", Cases.args("sql", "select 1")).verdict())
          .isEqualTo("429 RATE_LIMITED");
      assertThat(other.post("/query", Cases.args("sql", "select 1")).verdict()).isEqualTo("200");
      for (Socket socket : sockets) {
        socket.close();
      }
      awaitRunning(greedy, 0);
      awaitSleeping(0);
      assertThat(served.sluice().asOperator("activity_list").findValuesAsText("code"))
          .hasSize(18)
          .containsOnly("CANCELLED");
    }
  }

  private static void awaitRunning(WireClient client, int calls) {
    Programs.await(
        () -> calls + " calls",
        () -> client.get("/metrics").text().contains("sluice_calls_in_flight " + calls + "\n"));
  }

  @Test
  void aBusyDatabaseHoldsUpNothingElseAndADeadClientsCallsEnd() throws Exception {
    Pipe requests = Pipe.open();
    Pipe replies = Pipe.open();
    try (Harness sluice = connected();
        var thread = Executors.newSingleThreadExecutor()) {
      Future<?> serving =
          thread.submit(
              () -> {
                new StdioServer(
                        sluice.gateway,
                        sluice.agent,
                        ToolSelection.DEFAULT,
                        Channels.newInputStream(requests.source()),
                        Channels.newOutputStream(replies.sink()))
                    .serve();
                return null;
              });
      try (var out = new PrintStream(Channels.newOutputStream(requests.sink()), true, UTF_8);
          var in = new BufferedReader(Channels.newReader(replies.source(), UTF_8))) {
        IntStream.range(0, 40).forEach(id -> out.println(call(id, "busy", SLOW, 600_000)));
        awaitSleeping(16);
        out.println(McpClient.message(100, "ping", Json.object()));
        assertThat(in.readLine()).contains("\"id\":100");
        out.println(call(101, "other", "select 1", 600_000));
        assertThat(in.readLine()).contains("\"id\":101", "rowCount");
        out.println(call(102, "busy", "select 1", 50));
        assertThat(in.readLine()).contains("\"id\":102", "TIMEOUT");
      }
      serving.get();
      awaitSleeping(0);
    }
  }

  @Test
  void batchesWaitAsSingleCallsDoAndAStopStartsNoWaitingWrite() throws Exception {
    database.run("create table t(id int primary key)");
    Pipe requests = Pipe.open();
    Pipe replies = Pipe.open();
    try (Harness sluice = connected();
        var threads = Executors.newCachedThreadPool()) {
      var server =
          new StdioServer(
              sluice.gateway,
              sluice.agent,
              ToolSelection.DEFAULT,
              Channels.newInputStream(requests.source()),
              Channels.newOutputStream(replies.sink()));
      Future<?> serving =
          threads.submit(
              () -> {
                server.serve();
                return null;
              });
      try (var out = new PrintStream(Channels.newOutputStream(requests.sink()), true, UTF_8);
          var in = new BufferedReader(Channels.newReader(replies.source(), UTF_8))) {
        out.println(
            McpClient.message(
                0,
                "initialize",
                Cases.args(
                    "protocolVersion",
                    "2025-03-26",
                    "capabilities",
                    Json.object(),
                    "clientInfo",
                    Cases.args("name", "test", "version", "1"))));
        assertThat(in.readLine()).contains("2025-03-26");
        IntStream.range(1, 41)
            .forEach(id -> out.println("[" + call(id, "busy", SLOW, 600_000) + "]"));
        awaitSleeping(16);
        for (int id = 100; id < 300; id++) {
          out.println(
              call(id, "busy", "insert into t values (" + id + ")", 600_000)
                  .replace("db_query_readonly", "db_execute"));
        }
        out.println(
            "["
                + call(50, "other", "select 1", 600_000)
                + ","
                + call(51, "busy", "select 1", 50)
                + "]");
        assertThat(in.readLine()).contains("\"id\":50", "rowCount", "\"id\":51", "TIMEOUT");

        Future<?> stopped = threads.submit(server::abort);
        assertThat(in.lines().limit(240)).allMatch(reply -> reply.contains("CANCELLED"));
        stopped.get();
      }
      serving.get();
      assertThat(database.value("select count(*) from t")).isEqualTo("0");
    }
  }

  @Test
  void aStalledSharedStoreFailsHealthAndTimesCallsOut() throws Exception {
    String url = database.url();
    try (var served =
        Served.start(
            new Harness(
                folder,
                Map.of("SLUICE_STORE", url, "SLUICE_STORE_KEY", "0123456789abcdef".repeat(2))))) {
      var client = new WireClient(served.address(), "");
      try (Connection holder = database.connect()) {
        holder.setAutoCommit(false);
        holder.createStatement().execute("lock table sluice.shared_state, sluice.activity_head");
        assertThat(client.get("/health").status()).isEqualTo(503);
        assertThat(Harness.code(served.sluice().asAgent("workspace_current", "timeoutMs", 50)))
            .isEqualTo("TIMEOUT");
      }
      assertThat(client.get("/health").status()).isEqualTo(200);
      Programs.await(
          () -> "the late record",
          () ->
              served
                  .sluice()
                  .asOperator("activity_list")
                  .findValuesAsText("code")
                  .contains("TIMEOUT"));
    }
  }
}
