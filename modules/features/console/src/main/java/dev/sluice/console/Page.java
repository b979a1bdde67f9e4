package dev.sluice.console;

import dev.sluice.core.SluiceException;
import dev.sluice.core.people.TeamRole;
import dev.sluice.transport.http.Reply;
import java.util.List;

/** One entry of the menu, and the paths below it. It knows only what the gateway tells it. */
interface Page {
  /** The first part of its path. */
  String path();

  String title();

  /** The least role that the menu offers it to. */
  default TeamRole offeredTo() {
    return TeamRole.MEMBER;
  }

  /** {@code rest} is the parts of the path after the first. */
  Reply get(Visit visit, List<String> rest);

  /** The form has been checked to come from one of the session's own pages. */
  default Reply post(Visit visit, List<String> rest) {
    throw missing();
  }

  static SluiceException missing() {
    return SluiceException.notFound("There is no such page.");
  }
}
