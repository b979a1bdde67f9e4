package dev.sluice.policy.mask;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.area.Masker;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.text.Pseudonym;
import dev.sluice.core.text.Span;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlainTextTest {
  private static final Pseudonym NAME = new Pseudonym(Pseudonym.Kind.PERSONAL, "k3x9q2ab");

  private final Masker masker =
      new PseudonymMasker(
          new SecretMasker(Set.of("Zq81+stored")),
          value -> "«" + value.value() + "»",
          Map.of("Ann Lee", NAME));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ~[36mphone=~[0m+14155552671 ~[36memail=~[0mbob@gmail.com ~[36mpassword=~[0mXk29fjq8Lm2 | ~[36mphone=~[0m«+14155552671» ~[36memail=~[0m«bob@gmail.com» ~[36mpassword=~[0m*
          to ~[1mbob@~[01;31m~[Kgmail~[m~[K.com~(B~[m. | to ~[1m«bob@gmail.com»~(B~[m.
          ~[1mbob@gmail.com~[0mand 4111111111111111~[0mand | ~[1m«bob@gmail.com»~[0mand «4111111111111111»~[0mand
          ~[36mtrace_id=~[0m4111111111111111 ~[36mtoken=~[0mUSDC | ~[36mtrace_id=~[0m4111111111111111 ~[36mtoken=~[0mUSDC
          ann~[20G+14155552671 | ann~[20G«+14155552671»
          {"phone":"\\u002B14155552671"} &#x2B;14155552671 | {"phone":"«+14155552671»"} «+14155552671»
          \\u003cbob\\u0040gmail.com\\u003e bob&#64;gmail.com | \\u003c«bob@gmail.com»\\u003e «bob@gmail.com»
          {\\u0022password\\u0022:\\u0022a b\\u0022} | {\\u0022password\\u0022:\\u0022*\\u0022}
          {&quot;password&quot;:&quot;a&amp;b&quot;} | {&quot;password&quot;:&quot;*&quot;}
          {\\u0022password\\u0022:\\u0022a\\\\\\u0022b\\u0022} | {\\u0022password\\u0022:\\u0022*\\u0022}
          {"password":"a\\u0022b"} | {"password":"*"}
          <b>Password:&nbsp;</b> \\u0022@example.com ~[1mgit@github.com:a/b | <b>Password:&nbsp;</b> \\u0022@example.com ~[1mgit@github.com:a/b
          """)
  void codesAndEscapesHideNothing(String text, String shown) {
    assertThat(masker.mask(text.replace('~', '\033')))
        .isEqualTo(shown.replace('~', '\033').replace("*", Secret.MASK));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INF phone=+14155552671 email=bob@gmail.com to=\"<stanisław@wp.pl>\"",
        "paid 4111 1111 1111 1111 from DE89370400440532013000 by 536-90-4399",
        "got Zq81+stored for Ann Lee.",
        "4111111111111112 at 2026-03-01T10:00:00+01 ssh://deploy@localhost"
      })
  void aTextIsMaskedAlikeWithCodesAndEscapesAnywhereInIt(String line) {
    var random = new Random(7);
    for (int i = 0; i < 1_000; i++) {
      String written = disguised(line, random);
      assertThat(new PlainText(masker.mask(written)).text())
          .as(written)
          .isEqualTo(masker.mask(line));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "password=QZQZQZ n=1",
        "{\"api_key\": \"QZ QZ\"}",
        "postgres://app:QZQZ@db/shop",
        "got ghp_QZQZQZQZQZQZQZQZQZQZQZQZ"
      })
  void noPartOfACredentialShowsWithCodesAndEscapesAnywhereInIt(String line) {
    var random = new Random(8);
    for (int i = 0; i < 1_000; i++) {
      String written = disguised(line, random);
      assertThat(new PlainText(masker.mask(written)).text()).as(written).doesNotContain("Q", "Z");
    }
  }

  private static String disguised(String line, Random random) {
    List<String> escs =
        List.of("\033", "\\u001b", "\\\\u001B", "\\x1b", "\\033", "\\e", "#033", "^[");
    List<String> escapes = List.of("\\u%04X", "&#%d;", "&#x%x;");
    var written = new StringBuilder();
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      if (random.nextInt(12) == 0) {
        written.append(escs.get(random.nextInt(escs.size()))).append("[01;31m");
      }
      written.append(
          random.nextInt(12) == 0
              ? escapes.get(random.nextInt(escapes.size())).formatted((int) c)
              : String.valueOf(c));
    }
    return written.toString();
  }

  @Test
  void aCutNeverShowsPartOfAColouredValue() {
    String text = "password=\033[0mXk29fjq8Lm2 bob\033[1m@gmail.com";
    assertThat(masker.maskPart(text, new Span(15, 27))).isEqualTo(Secret.MASK + " «bob@gmail.com»");
  }

  @Test
  @Timeout(20)
  void takesLinearTime() {
    for (String piece :
        List.of(
            "\\",
            "\033[1;",
            "&amp;",
            "a41111111111111112",
            "i:1;s:1:\"a\";s:",
            "\033[0m+14155552671 ",
            "\\u0022a\\u0022:")) {
      assertThat(masker.mask(piece.repeat(100_000))).isNotEmpty();
    }
  }
}
