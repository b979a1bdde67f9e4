package dev.sluice.core.call;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a call ended. Its JSON is masked and cut to size; front ends only render it. */
public sealed interface Outcome {
  ObjectNode json();

  /**
   * The preview in the JSON, unmasked and uncut. It is there only for a front end that shows it to
   * the person who decides: at a terminal, in the console, or in a form that the operator has
   * allowed.
   */
  default @Nullable ApproverView approverView() {
    return null;
  }

  record Done(ObjectNode json, List<Image> images, @Nullable ApproverView approverView)
      implements Outcome {
    public Done(ObjectNode json) {
      this(json, List.of(), null);
    }
  }

  record NeedsConfirmation(ObjectNode json, @Nullable ApproverView approverView)
      implements Outcome {
    public String text() {
      return json.path("confirmation_text").asText();
    }
  }

  record NeedsApproval(ObjectNode json, @Nullable ApproverView approverView) implements Outcome {}

  record Denied(ObjectNode json) implements Outcome {}

  record Failed(ErrorCode code, ObjectNode json) implements Outcome {}

  record Image(String mediaType, byte[] content) {}

  static Outcome failure(ErrorCode code, ObjectNode json) {
    return failure(code, json, null);
  }

  static Outcome failure(ErrorCode code, ObjectNode json, @Nullable ApproverView view) {
    return switch (code) {
      case CONFIRMATION_REQUIRED -> new NeedsConfirmation(json, view);
      case APPROVAL_REQUIRED -> new NeedsApproval(json, view);
      case POLICY_DENIED, CAP_DENIED -> new Denied(json);
      default -> new Failed(code, json);
    };
  }

  static Outcome of(SluiceException failure) {
    return failure(failure.code(), failure.toJson());
  }
}
