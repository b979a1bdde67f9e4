package dev.sluice.policy.mask;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.area.Masker;
import dev.sluice.core.saved.Secret;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Names such as {@code token}, under which only the value tells a secret from ordinary data. */
class DoubtfulNamesTest {
  private static final List<String> NAMES =
      List.of(
          "token Token credentials credential authorization Authorization cookie Cookie Set-Cookie user_token deviceToken otp_token pin_token has_token trade_api_secret password"
              .split(" "));
  private static final List<String> PLACES =
      List.of(
          "%s=%s",
          "%s: %s",
          "app:\n  %s: %s\n",
          "export %s='%s'",
          "{\"%s\": \"%s\"}",
          "curl -H '%s: %s' https://example.com",
          "12:00:01 INFO using %s: \"%s\" today");
  private static final List<String> WORDS =
      List.of(
          "sunshine marmalade dragon correct battery staple purple falcon winter orange"
              .split(" "));

  private final Masker masker = SecretMasker.PATTERNS_ONLY;
  private final Random random = new Random(5);

  private List<String> secrets() {
    return List.of(
        words(1, ""),
        words(2, "-"),
        words(3, "_"),
        words(3, "."),
        words(3, " "),
        "Correct " + words(3, " "),
        words(1, "") + random.nextInt(100),
        words(2, ":"),
        words(2, "/"),
        "admin " + words(1, ""),
        "Basic " + words(1, ""),
        "Token " + words(1, ""),
        "sid=" + words(1, ""),
        new UUID(random.nextLong(), random.nextLong()).toString(),
        of("0123456789", 4),
        of("0123456789", 6),
        of("0123456789abcdef", 6),
        of("0123456789ABCDEF", 8),
        of("abcdefghijklmnopqrstuvwxyz", 10),
        of("ABCDEFGHJKLMNPQRSTUVWXYZ", 6),
        of("ABCDEFGHJKLMNPQRSTUVWXYZ", 4) + "-" + of("ABCDEFGHJKLMNPQRSTUVWXYZ", 4),
        of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+/", 12));
  }

  /** -Dsecret.rounds=300 is a long run. */
  @Test
  void whatCouldBeASecretIsMaskedInEveryPlace() {
    var shown = new ArrayList<String>();
    for (int round = 0; round < Integer.getInteger("secret.rounds", 3); round++) {
      for (String secret : secrets()) {
        for (String name : NAMES) {
          Stream.concat(
                  Stream.of(
                      masker.mask(Json.object().put(name, secret)).toString(),
                      column(name, List.of(secret)).toString()),
                  PLACES.stream().map(place -> masker.mask(place.formatted(name, secret))))
              .filter(text -> text.contains(secret))
              .forEach(shown::add);
        }
      }
    }
    assertThat(shown).isEmpty();
  }

  @Test
  void aColumnOfOrdinaryWordsKeepsItsLongerOnesToo() {
    List<String> words =
        List.of("the", "quick", "network", "jumped", "over", "marmalade", "hunter2");
    assertThat(column("token", words))
        .containsExactly("the", "quick", "network", "jumped", "over", "marmalade", Secret.MASK);
    assertThat(column("token", WORDS)).containsOnly(Secret.MASK);
    assertThat(column("access_token", words)).containsOnly(Secret.MASK);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "token|BTC|ETH|USDT|USDC|SOL|DOGE|LINK|PENDLE|RENDER|JitoSOL|ETH/USDT|Bitcoin|Basic Attention Token",
        "token|The|company|said|on|Tuesday|that|its|results|,|in|2024|don't|reflect|U.S.|strengths|[CLS]|##ing|Ġworld|3.5|well-known|user|key|algorithm|iPhone",
        "prior_authorization|approved|PA-2024-001234|awaiting documents|on file|N/A|in progress",
        "credentials|MD|RN, BSN|PhD|DO|PharmD|FNP-BC|APRN-CNP|MD PhD"
      })
  void anOrdinaryColumnStaysWholeButASecretInItDoesNot(String line) {
    List<String> parts = List.of(line.split("\\|"));
    List<String> values = parts.subList(1, parts.size());
    assertThat(column(parts.getFirst(), values)).isEqualTo(values);
    for (String secret :
        List.of(
            "hunter2",
            "admin/admin",
            "Marmalade!",
            "correct-horse-battery",
            "QXKZ-PWRT",
            "482a91")) {
      var mixed = new ArrayList<>(values);
      mixed.add(secret);
      assertThat(column(parts.getFirst(), mixed).getLast()).as(secret).isEqualTo(Secret.MASK);
    }
  }

  @Test
  void aColumnOfShortRandomCodesHoldsNoSymbols() {
    for (String alphabet : List.of("ABCDEFGHJKLMNPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz")) {
      assertThat(column("token", Stream.generate(() -> of(alphabet, 5)).limit(30).toList()))
          .containsOnly(Secret.MASK);
    }
  }

  private List<String> column(String name, List<String> values) {
    ObjectNode table = Json.object();
    table.putArray("columns").add(name);
    table.set("rows", Json.array(values, value -> Json.array().add(value)));
    return masker.mask(table).path("rows").valueStream().map(row -> row.get(0).asText()).toList();
  }

  private String words(int count, String separator) {
    return random.ints(count, 0, WORDS.size()).mapToObj(WORDS::get).collect(joining(separator));
  }

  private String of(String alphabet, int length) {
    return random
        .ints(length, 0, alphabet.length())
        .mapToObj(i -> alphabet.substring(i, i + 1))
        .collect(joining());
  }
}
