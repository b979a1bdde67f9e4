package dev.sluice.jlink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.text.Pem;
import dev.sluice.testkit.Cases;
import dev.sluice.testkit.Certificates;
import dev.sluice.testkit.PostgresServer;
import dev.sluice.testkit.TestDatabase;
import dev.sluice.testkit.WireClient;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class ServeIT {
  private static final String KEY = "an operator's key of thirty-two characters or more";
  private final TestDatabase shop =
      PostgresServer.shared()
          .newDatabase()
          .run(
              "create table items (id int primary key, n int); insert into items select i, 0 from generate_series(0, 63) i");
  private final List<Process> servers = new ArrayList<>();
  @TempDir Path folder;

  @AfterEach
  void stop() {
    servers.forEach(server -> server.destroyForcibly().onExit().join());
  }

  private Image home(String name) throws IOException {
    return new Image(Files.createDirectory(folder.resolve(name)));
  }

  private String token(Image image) {
    image.setUp(
        "db create-connection --name shop --url " + shop.url(),
        "entity expose --connection shop --tables items --allow-write");
    return image
        .run(
            "token",
            "create",
            "--name",
            "bot",
            "--read",
            "*",
            "--write",
            "*",
            "--tools",
            "db_*,entity_*",
            "--rate-limit",
            "100000000",
            "--json")
        .json()
        .path("token")
        .asText();
  }

  private URI serve(Image image, String... flags) throws IOException {
    Process server =
        image
            .process(
                Stream.concat(Stream.of("serve", "--port", "0"), Stream.of(flags))
                    .toArray(String[]::new))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    servers.add(server);
    return URI.create(server.inputReader().readLine().replace("Listening on ", ""));
  }

  @Test
  void twoInstancesRunAConfirmationOnceAndBothHonourARevocation() throws Exception {
    Image first = home("first");
    Image second = home("second");
    String token = token(first);
    var shared =
        Map.of(
            "SLUICE_STORE", PostgresServer.shared().newDatabase().url(), "SLUICE_STORE_KEY", KEY);
    Stream.of(first, second).forEach(image -> image.environment().putAll(shared));
    assertThat(first.run("store", "move").status()).isZero();
    List<WireClient> clients =
        List.of(new WireClient(serve(first), token), new WireClient(serve(second), token));

    String sql = "update items set n = n + 1";
    String text =
        clients
            .getFirst()
            .tool("db_execute", "connection", "shop", "sql", sql)
            .path("confirmation_text")
            .asText();
    List<String> codes =
        inParallel(
            8,
            i ->
                clients
                    .get(i % 2)
                    .tool(
                        "db_execute",
                        "connection",
                        "shop",
                        "sql",
                        sql,
                        "confirm",
                        true,
                        "confirmation_text",
                        text)
                    .at("/error/code")
                    .asText("done"));
    assertThat(codes).containsOnlyOnce("done").containsOnly("done", "CONFLICT");
    assertThat(shop.value("select max(n) from items")).isEqualTo("1");

    String slow =
        second
            .run("token", "create", "--name", "slow", "--rate-limit", "3", "--json")
            .json()
            .path("token")
            .asText();
    assertThat(
            IntStream.range(0, 4)
                .map(i -> clients.get(i % 2).bearing(slow).get("/whoami").status()))
        .containsExactly(200, 200, 200, 429);
    second.setUp("token revoke --name bot");
    assertThat(clients)
        .map(client -> client.action("get_schema_digest").verdict())
        .containsOnly("401 AUTH_DENIED");
    assertThat(second.run("activity", "verify", "--json").json().path("first").asInt()).isOne();
  }

  /** {@code -Dserve.seconds=60} runs it for a minute. */
  @Test
  void sixtyFourClientsGetNoWrongOrLostReply() throws Exception {
    Image image = home("home");
    String token = token(image);
    var client = new WireClient(serve(image, "--enable-query"), token);
    Instant end = Instant.now().plusSeconds(Long.getLong("serve.seconds", 3));
    List<Integer> rounds =
        inParallel(
            64,
            id -> {
              int n = 0;
              do {
                assertThat(
                        client
                            .action(
                                "update_entity",
                                "dataclass",
                                "items",
                                "key",
                                id,
                                "values",
                                Map.of("n", ++n))
                            .json()
                            .path("data"))
                    .hasToString("{\"key\":" + id + ",\"updated\":true}");
                String row = "{\"id\":" + id + ",\"n\":" + n + "}";
                assertThat(
                        client
                            .action(
                                "query_entities",
                                "dataclass",
                                "items",
                                "filter",
                                "id = :1",
                                "params",
                                List.of(id))
                            .json()
                            .at("/data/0"))
                    .hasToString(row);
                assertThat(
                        client.tool("entity_get", "dataclass", "items", "key", id).path("entity"))
                    .hasToString(row);
                assertThat(
                        client
                            .post(
                                "/query",
                                Cases.args(
                                    "sql",
                                    "select * from items where id = " + id,
                                    "format",
                                    "maps"))
                            .json()
                            .at("/rows/0"))
                    .hasToString(row);
              } while (Instant.now().isBefore(end));
              return n;
            });
    int total = rounds.stream().mapToInt(Integer::intValue).sum();
    System.out.println(4 * total + " requests from 64 clients");
    assertThat(shop.value("select sum(n) from items")).isEqualTo(String.valueOf(total));
    assertThat(image.run("activity", "verify").status()).isZero();
  }

  @Test
  void sigtermLetsACallInFlightFinishOverTls() throws Exception {
    Image image = home("home");
    assertThat(image.run("serve", "--bind", "0.0.0.0").err()).contains("needs TLS");
    Certificates.create(folder);
    String certificate = folder.resolve("server.pem").toString();
    String key = folder.resolve("server.key").toString();
    assertThat(
            image
                .run(
                    "serve",
                    "--tls-cert",
                    certificate,
                    "--tls-key",
                    folder.resolve("client.key").toString())
                .err())
        .contains("is not the key");
    String token = token(image);
    var client =
        new WireClient(
            trusting(folder.resolve("ca.pem")),
            serve(image, "--enable-query", "--tls-cert", certificate, "--tls-key", key),
            token);
    try (Connection holder = shop.connect();
        Statement lock = holder.createStatement()) {
      holder.setAutoCommit(false);
      lock.execute("lock table items");
      var blocked =
          CompletableFuture.supplyAsync(
              () -> client.post("/query", Cases.args("sql", "select count(*) from items")));
      while (!client.get("/metrics").text().contains("sluice_calls_in_flight 1")) {
        Thread.sleep(20);
      }
      servers.getFirst().toHandle().destroy();
      while (listens(client.server())) {
        Thread.sleep(20);
      }
      holder.rollback();
      assertThat(blocked.get().json().path("rows")).hasToString("[[64]]");
    }
    assertThat(servers.getFirst().waitFor()).isZero();
  }

  private static boolean listens(URI server) {
    try (var _ = new Socket(server.getHost(), server.getPort())) {
      return true;
    } catch (IOException refused) {
      return false;
    }
  }

  private static HttpClient trusting(Path certificate) throws Exception {
    KeyStore trusted = KeyStore.getInstance("PKCS12");
    trusted.load(null, null);
    trusted.setCertificateEntry("ca", Pem.certificates(certificate).getFirst());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(trusted);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return HttpClient.newBuilder().sslContext(context).build();
  }

  private static <T> List<T> inParallel(int clients, IntFunction<T> work) {
    try (var threads = Executors.newCachedThreadPool()) {
      return IntStream.range(0, clients)
          .mapToObj(i -> CompletableFuture.supplyAsync(() -> work.apply(i), threads))
          .toList()
          .stream()
          .map(CompletableFuture::join)
          .toList();
    }
  }
}
