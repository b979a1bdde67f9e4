package dev.sluice.http;

import static dev.sluice.http.RawServer.HANG_UP;
import static dev.sluice.http.RawServer.OK;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Servers that hang up, or answer in unusual ways. */
class ApiConnectionTest extends ApiFixture {
  @AutoClose private final RawServer server = new RawServer();

  private ObjectNode call(String method) {
    return send("method", method, "url", server.origin());
  }

  private int status(String method) {
    ObjectNode reply = call(method);
    assertThat(reply.has("status")).as("%s", reply).isTrue();
    return reply.path("status").asInt();
  }

  @Test
  void keepsAConnectionUntilTheServerEndsIt() throws IOException {
    List.of("GET", "POST", "HEAD", "DELETE").forEach(this::status);
    assertThat(server.connections()).isOne();
    for (String method : List.of("GET", "POST")) {
      server.hangUp();
      assertThat(status(method)).isEqualTo(200);
    }
    assertThat(server.connections()).isEqualTo(3);
    assertThat(server.waitingRequests()).isEqualTo(6);
    server.answer(HANG_UP);
    assertThat(status("GET")).isEqualTo(200);
  }

  @Test
  void neverSendsAWriteTwice() {
    server.answer(OK, HANG_UP, OK, HANG_UP);
    status("GET");
    assertRefused(call("PUT"), "OUTCOME_UNKNOWN", "may have taken effect");
    status("GET");
    assertRefused(send("url", server.origin() + "?_method=PUT"), "OUTCOME_UNKNOWN", "broke");
    assertThat(server.waitingRequests()).isEqualTo(4);
  }

  @Test
  void readsARefusalThatComesBeforeTheBodyIsSent() {
    server.answer("HTTP/1.1 413 Too Large\r\nContent-Length: 0\r\n\r\n" + HANG_UP);
    ObjectNode reply = send("method", "POST", "url", server.origin(), "body", "x".repeat(900_000));
    assertThat(reply.path("status").asInt()).as("%s", reply).isEqualTo(413);
    assertThat(status("POST")).isEqualTo(200);
  }

  @Test
  void takesNoLeftoverForTheNextResponse() {
    for (String method : List.of("GET", "POST")) {
      server.answer(OK + "HTTP/1.1 500 Extra\r\nContent-Length: 0\r\n\r\n");
      status("GET");
      assertThat(status(method)).isEqualTo(200);
    }
  }

  @Test
  void readsEachWayOfEndingABodyAndNoticesACutOne() {
    for (String rest :
        List.of(
            "Transfer-Encoding: chunked\r\n\r\n1\r\na\r\n1;x\r\nb\r\n0\r\nT: 1\r\n\r\n",
            "Content-Length: 2\r\nContent-Length: 2\r\n\r\nab",
            "Transfer-Encoding: identity\r\nContent-Length: 2\r\n\r\nab",
            "\r\nab" + HANG_UP)) {
      server.answer(
          "HTTP/1.1 103 Hints\r\n\r\nHTTP/1.1 200\r\nContent-Type: text/plain\r\n" + rest);
      assertThat(call("GET").toString()).contains("\"body\":\"ab\"");
    }
    for (String rest :
        List.of("Content-Length: 9\r\n\r\nab", "Transfer-Encoding: chunked\r\n\r\n2\r\nab\r\n")) {
      server.answer("HTTP/1.1 200 OK\r\n" + rest + HANG_UP, "HTTP/1.1 200 OK\r\n" + rest + HANG_UP);
      assertRefused(call("GET"), "CONNECTION_FAILED", "broke");
      assertThat(call("POST").path("incomplete").asText()).contains("broke");
    }
    server.answer("SSH-2.0-OpenSSH\r\n" + HANG_UP);
    assertRefused(call("GET"), "CONNECTION_FAILED", "broke");
  }

  @Test
  void unpacksWhatBrowsersAskFor() {
    Map.of(
            "br", HexFormat.of().parseHex("0b01805b315d03"),
            "zstd", Zstd.compress("[1]".getBytes(UTF_8)))
        .forEach(
            (coding, packed) -> {
              String head =
                  "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Encoding: "
                      + coding
                      + "\r\n\r\n";
              String body = new String(packed, ISO_8859_1);
              server.answer(head + body + HANG_UP, head + body.substring(0, 5) + HANG_UP);
              assertThat(call("GET").toString()).contains("\"body\":[1]");
              assertRefused(call("GET"), "CONNECTION_FAILED", "not valid " + coding);
            });
  }

  @Test
  void masksASecretThatComesBackInAHeader() {
    String secret = "pässwörd-" + MARKER;
    server.answer(
        "HTTP/1.1 204 OK\r\nX-Old: café\r\nX-Echo: " + RawServer.bytes(secret) + "\r\n\r\n");
    assertThat(send("url", server.origin(), "auth", bearer(secret)).toString())
        .contains("café")
        .doesNotContain(MARKER);
  }

  @Test
  void saysWhyAProxyGaveNoTunnel() throws InterruptedException {
    String origin = api.origin().replace("http:", "https:");
    sluice.setUp("api_allow_origin", "origin", origin, "proxy", server.origin());
    server.answer(OK.replace("200", "403"), OK.replace("200", "407"));
    assertRefused(send("method", "POST", "url", origin), "CONNECTION_FAILED", "got: 403");
    assertThat(send("url", origin).path("status").asInt()).isEqualTo(407);
    assertThat(server.next()).startsWith("CONNECT " + origin.substring("https://".length()));
  }
}
