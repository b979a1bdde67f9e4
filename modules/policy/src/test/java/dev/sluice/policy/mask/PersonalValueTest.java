package dev.sluice.policy.mask;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.area.Masker;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.text.Pseudonym;
import dev.sluice.core.text.Span;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PersonalValueTest {
  private final Masker masker =
      new PseudonymMasker(
          SecretMasker.PATTERNS_ONLY, value -> "<" + value.kind().label() + ">", Map.of());

  /** In each case, what stands between « and » is found, as that kind, and nothing else is. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "email|to '«ann.lee+shop@example.com»', <«o'brien@mail.example.co.uk»> and «stanisław.wójcik@wp.pl».",
        "email|Key (email)=(«Ann@Example.COM») exists; mailto:«bob@corp.test»?subject=x",
        "email|GET /users?q=a%20b&email%3D«ann%2Bx%40example.com»&page=2",
        "email|{\"text\":\"hello\\n«ann@example.com»\\nbye\"} user:«ann@example.com»:42 «4111111111111111@example.com»",
        "email|请联系«ann@example.com»谢谢",
        "phone|call «+44 20 7946 0958» after six, «+44 (0)20 7946 0958» 12 times, or «+14155552671».",
        "phone|«+55 (12) 3923-5555», «+1 555 010 1234», «+56 (0)2 635 4444», «+39 06 39733434», «+33.1.42.68.53.00», tel=«%2B442079460958»",
        "phone|«(415) 555-2671» or «415-555-2671» or «1-415-555-2671»",
        "card|«4111 1111 1111 1111» 12/26, «5500-0000-0000-0004», «3782 822463 10005», /cards/«3530111333300000»/x",
        "iban|«DE89370400440532013000», «GB82 WEST 1234 5698 7654 32» and «BE68 5390 0754 7034» EUR",
        "nationalid|«536-90-4399», «AB 12 34 56 C», «12345678Z», «X1234567L», «529.982.247-25», «756.9217.0769.85»",
        "none|git@github.com:org/repo deploy@web1.example.com:22 ssh://deploy@example.com/x getty@tty1.service",
        "none|icon@2x.png left-pad@1.3.0 chacha20-poly1305@openssh.com @Override a@b 50%40 root@localhost",
        "none|4111111111111112 0.4111111111111111 ORD-4111111111111111 1772359200123456 4006381333931 DE89370400440532013001",
        "none|trace_id=4111111111111111 {\"orderId\": \"4111111111111111\"} id 4111111111111111 /invoices/4111111111111111",
        "card|paid: «4111111111111111» card_id=«4111111111111111» to order «4111111111111111» id=«4111 1111 1111 1111»",
        "card|David: «4111111111111111» Sean: «4111111111111111» my card for this order: «4111111111111111»",
        "card|card_«4111111111111111» CC«4111111111111111» pan-«4111111111111111» «4111.1111.1111.1111»",
        "card|credit_card_«4111111111111111» card_number_«4111111111111111» creditCard«4111111111111111» userCardNo«4111111111111111»",
        "card|card_«4111-1111-1111-1111» card No.«4111111111111111» card_«4111111111111111»_exp CARD«3782 822463 10005» pan=«4111111111111111»-1225",
        "none|discard_4111111111111111 Japan-4111111111111111 traceSpan4111111111111111 card_41111111111111111 card_4111111111111112",
        "card|%B«4111111111111111»^LEE/ANN^2512101? ;«4111111111111111»=2512101?",
        "none|span_4111111111111111 9acc4111111111111111 cc4111111111111111ab 1.4111.1111.1111.1111",
        "card|a%20«4111111111111111» b%3D«4111111111111111» number=«4111+1111+1111+1111»&again=«4111%201111%201111%201111»",
        "none|order: 4111111111111111 UserID: 4111111111111111 Order #4111111111111111 card declined, order_id: 4111111111111111",
        "none|2026-03-01 10:00:00+01 10:00:00 +1000 2026 1.2.3+20260301 +48.858370 +2026-03-01 10:00 +1772359200 +1 234 567",
        "none|000-12-3456 123-456-7890 192.168.100.1000 12345678A 529.982.247-26 1e+10000000 @@ -1,2 +1,3 @@",
      })
  void findsPersonalValuesAndNothingElse(String line) {
    String[] kindAndText = line.split("\\|", 2);
    assertThat(masker.mask(kindAndText[1].replaceAll("[«»]", "")))
        .isEqualTo(kindAndText[1].replaceAll("«[^»]*»", "<" + kindAndText[0] + ">"));
  }

  @Test
  void aCutNeverShowsPartOfAValue() {
    String text = "password=Tr0ub4dor3 ann@example.com end";
    assertThat(masker.maskPart(text, new Span(12, 25))).isEqualTo(Secret.MASK + " <email>");
    assertThat(masker.maskPart(text, new Span(25, text.length()))).isEqualTo("<email> end");
  }

  @Test
  void aValueThatWasPassedBackIsReplacedInAnyFormThatTheReplyRepeats() {
    var name = new Pseudonym(Pseudonym.Kind.PERSONAL, "k3x9q2ab");
    Masker passing =
        new PseudonymMasker(SecretMasker.PATTERNS_ONLY, _ -> "<email>", Map.of("Ann O'Lee", name));
    assertThat(
            passing
                .mask("ANN O'LEE, 'Ann O''Lee', ?q=Ann+O%27Lee, QW5uIE8nTGVl, Ann O'Leery")
                .replace(name.toString(), "*"))
        .isEqualTo("*, '*', ?q=*, *, Ann O'Leery");
  }

  @Test
  void namesAndCardNumbersInJsonAreReplaced() {
    assertThat(
            masker.mask(
                Json.parse(
                    "{\"ann@example.com\":{\"pan\":4111111111111111,\"total\":4111111111111111}}",
                    "test")))
        .hasToString("{\"<email>\":{\"pan\":\"<card>\",\"total\":4111111111111111}}");
    assertThat(masker.mask(Json.parse("{\"card\":{\"number\":4111111111111111}}", "test")))
        .hasToString("{\"card\":{\"number\":\"<card>\"}}");
  }

  @Test
  void aColumnOfIdsHoldsNoCardButAMixedOneMay() {
    var random = new Random(6);
    String card = "4111111111111111";
    List<String> ids =
        random
            .longs(300, 1_000_000_000_000_000L, 9_999_999_999_999_999L)
            .mapToObj(String::valueOf)
            .toList();
    List<String> times =
        random
            .longs(300, 1_700_000_000_000_000L, 1_800_000_000_000_000L)
            .mapToObj(String::valueOf)
            .toList();
    List<String> cards =
        random
            .longs(600, 4_000_000_000_000_000L, 5_000_000_000_000_000L)
            .mapToObj(String::valueOf)
            .filter(number -> !masker.mask(number).equals(number))
            .toList();
    assertThat(ids).anyMatch(id -> !masker.mask(id).equals(id));
    assertThat(shown("ref", ids, List.of())).isEqualTo(ids);
    assertThat(shown("ref", ids, cards)).doesNotContainAnyElementsOf(cards);
    assertThat(shown("ref", times, List.of(card))).doesNotContain(card);
    assertThat(shown("ref", ids, List.of("paid by phone", card))).doesNotContain(card);
    assertThat(shown("card_number", ids, List.of(card))).doesNotContain(card);
  }

  @Test
  void aColumnOfPartNumbersHoldsNoSpanishId() {
    var random = new Random(7);
    List<String> codes =
        random
            .ints(4_000, 10_000_000, 100_000_000)
            .mapToObj(number -> number + "" + (char) random.nextInt('A', 'Z' + 1))
            .toList();
    List<String> valid = codes.stream().filter(code -> !masker.mask(code).equals(code)).toList();
    List<String> few = codes.subList(0, 300);
    assertThat(few).containsAnyElementsOf(valid);
    assertThat(shown("ref", codes, List.of())).isEqualTo(codes);
    assertThat(shown("ref", few, List.of("A-17"))).containsAll(few);
    for (String name : List.of("part_no", "partNumber", "SKU")) {
      assertThat(shown(name, valid, List.of())).isEqualTo(valid);
    }
    for (String name : List.of("dni", "NIF", "national_id", "clienteDni")) {
      assertThat(shown(name, codes, List.of())).doesNotContainAnyElementsOf(valid);
    }
    for (String name : List.of("ref", "customer_id", "counterpart_no")) {
      assertThat(shown(name, few, valid)).doesNotContainAnyElementsOf(valid);
      assertThat(shown(name, valid.subList(0, 1), List.of())).containsExactly("<nationalid>");
    }
    assertThat(shown("ref", few, List.of("by phone"))).doesNotContainAnyElementsOf(valid);
  }

  private List<String> shown(String column, List<String> some, List<String> more) {
    ObjectNode table = Json.object();
    table.putArray("columns").add(column);
    ArrayNode rows = table.putArray("rows");
    Stream.concat(some.stream(), more.stream()).forEach(value -> rows.addArray().add(value));
    return masker.mask(table).path("rows").valueStream().map(row -> row.get(0).asText()).toList();
  }

  @Test
  void survivesAnyMixOfItsOwnTriggers() {
    List<String> pieces =
        List.of(
            "@",
            "%40",
            "%2B",
            "%",
            "+",
            "+44",
            "(",
            "(0)",
            ")",
            " ",
            "-",
            ".",
            "4111",
            "1111",
            "0",
            "415",
            "555",
            "DE89",
            "example.com",
            "ann",
            "\\",
            "n",
            "'",
            "X",
            "card_",
            "\033[0m",
            "\\u0040",
            "&#43;",
            ":");
    var random = new Random(3);
    for (int i = 0; i < 30_000; i++) {
      String text =
          random
              .ints(random.nextInt(16), 0, pieces.size())
              .mapToObj(pieces::get)
              .collect(joining());
      int end = 0;
      for (PersonalValue value : PersonalValue.in(text)) {
        assertThat(value.span().start()).as(text).isBetween(end, value.span().end() - 1);
        end = value.span().end();
      }
      assertThat(end).isLessThanOrEqualTo(text.length());
    }
  }

  /** -Dordinary.rows=1000000 is the full run. */
  @Test
  void ordinaryDataStaysWhole() {
    var random = new Random(4);
    List<String> words =
        List.of(
            "the order was shipped late token price secret garden key account reset Top Movie approved user"
                .split(" "));
    UnaryOperator<ArrayNode> mask =
        masker.forRows(
            List.of(
                "id",
                "uuid",
                "created",
                "micros",
                "amount",
                "ratio",
                "version",
                "sha",
                "ip",
                "ean",
                "sku",
                "order_no",
                "token",
                "note",
                "position",
                "line"));
    for (int i = 0; i < Integer.getInteger("ordinary.rows", 10_000); i++) {
      Instant time =
          Instant.ofEpochSecond(
              random.nextLong(1_000_000_000L, 1_900_000_000L), random.nextInt(1_000_000) * 1000L);
      ArrayNode row =
          Json.strings(
              List.of(
                  String.valueOf(random.nextLong(Long.MAX_VALUE)),
                  new UUID(random.nextLong(), random.nextLong()).toString(),
                  time.toString(),
                  String.valueOf(ChronoUnit.MICROS.between(Instant.EPOCH, time)),
                  BigDecimal.valueOf(random.nextLong(-100_000_000_000L, 100_000_000_000L), 2)
                      .toPlainString(),
                  String.valueOf(random.nextDouble()),
                  "%d.%d.%d+%d"
                      .formatted(
                          random.nextInt(30),
                          random.nextInt(300),
                          random.nextInt(3000),
                          time.getEpochSecond()),
                  HexFormat.of().withUpperCase().toHexDigits(random.nextLong()),
                  random.ints(4, 0, 256).mapToObj(String::valueOf).collect(joining(".")),
                  String.valueOf(random.nextLong(4_000_000_000_000L, 5_000_000_000_000L)),
                  "sk-%d-blue-xl-cotton-shirt".formatted(random.nextInt(100_000)),
                  String.valueOf(random.nextLong(1_000_000_000_000_000L, 9_999_999_999_999_999L)),
                  List.of("USDC", "WBTC", "ETH", "wstETH", "the").get(random.nextInt(5)),
                  random.ints(8, 0, words.size()).mapToObj(words::get).collect(joining(" ")),
                  String.format(
                      Locale.ROOT,
                      "%+.6f %+.6f",
                      random.nextDouble(-90, 90),
                      random.nextDouble(-180, 180)),
                  "%s +0100 GET /orders/%d 200 %d"
                      .formatted(
                          time.toString().replace('T', ' '),
                          random.nextInt(1 << 30),
                          random.nextInt(99_999))));
      assertThat(mask.apply(row)).isEqualTo(row);
    }
  }
}
