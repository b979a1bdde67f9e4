package dev.sluice.core.text;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.Json;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CsvTest {
  @Test
  void tellsNullFromEmptyTextAndANumberFromAFormula() {
    assertThat(
            Csv.record(
                Json.parse("[null, \"\", -1e30, \"-1.5\", \"-1.\", true, [1, 2], null]", "row")))
        .isEqualTo(",\"\",-1E+30,-1.5,'-1.,true,\"[1,2]\",");
    assertThat(Csv.record(List.of())).isEmpty();
  }

  @Test
  void guardsAndQuotesAnyText() {
    int[] characters = "--12.=+@ \t\r\n\u2003\u0001,;\"'aé😀".codePoints().toArray();
    var random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      String text =
          random
              .ints(1 + random.nextInt(5), 0, characters.length)
              .mapToObj(at -> Character.toString(characters[at]))
              .collect(joining());
      boolean formula =
          text.matches("(?s)\\p{javaWhitespace}*[=+@-].*|[\t\r].*\\P{javaWhitespace}.*")
              && !text.matches("-\\d+(\\.\\d+)?");
      String guarded = formula ? "'" + text : text;
      assertThat(Csv.record(Json.array().add(text)))
          .isEqualTo(
              guarded.matches("[^,;\"\t\r\n]*")
                  ? guarded
                  : '"' + guarded.replace("\"", "\"\"") + '"');
    }
  }
}
