package dev.sluice.http.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.saved.Secret;
import dev.sluice.http.model.AllowedOrigin;
import dev.sluice.testkit.Certificates;
import dev.sluice.testkit.WebServer;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The resolver here asks no one, and {@link #send} has a transport that can send nothing. */
class HttpEngineTest {
  private final List<Transport.Route> routes = new ArrayList<>();

  private void send(String url, Map<String, String> environment, String... resolvesTo) {
    Transport transport =
        (_, route, _, _) -> {
          routes.add(route);
          return new WireResponse(204, Map.of(), new byte[0], null);
        };
    try (var engine =
        new HttpEngine(
            _ -> Stream.of(resolvesTo).map(InetAddress::ofLiteral).toList(),
            transport,
            environment)) {
      engine.send(
          new WireRequest("GET", URI.create(url), List.of(), new byte[0]),
          AllowedOrigin.PLAIN,
          false,
          Secret::value,
          new Cancellation());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "169.254.169.254",
        "169.254.0.1",
        "fe80::1",
        "febf::1",
        "fd00:ec2::254",
        "100.100.100.200",
        "168.63.129.16",
        "::ffff:169.254.169.254",
        "64:ff9b::a9fe:a9fe",
        "2002:a9fe:a9fe::"
      })
  void refusesANameIfAnyOfItsAddressesIsForbidden(String address) {
    for (Map<String, String> environment :
        List.of(Map.<String, String>of(), Map.of("https_proxy", "proxy.test:3128"))) {
      assertThatThrownBy(() -> send("https://api.test/", environment, "192.0.2.1", address))
          .hasMessageContaining("link-local or cloud metadata");
    }
    assertThat(routes).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "169.254.169.254",
        "2852039166",
        "0xA9FEA9FE",
        "0251.0376.0251.0376",
        "[::ffff:a9fe:a9fe]",
        "[fe80::1]",
        "Metadata.Google.Internal."
      })
  void refusesEverySpellingEvenThroughAProxy(String host) {
    assertThatThrownBy(() -> ForbiddenAddresses.refuseByName(host))
        .isInstanceOfSatisfying(
            SluiceException.class,
            refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.POLICY_DENIED));
    if (URI.create("http://" + host + "/").getHost() != null) {
      assertThatThrownBy(
              () -> send("http://" + host + "/", Map.of("http_proxy", "proxy.test:3128")))
          .isInstanceOf(SluiceException.class);
    }
    assertThat(routes).isEmpty();
  }

  @Test
  void handsOnTheAddressThatItChecked() {
    send("http://api.test/", Map.of(), "10.0.0.7", "10.0.0.8");
    assertThat(routes.getFirst().address()).isEqualTo(InetAddress.ofLiteral("10.0.0.7"));
    assertThatThrownBy(() -> send("http://api.test/", Map.of()))
        .hasMessage("The host api.test is not known.");
  }

  @Test
  void connectsToThatAddressAndChecksTheCertificateForTheName(@TempDir Path folder)
      throws Exception {
    var certificates = Certificates.create(folder);
    var trusting = new AllowedOrigin(certificates.file("ca.pem"), null, null, null, null, null);
    try (var plain = new WebServer();
        var secure = new WebServer(certificates.serverContext(), false);
        var engine =
            new HttpEngine(
                _ -> List.of(InetAddress.getLoopbackAddress()), new SocketTransport(), Map.of())) {
      Consumer<WebServer> get =
          server ->
              engine.send(
                  new WireRequest(
                      "GET",
                      URI.create(server.origin().replace("127.0.0.1", "api.test")),
                      List.of(),
                      new byte[0]),
                  trusting,
                  false,
                  Secret::value,
                  new Cancellation());
      get.accept(plain);
      assertThat(plain.last().header("Host")).startsWith("api.test:");
      assertThatThrownBy(() -> get.accept(secure)).hasMessageMatching("TLS .* matching api.test.*");
    }
  }

  @Test
  void readsTheProxyFromTheEnvironment() {
    var environment =
        Map.of(
            "HTTPS_PROXY", "http://u:p%40ss@proxy.test:3128", "no_proxy", "localhost, .inner.test");
    send("https://api.test/", environment);
    send("https://a.inner.test/", environment, "10.0.0.7");
    send("https://winner.test/", environment, "10.0.0.7");
    send("http://api.test/", environment, "10.0.0.7");
    var proxy = new ProxyServer("proxy.test", 3128, WireRequest.basic("u", "p@ss"));
    assertThat(routes).map(Transport.Route::proxy).containsExactly(proxy, null, proxy, null);
  }
}
