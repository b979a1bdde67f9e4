package dev.sluice.shell;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Consent;
import dev.sluice.core.call.Outcome;
import dev.sluice.core.call.Request;
import dev.sluice.shell.render.TextView;
import java.util.List;
import java.util.Locale;

/** Shows a request for approval in full, and records the answer that a person types. */
record ApprovalPrompt(Operator operator, Screen.Keyboard keyboard) {
  private static final int LINES_AT_A_GLANCE = 20;

  /** The outcome is {@code Done} only if they approved. */
  Outcome ask(String id) {
    ObjectNode named = Json.object().put("approval", id);
    Outcome request = operator.call(Request.of("approval_get", named));
    if (!(request instanceof Outcome.Done)) {
      return request;
    }
    show(request.json());
    String answer =
        keyboard
            .ask("Approve it? (d denies it) [y/N] ")
            .orElse("")
            .strip()
            .toLowerCase(Locale.ROOT);
    return switch (answer) {
      case "y", "yes" ->
          operator.call(Request.of("approval_approve", named).with(new Consent.Approving(id)));
      case "d", "deny" -> deny(named);
      default ->
          Outcome.of(
              new SluiceException(
                  ErrorCode.APPROVAL_REQUIRED,
                  "Not approved. The request " + id + " still waits."));
    };
  }

  /** Who asked for what comes last, where no preview can push it off the screen. */
  private void show(ObjectNode request) {
    List<String> preview =
        TextView.ofWhole(
            Json.object().set("preview", request.path("preview")),
            operator.screen().display().look());
    operator.screen().print(preview);
    operator
        .screen()
        .print(
            TextView.of(
                request
                    .deepCopy()
                    .retain(
                        "approval",
                        "caller",
                        "workspace",
                        "tool",
                        "target",
                        "run",
                        "step",
                        "why",
                        "fingerprint",
                        "requestedAt")));
    if (preview.size() > LINES_AT_A_GLANCE
        || preview.stream().mapToInt(String::length).sum() > LINES_AT_A_GLANCE * 80) {
      operator
          .screen()
          .print(
              List.of(
                  "The preview has " + preview.size() + " lines. Scroll up to read all of it."));
    }
  }

  private Outcome deny(ObjectNode named) {
    keyboard
        .ask("Reason for the caller: ")
        .filter(reason -> !reason.isBlank())
        .ifPresent(reason -> named.put("reason", reason));
    Outcome denied = operator.call(Request.of("approval_deny", named));
    return denied instanceof Outcome.Done
        ? Outcome.of(SluiceException.denied("The request is denied."))
        : denied;
  }
}
