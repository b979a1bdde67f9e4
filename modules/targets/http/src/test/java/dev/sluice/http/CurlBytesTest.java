package dev.sluice.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.testkit.Cases;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** An imported curl command against the real curl, byte for byte. The lines are model-labelled. */
class CurlBytesTest extends ApiFixture {
  @AutoClose private final RawServer server = new RawServer();
  private int imports;

  @Test
  void eachCommandSendsWhatCurlSends() throws Exception {
    var softly = new SoftAssertions();
    for (String command : Cases.text("api/curl-lines.txt").split("\n\n")) {
      softly.assertThat(bySluice(imported(command))).as(command).isEqualTo(byCurl(command));
    }
    softly.assertAll();
  }

  @Test
  void soDoesOneWithAFileOnceTheOperatorAttachesIt() throws Exception {
    Path file = Files.write(folder.resolve("a b,c.bin"), new byte[] {0, '\r', '\n', (byte) 0xff});
    for (String option : List.of("-T '%s'", "--data-binary '@%s'", "--json '@%s'")) {
      String command = "curl MOCK/files/ -H 'X-Tag: 1' " + option.formatted(file);
      String request = imported(command);
      sluice.setUp("api_save_request", "request", request, "bodyFile", file.toString());
      assertThat(bySluice(request)).as(command).isEqualTo(byCurl(command));
    }
  }

  @Test
  void aCallersValuesStayText() throws Exception {
    String request = imported("curl -g \"MOCK/a|b/$V?q=$V\" -H \"X-A: $H\" -H 'X-A: 2'");
    assertThat(bySluice(request, "variables", Map.of("V", "é|/ \r\n", "H", "é")))
        .startsWith("GET /a|b/%C3%A9%7C%2F%20%0D%0A?q=%C3%A9%7C%2F%20%0D%0A HTTP/1.1\r\n")
        .endsWith(RawServer.bytes("X-A: é\r\nX-A: 2\r\n\r\n"));
    Map<String, String> plain = Map.of("V", "v", "H", "h");
    assertThat(
            bySluice(
                request,
                "variables",
                plain,
                "url",
                server.origin() + "/a b\r\nX: y",
                "headers",
                Map.of("x-a", "3", "Transfer-Encoding", "chunked", "Content-Length", "9")))
        .startsWith("GET /a%20b%0D%0AX:%20y HTTP/1.1\r\n")
        .endsWith("Accept: */*\r\nX-A: 3\r\n\r\n");
    for (String value : List.of("a\r\nX-B: b", "a\nb", "a\0b")) {
      assertRefused(
          send("request", request, "variables", plain, "headers", Map.of("X-A (2)", value)),
          "BAD_PARAMS",
          "one line");
    }
    assertRefused(
        send("request", request, "variables", plain, "headers", Map.of("Host (2)", "a.test")),
        "POLICY_DENIED",
        "Host");
  }

  @Test
  void eachLineOfARepeatedCredentialIsASecret() {
    String request =
        imported("curl MOCK -H 'Cookie: a=" + MARKER + "1' -H 'Cookie: b=" + MARKER + "2'");
    assertThat(sluice.asAgent("api_get_request", "request", request).toString())
        .contains("Cookie (2)")
        .doesNotContain(MARKER);
  }

  @Test
  void aScriptsEncodedValueCanBeReplacedAndStaysASecret() throws Exception {
    String request =
        imported(
            "Q='a b'\nS='%s+/'\n".formatted(MARKER)
                + "curl MOCK -H \"Authorization: $S\" --data-urlencode \"s=$S\" -d \"q=$Q\"");
    assertThat(bySluice(request, "variables", Map.of("Q", "&="))).endsWith("%2B%2F&q=%26%3D");
    for (String tool : List.of("api_list_collections", "api_list_history")) {
      assertThat(sluice.asAgent(tool).toString()).doesNotContain(MARKER);
    }
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, ISO_8859_1)).as("%s", file).doesNotContain(MARKER);
      }
    }
  }

  private String imported(String command) {
    String collection = "c" + imports++;
    sluice.setUp("api_import", "text", script(command), "collection", collection);
    ObjectNode listed = sluice.asAgent("api_list_requests", "collection", collection);
    return collection + "/" + listed.at("/requests/0/name").asText();
  }

  private String script(String command) {
    return command.replace("MOCK", server.origin()) + "\n";
  }

  private String bySluice(String request, Object... more) throws InterruptedException {
    ObjectNode reply =
        send(Stream.concat(Stream.of("request", request), Stream.of(more)).toArray());
    assertThat(reply.path("status").asInt()).as("%s", reply).isEqualTo(200);
    return comparable(server.next());
  }

  private String byCurl(String command) throws Exception {
    Path script = Files.writeString(folder.resolve("command.sh"), script(command), UTF_8);
    var bash = new ProcessBuilder("bash", script.toString());
    bash.environment().keySet().retainAll(List.of("PATH"));
    bash.environment().putAll(Map.of("LC_ALL", "C.UTF-8", "CURL_HOME", folder.toString()));
    Process curl = bash.redirectErrorStream(true).start();
    curl.getOutputStream().close();
    String said = new String(curl.getInputStream().readAllBytes(), UTF_8);
    assertThat(curl.waitFor()).as("%s%n%s", command, said).isZero();
    return comparable(server.next());
  }

  /** Without the two things that may differ. */
  private static String comparable(String request) {
    return request
        .replaceFirst("\r\nUser-Agent: (curl|sluice)/[\\w.-]+\r\n", "\r\nUser-Agent: OWN\r\n")
        .replaceAll("-{24}\\p{XDigit}{16}|-{4}\\p{XDigit}{8}-[\\p{XDigit}-]{27}", "BOUNDARY");
  }
}
