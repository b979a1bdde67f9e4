package dev.sluice.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Digests;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.saved.Stored;
import java.time.Duration;

/** Queues calls that a person must approve. */
final class Approvals {
  private static final int MAX_WAITING = 100;

  @Stored(id = "approval", label = "approval")
  record Waiting(String id, String caller, String tool, String fingerprint, JsonNode preview) {}

  private Approvals() {}

  /** Returns if a person has approved this plan. */
  static void require(Call call, String fingerprint, ObjectNode preview) {
    String id =
        Digests.sha256Hex((call.caller().principal() + fingerprint).getBytes(UTF_8))
            .substring(0, 12);
    var waiting =
        new Waiting(
            id, call.caller().name(), call.tool().name(), fingerprint, call.masker().mask(preview));
    var _ =
        call.entries(
            entries -> {
              if (entries.find(Waiting.class, id).isEmpty()
                  && entries.newest(Waiting.class, MAX_WAITING).size() == MAX_WAITING) {
                throw new SluiceException(
                    ErrorCode.RATE_LIMITED,
                    MAX_WAITING + " calls are already waiting for approval.");
              }
              entries.put(id, waiting, Duration.ofHours(1));
              return id;
            });
    throw new SluiceException(ErrorCode.APPROVAL_REQUIRED, "A person must approve this call.")
        .attach(Json.object().put("approval", id).set("preview", preview));
  }
}
