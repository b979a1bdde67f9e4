package dev.sluice.jlink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testkit.Cases;
import dev.sluice.testkit.Certificates;
import dev.sluice.testkit.WebServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApiIT {
  @TempDir Path folder;

  @Test
  void importsYamlAndSendsOverTlsWithASecret() throws Exception {
    var image = new Image(folder);
    Certificates certificates = Certificates.create(folder);
    try (var api = new WebServer(certificates.serverContext(), true)) {
      Path description =
          Files.writeString(
              folder.resolve("pets.yaml"),
              Cases.text("api/pets.yaml").replace("http://127.0.0.1:1", api.origin()));
      image.setUp(
          "api import --path " + description,
          "api allow-origin --origin %s --ca-file %s --client-cert %s --client-key %s"
              .formatted(
                  api.origin(),
                  certificates.file("ca.pem"),
                  certificates.file("client.pem"),
                  certificates.file("client.key")),
          "workspace set-variable --name apiKey --value k-55-secret --origins " + api.origin(),
          "workspace set-policy --environment-type prod");
      Image.Run run =
          image.run(
              "call", "api_send_request", "{\"request\":\"getPet\",\"variables\":{\"petId\":7}}");
      assertThat(run.json().at("/body/target").asText())
          .as(run.out())
          .isEqualTo("/v2/pets/7?fields=name%2Cage");
      assertThat(run.out() + run.err()).doesNotContain("k-55-secret");
      assertThat(api.last().header("X-Pets")).isEqualTo("k-55-secret");
      assertThat(
              image.run("api", "send-request", "--method", "POST", "--url", api.url("/")).status())
          .isEqualTo(3);
    }
  }

  /** Zstandard's decoder is a native library, which must load from the image without a warning. */
  @Test
  void unpacksBrotliAndZstandard() {
    try (var api = new WebServer()) {
      var image = new Image(folder);
      Map.of("br", "0b01805b315d03", "zstd", "28b52ffd20031900005b315d")
          .forEach(
              (coding, packed) -> {
                api.on(
                    "/" + coding,
                    (_, exchange) -> {
                      exchange.getResponseHeaders().add("Content-Encoding", coding);
                      WebServer.reply(
                          exchange, 200, "application/json", HexFormat.of().parseHex(packed));
                    });
                Image.Run run =
                    image.run(
                        "api", "send-request", "--url", api.url("/" + coding), "--yes", "--json");
                assertThat(run.json().path("body")).as(run.out()).hasToString("[1]");
                assertThat(run.err()).doesNotContain("WARNING");
              });
    }
  }

  @Test
  void reachesAHostByNameOverPlainHttp() {
    try (var api = new WebServer()) {
      String url = api.url("/").replace("127.0.0.1", "localhost");
      assertThat(new Image(folder).run("api", "send-request", "--url", url, "--yes").status())
          .isZero();
      assertThat(api.last().header("Host")).startsWith("localhost:");
    }
  }
}
