package dev.sluice.shell;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.call.Outcome;

/** The exit statuses of the {@code sluice} command. */
public enum Exit {
  DONE(0),
  FAILED(1),
  USAGE(2),
  DENIED(3),
  NEEDS_ANSWER(4);

  private final int status;

  Exit(int status) {
    this.status = status;
  }

  public int status() {
    return status;
  }

  public static Exit of(Outcome outcome) {
    return switch (outcome) {
      case Outcome.Done _ -> DONE;
      case Outcome.NeedsConfirmation _, Outcome.NeedsApproval _ -> NEEDS_ANSWER;
      case Outcome.Denied _ -> DENIED;
      case Outcome.Failed failed -> failed.code() == ErrorCode.BAD_PARAMS ? USAGE : FAILED;
    };
  }
}
