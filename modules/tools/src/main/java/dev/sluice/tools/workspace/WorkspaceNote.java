package dev.sluice.tools.workspace;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.Effect;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.ConnectionNote;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.TargetConnection;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    about =
        "Tell agents what they should know of a connection, and where its logs are. They read it in workspace_current.",
    example =
        "--connection web --text 'Runs the shop as the unit shop.service.' --logs /var/log/shop/app.log",
    atMost = Effect.WRITE,
    audience = Audience.OPERATOR)
record WorkspaceNote(
    @Arg(value = "A connection of any kind.", names = TargetConnection.class) String connection,
    @Arg("The note. Empty text removes it.") @Nullable String text,
    @Arg(
            value = "Its log files, units or containers. Empty text removes them.",
            commaSeparated = true)
        @Nullable List<String> logs,
    @Arg("Such as db or ssh, where connections of two kinds have this name.") @Nullable String area)
    implements ToolInput {
  private static final int MAX_CHARACTERS = 2_000;

  @Override
  public Plan plan(Scope scope) {
    if (text == null && logs == null) {
      throw SluiceException.badParams("Give 'text' or 'logs'.").detail("missing", "text");
    }
    String key = ConnectionNote.key(named(scope).value(), connection);
    ConnectionNote before =
        scope
            .find(ConnectionNote.class, key)
            .map(Saved::value)
            .orElse(new ConnectionNote("", List.of()));
    var after =
        new ConnectionNote(
            requireNonNullElse(text, before.text()).strip(),
            requireNonNullElse(logs, before.logs()).stream()
                .filter(log -> !log.isBlank())
                .toList());
    if (after.text().length() + String.join(",", after.logs()).length() > MAX_CHARACTERS) {
      throw SluiceException.tooLarge(
          "A note has at most 2,000 characters, since every agent reads it.");
    }
    return Plan.change(
        Json.object().put("connection", connection).setAll(after.describe()),
        scope.put(key, after));
  }

  private Saved<TargetConnection> named(Scope scope) {
    Saved<TargetConnection> first = scope.get(TargetConnection.class, connection);
    List<Saved<TargetConnection>> namesakes =
        scope.list(TargetConnection.class).stream()
            .filter(saved -> saved.name().equals(connection))
            .toList();
    if (area == null && namesakes.size() < 2) {
      return first;
    }
    List<String> areas = namesakes.stream().map(saved -> saved.value().area()).toList();
    if (area == null || !areas.contains(area)) {
      throw SluiceException.badParams("Give 'area' as one of: " + String.join(", ", areas) + ".");
    }
    return namesakes.get(areas.indexOf(area));
  }
}
