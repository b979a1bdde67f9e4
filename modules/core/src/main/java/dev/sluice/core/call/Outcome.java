package dev.sluice.core.call;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import java.util.List;

/** How a call ended. Its JSON is masked and cut to size; front ends only render it. */
public sealed interface Outcome {
  ObjectNode json();

  record Done(ObjectNode json, List<Image> images) implements Outcome {}

  record NeedsConfirmation(ObjectNode json) implements Outcome {
    public String text() {
      return json.path("confirmation_text").asText();
    }
  }

  record NeedsApproval(ObjectNode json) implements Outcome {}

  record Denied(ObjectNode json) implements Outcome {}

  record Failed(ErrorCode code, ObjectNode json) implements Outcome {}

  record Image(String mediaType, byte[] content) {}

  static Outcome failure(ErrorCode code, ObjectNode json) {
    return switch (code) {
      case CONFIRMATION_REQUIRED -> new NeedsConfirmation(json);
      case APPROVAL_REQUIRED -> new NeedsApproval(json);
      case POLICY_DENIED, CAP_DENIED -> new Denied(json);
      default -> new Failed(code, json);
    };
  }

  static Outcome of(SluiceException failure) {
    return failure(failure.code(), failure.toJson());
  }
}
