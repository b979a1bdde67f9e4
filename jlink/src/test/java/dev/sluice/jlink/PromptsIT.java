package dev.sluice.jlink;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.testkit.McpClient;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(180)
class PromptsIT {
  private static final Pattern TOOL_NAME = Pattern.compile("\\b[a-z]+(_[a-z]+)+\\b");

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyPromptNamesOnlyToolsThatExist(boolean stateless, @TempDir Path folder) {
    try (McpClient client = new Image(folder).startMcp("--tools", "all")) {
      ObjectNode base = Json.object();
      if (stateless) {
        base.putObject("_meta")
            .put("io.modelcontextprotocol/protocolVersion", "2026-07-28")
            .putObject("io.modelcontextprotocol/clientCapabilities");
      } else {
        assertThat(client.initialize().path("capabilities").has("prompts")).isTrue();
      }
      List<String> tools =
          client
              .request("tools/list", base)
              .at("/result/tools")
              .valueStream()
              .map(tool -> tool.path("name").asText())
              .toList();
      JsonNode prompts = client.request("prompts/list", base).at("/result/prompts");
      assertThat(prompts).hasSize(6);

      for (JsonNode prompt : prompts) {
        ObjectNode params = base.deepCopy().put("name", prompt.path("name").asText());
        prompt
            .path("arguments")
            .forEach(
                argument ->
                    params
                        .withObjectProperty("arguments")
                        .put(argument.path("name").asText(), "100% $1"));
        String text =
            client.request("prompts/get", params).at("/result/messages/0/content/text").asText();

        assertThat(text).endsWith(": 100% $1");
        assertThat(TOOL_NAME.matcher(text).results().map(MatchResult::group))
            .isNotEmpty()
            .isSubsetOf(tools);
      }
      for (String name : List.of("incident", "no such prompt")) {
        assertThat(
                client
                    .request("prompts/get", base.deepCopy().put("name", name))
                    .at("/error/code")
                    .asInt())
            .isEqualTo(-32602);
      }
    }
  }
}
