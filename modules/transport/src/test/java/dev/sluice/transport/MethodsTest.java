package dev.sluice.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.core.Json;
import dev.sluice.core.call.Caller;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.call.Gateway;
import dev.sluice.core.call.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;

class MethodsTest {
  @Test
  void imagesComeBesideTheTextAndAClientsNameIsOnlyALabel() {
    Gateway gateway = mock();
    when(gateway.call(any(), any()))
        .then(
            call ->
                new Outcome.Done(
                    Json.object().put("caller", call.<Caller>getArgument(0).name()),
                    List.of(new Outcome.Image("image/png", new byte[] {1, 2, 3})),
                    null));
    var exchange =
        new Exchange(
            Caller.agent("mcp", List.of("w")), new Cancellation(), _ -> {}, new ClientRequests());
    JsonNode content =
        new Methods(gateway, ToolSelection.DEFAULT)
            .answer(
                "tools/call",
                Json.object().put("name", "x"),
                new Client("shell\n1", Client.Forms.NONE),
                exchange)
            .path("content");
    assertThat(content.at("/0/text").asText()).isEqualTo("{\"caller\":\"mcp:shell-1\"}");
    assertThat(content.at("/1/data").asText()).isEqualTo("AQID");
  }
}
