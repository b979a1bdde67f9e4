package dev.sluice.shell.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Json;
import org.junit.jupiter.api.Test;

class TextViewTest {
  @Test
  void aTableThatIsTooWideIsShownARowAtATime() {
    JsonNode result =
        Json.parse(
            "{\"columns\":[\"名前\",\"body\"],\"rows\":[[null,\"%s\\nend\"]]}"
                .formatted("x".repeat(70)),
            "test");

    assertThat(TextView.of(result, new OutputStyle(false, () -> 72, OutputStyle.Layout.AUTO)))
        .containsExactly(
            "─[ 1 ]──────────────",
            "名前 │ NULL",
            "body │ " + "x".repeat(70),
            "     │ end",
            "(1 row)");
  }

  @Test
  void aSampleReadsFromBeforeToAfterAndEachCheckIsATable() {
    JsonNode result =
        Json.parse(
            """
            {"sample": [{"table": "t", "before": [{"id": 1, "v": "a "}], "after": [{"id": 1, "v": null}, {"id": 2, "v": "b"}]}],
             "checks": [{"columns": ["n"], "rows": [[3]]}]}""",
            "test");

    assertThat(String.join("\n", TextView.of(result, OutputStyle.PLAIN)))
        .isEqualTo(
            """
            sample:
              - table: t
                        id  v
                ──────  ──  ───────────
                update   1  "a " → NULL
                insert   2  b
            checks:
              - n
                ─
                3
                (1 row)""");
  }

  @Test
  void onlyDiffsAreColouredAsDiffs() {
    var style = new OutputStyle(true, () -> 80, OutputStyle.Layout.AUTO);

    assertThat(TextView.of(Json.object().put("diff", "@@ -1 +1 @@\n-old\n+new\033[2J"), style))
        .contains("  \033[31m-old\033[0m", "  \033[32m+new\\u001b[2J\033[0m");
    assertThat(TextView.of(Json.object().put("stdout", "-rw a\n-rw b"), style)).contains("  -rw a");
  }

  @Test
  void alignsWideTextAndNumbersAndShowsControlCharacters() {
    JsonNode result =
        Json.parse(
            """
        {"columns":[{"name":"city"},{"name":"total"}],"rows":[["東京","523.06"],["a\\u202e\\n",null]],"rowCount":2,"truncated":true,"nextOffset":2}""",
            "test");
    assertThat(TextView.of(result, OutputStyle.PLAIN))
        .containsExactly(
            "city        total",
            "─────────  ──────",
            "東京       523.06",
            "a\\u202e\\n    NULL",
            "(2 rows; there are more: --offset 2)");
  }
}
