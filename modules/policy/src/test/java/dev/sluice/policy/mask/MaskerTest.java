package dev.sluice.policy.mask;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.Json;
import dev.sluice.core.area.Masker;
import dev.sluice.core.rows.PrintedCell;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.saved.SecretDigest;
import dev.sluice.core.text.Utf8;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MaskerTest {
  private static final String SECRET = "s3cr/et+ \"ü\"~9";

  private final Masker masker = new SecretMasker(Set.of(SECRET, "postgres", "5432"));

  /** In each case, what stands between « and » is masked and nothing else is. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "host=db password=«hunter2» port=5432",
        "DB_PASSWORD=«a&b;c»\nUSER=postgres",
        "export API_KEY=\"«two words»\"",
        "db:\n  password: «two words»\n  user: postgres",
        "tls_secret: |\n  «one»\n  «two»\nnext: 1",
        "{\"accessToken\": \"«abc»\", \"nextPageToken\": \"abc\", \"token_count\": 5}",
        "{\\\"password\\\":\\\"«abc»\\\"}",
        "curl -H 'Authorization: «Basic dTpw»' https://example.com/?a=1&api_key=«abc»&b=2",
        "failed for postgres://app:«p@ss/w#rd»@db:5432/shop today",
        "postgres://postgres:«postgres»@db/postgres",
        "https://example.com:8443/?mail=a@b.c and https://u:«p»@example.com/a@b",
        "alter role app password '«it''s»' valid until 'infinity'",
        "-----BEGIN OPENSSH PRIVATE KEY-----\n«AAAA\nBBBB»\n-----END OPENSSH PRIVATE KEY-----",
        "key «AKIAABCDEFGHIJKLMNOP» and «ghp_0123456789abcdefABCDEF0123456789abcd»",
        "jwt «eyJhbGciOiJIUzI1.eyJzdWIiOiIxMjM0.c2lnbmF0dXJl» end",
        "a:2:{s:2:\"id\";i:5;s:8:\"password\";s:11:\"«Xk29f\"q8Lm2»\";s:5:\"token\";s:4:\"USDC\";}",
        "{\"v\":\"s:7:\\\"api_key\\\";s:3:\\\"«abc»\\\";\"}",
        "a:2:{s:4:\"type\";s:8:\"password\";s:5:\"label\";s:3:\"Key\";}",
        "mysql --password «abc» shop",
        "Unexpected token: FORM, unrecognized token: \"1x\", bad token: «abc»",
        "==> deploy <==\n«AAAA\r\nBB==»\r\n-----END RSA PRIVATE KEY-----\nCCCC\n-----END CERTIFICATE-----",
        "STRIPE_KEY=«abc»\nexport FTP_PASS='«a b»'\nPUBLIC_KEY=abc\nwhere ORDER_KEY=5",
        "sha 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08 on postgres",
        "PWD=/srv/app token={{token}} password=${PASSWORD} password = ? /etc/passwd:root x.password::text",
        "npm_config_cache_folder_location sk-learn-is-a-python-library",
      })
  void masksCredentialsAndNothingElse(String marked) {
    String masked = masker.mask(marked.replaceAll("[«»]", ""));
    assertThat(masked).isEqualTo(marked.replaceAll("«[^»]*»", Secret.MASK));
    assertThat(masker.mask(masked)).isEqualTo(masked);
    assertCellIsMaskedLikeARow(masker, "note", marked.replaceAll("[«»]", ""));
  }

  @Test
  void findsAStoredSecretInAnyEncodingAndPlace() {
    var random = new Random(1);
    for (int i = 0; i < 300; i++) {
      String text = "x".repeat(random.nextInt(9)) + SECRET + "y".repeat(random.nextInt(9));
      for (String form :
          List.of(
              text,
              URLEncoder.encode(text, UTF_8),
              Json.write(text),
              Base64.getEncoder().encodeToString(text.getBytes(UTF_8)),
              Base64.getUrlEncoder().encodeToString(text.getBytes(UTF_8)))) {
        assertThat(masker.mask(form)).contains(Secret.MASK).doesNotContain("s3cr");
      }
    }
  }

  @Test
  void masksByColumnAndFieldNameAndLeavesTheOriginal() {
    String json =
        """
        {"columns":[{"name":"id"},{"name":"password_hash"}],"rows":[[1,"x"],[2,null]],"env":[{"name":"DB_PASS","value":"y"}],"secret":true}""";
    var result = (ObjectNode) Json.parse(json, "test");
    assertThat(masker.maskResult(result))
        .hasToString(
            json.replaceAll("\"[xy]\"", "\"[sluice:masked]\"")
                .replace("true}", "true,\"masked\":true}"));
    assertThat(result).hasToString(json);
  }

  @Test
  void survivesAnyMixOfItsOwnTriggers() {
    List<String> pieces =
        List.of(
            "password",
            "=",
            ":",
            "://",
            "@",
            "'",
            "\"",
            "\\",
            "\n",
            " ",
            "|",
            "eyJ",
            "Bearer ",
            "-----BEGIN ",
            "x",
            "[");
    var random = new Random(2);
    for (int i = 0; i < 20_000; i++) {
      String text =
          random
              .ints(random.nextInt(14), 0, pieces.size())
              .mapToObj(pieces::get)
              .collect(joining());
      assertThat(masker.spans(text))
          .allMatch(
              span ->
                  0 <= span.start() && span.start() < span.end() && span.end() <= text.length());
    }
  }

  @Test
  void theQuickLookAtACellMissesNothing() {
    var digest = SecretDigest.of("fetched-9", new byte[32]);
    Masker all =
        new SecretMasker(
                Set.of(SECRET, "postgres", "123456789"),
                List.of((text, found) -> digest.find(text, new byte[32], found)))
            .with(List.of("Extra-77", "pw"))
            .withInputs(List.of("name", "42", "ü"));
    List<String> pieces =
        List.of(
            (SECRET
                    + "|postgres|12345|6789|fetched-9|Extra-77|RXh0cmEtNzc=|pw|name|4|2|ü|x|password|pwd|<pass>|</pass>"
                    + "|=|:|//|@|'|\"|\\|\n| |Bearer |sk-|AKIA|ABCDEFGHIJKLMNOP|0123456789abcdefABCDEF"
                    + "|AAAA\n-----END RSA PRIVATE KEY|s3://u|1://u"
                    + "|\033(B|\\e(B|\\033(B|#033(B|^[(B|\\u003d|\\x3d|&#61;|&amp;#61;|Extra\\u002d77|Bearer&nbsp;")
                .split("\\|"));
    var random = new Random(3);
    for (int i = 0; i < 20_000; i++) {
      String text =
          random.ints(random.nextInt(6), 0, pieces.size()).mapToObj(pieces::get).collect(joining());
      assertCellIsMaskedLikeARow(all, List.of("note", "pass", "token").get(i % 3), text);
    }
    assertThat(all.forCells("at").mask(new Printed("2026-01-01T10:00:00Z"))).isNull();
  }

  private record Printed(String printed) implements PrintedCell {
    @Override
    public JsonNode value() {
      return TextNode.valueOf(printed);
    }

    @Override
    public Utf8 text() {
      return Utf8.of(printed);
    }

    @Override
    public boolean isString() {
      return true;
    }
  }

  private static void assertCellIsMaskedLikeARow(Masker masker, String column, String text) {
    JsonNode cell = masker.forCells(column).mask(new Printed(text));
    assertThat(cell == null ? text : cell.textValue())
        .isEqualTo(
            masker.forRows(List.of(column)).apply(Json.array().add(text)).get(0).textValue());
  }

  @Test
  void aStoredSecretIsMaskedInHexOfEitherCase() {
    assertThat(
            new SecretMasker(Set.of("Zq81-secret"))
                .mask("5a7138312d736563726574 5A7138312D736563726574"))
        .isEqualTo(Secret.MASK + " " + Secret.MASK);
  }

  @Test
  void aRunsSecretInputIsMaskedEvenAsAnOrdinaryWord() {
    Masker masker = SecretMasker.PATTERNS_ONLY.withInputs(List.of("name", "42", "masked"));
    assertThat(
            masker
                .mask("login -pname a%20name 'name' rename names 420 42 [sluice:masked]")
                .replace(Secret.MASK, "*"))
        .isEqualTo("login -p* a%20* '*' rename names 420 * *");
    assertThat(masker.mask(Json.object().put("name", "name").put("exitCode", 42)))
        .isEqualTo(Json.object().put("name", Secret.MASK).put("exitCode", 42));
  }
}
