package dev.sluice.core.text;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.Json;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class YamlTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      [&a [1], &b [*a, *a], [*b]]                      | [[1],[[1],[1]],[[[1],[1]]]]
      [&s v, &b {k: *s}, *b]                           | ["v",{"k":"v"},{"k":"v"}]
      [&a {x: 1, y: 1}, &b {y: 2, <<: *a}, {<<: [*b, *a]}] | [{"x":1,"y":1},{"y":2,"x":1},{"y":2,"x":1}]
      [no, 1.50, 12345678901234567890123]              | ["no",1.50,12345678901234567890123]
      """)
  void readsAliasesMergesAndExactNumbers(String yaml, String json) {
    assertThat(Json.write(Yaml.parse(yaml, "f"))).isEqualTo(json);
  }

  @Test
  void refusesWhatItCannotReadFaithfully() {
    assertThatThrownBy(() -> Yaml.parse("a: 1\na: 2", "f"))
        .hasMessageContainingAll("line 2", "Duplicate");
    assertThatThrownBy(() -> Yaml.parse("a: &a [*a]", "f")).hasMessageContaining("anchor a");
    String bomb =
        IntStream.range(1, 40)
            .mapToObj(i -> "- &a%d [*a%d, *a%d]".formatted(i, i - 1, i - 1))
            .collect(joining("\n", "- &a0 x\n", ""));
    assertThatThrownBy(() -> Yaml.parse(bomb, "f")).hasMessageContaining("1,000,000");
  }
}
