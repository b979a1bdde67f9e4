package dev.sluice.console;

import dev.sluice.core.SluiceException;
import dev.sluice.core.people.TeamRole;
import dev.sluice.transport.http.Reply;
import java.util.List;

/** One entry of the menu, and the paths below it. It knows only what the gateway tells it. */
abstract class Page {
  private final String path;
  private final String title;

  /** {@code path} is the first part of its path. */
  Page(String path, String title) {
    this.path = path;
    this.title = title;
  }

  final String path() {
    return path;
  }

  final String title() {
    return title;
  }

  /** The least role that the menu offers it to. */
  TeamRole offeredTo() {
    return TeamRole.MEMBER;
  }

  /** {@code rest} is the parts of the path after the first. */
  abstract Reply get(Visit visit, List<String> rest);

  /** The form has been checked to come from one of the session's own pages. */
  Reply post(Visit visit, List<String> rest) {
    throw missing();
  }

  static SluiceException missing() {
    return SluiceException.notFound("There is no such page.");
  }
}
