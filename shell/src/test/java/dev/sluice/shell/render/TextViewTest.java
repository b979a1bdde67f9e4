package dev.sluice.shell.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Json;
import org.junit.jupiter.api.Test;

class TextViewTest {
  @Test
  void alignsWideTextAndNumbersAndShowsControlCharacters() {
    JsonNode result =
        Json.parse(
            """
        {"columns":[{"name":"city"},{"name":"total"}],"rows":[["東京","523.06"],["a\\u202e\\n",null]],"rowCount":2,"truncated":true,"nextOffset":2}""",
            "test");
    assertThat(TextView.of(result))
        .containsExactly(
            "city        total",
            "─────────  ──────",
            "東京       523.06",
            "a\\u202e\\n    NULL",
            "(2 rows; there are more: --offset 2)");
  }
}
