package dev.sluice.shell;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Outcome;
import dev.sluice.core.call.Request;
import dev.sluice.shell.render.TerminalText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Follows a run to its end, asking at a terminal whatever its steps need to have answered.
 *
 * @param workspace the one that the command named, if any
 */
record RunFollower(Operator operator, @Nullable String workspace) {
  private static final int DAY_MS = 86_400_000;

  /** Anything but success is a failure, so that a script stops there. */
  Outcome follow(Outcome started) {
    Outcome latest = started;
    String run = started.json().path("run").asText();
    Screen.Keyboard keyboard = operator.screen().keyboard();
    while (latest instanceof Outcome.Done) {
      ObjectNode view = latest.json();
      String status = view.path("status").asText();
      if (status.equals("running")) {
        latest = await(run);
      } else if (!status.equals("waiting") || keyboard == null) {
        return ending(view);
      } else if (view.has("approval")) {
        Outcome answer = new ApprovalPrompt(operator, keyboard).ask(view.path("approval").asText());
        if (answer instanceof Outcome.NeedsApproval) {
          return ending(view);
        }
        latest = await(run);
      } else {
        operator.screen().print(TerminalText.line(view.at("/waiting/message").asText()));
        latest = operator.callAsking(Request.of("flow_resume_run", named(run)), keyboard);
      }
    }
    return latest;
  }

  /** Ctrl-C cancels the run, not only the watching of it. */
  private Outcome await(String run) {
    Outcome outcome =
        operator.call(
            Request.of("flow_get_run", named(run).put("waitMs", DAY_MS).put("timeoutMs", DAY_MS)));
    return outcome instanceof Outcome.Failed failed && failed.code() == ErrorCode.CANCELLED
        ? operator.call(Request.of("flow_cancel_run", named(run)))
        : outcome;
  }

  private ObjectNode named(String run) {
    return Json.object().put("run", run).put("workspace", workspace);
  }

  private static Outcome ending(ObjectNode view) {
    view.path("steps")
        .forEach(
            step -> ((ObjectNode) step).remove(List.of("input", "output", "error", "startedAt")));
    view.remove(List.of("inputs", "hint"));
    String status = view.path("status").asText();
    JsonNode failure = view.path("failure");
    SluiceException why =
        switch (status) {
          case "succeeded" -> null;
          case "failed" ->
              new SluiceException(
                      ErrorCode.valueOf(failure.path("code").asText()),
                      "Step '"
                          + failure.path("step").asText()
                          + "' failed: "
                          + failure.path("message").asText())
                  .hint(failure.path("hint").textValue());
          case "waiting" ->
              new SluiceException(
                      view.has("approval")
                          ? ErrorCode.APPROVAL_REQUIRED
                          : ErrorCode.CONFIRMATION_REQUIRED,
                      "The run waits at step '" + view.at("/waiting/step").asText() + "'.")
                  .hint("Go on with: flow resume-run " + view.path("run").asText());
          default -> new SluiceException(ErrorCode.CANCELLED, "The run was " + status + ".");
        };
    if (why == null) {
      return new Outcome.Done(view);
    }
    view.remove("failure");
    // A run that failed is status 1 whatever its step's code, since earlier steps have run.
    return status.equals("waiting")
        ? Outcome.of(why.attach(view))
        : new Outcome.Failed(
            why.code() == ErrorCode.BAD_PARAMS ? ErrorCode.CONFLICT : why.code(),
            why.attach(view).toJson());
  }
}
