package dev.sluice.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    --workspace live db schema shop    | db schema shop --workspace live
    --workspace=live mcp               | mcp --workspace=live
    --workspace live db schema --help  | db schema --help
    --workspace live                   | --workspace live
    db schema --workspace live --json  | db schema --workspace live --json
    """)
  void theWorkspaceMayComeBeforeTheCommand(String typed, String meant) {
    assertThat(Main.withWorkspaceLast(List.of(typed.split(" "))))
        .isEqualTo(List.of(meant.split(" ")));
  }
}
