package dev.sluice.tools.change;

import static dev.sluice.core.tool.Syntax.TEXT;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Effect;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    about =
        "Revert the rows and files that a caller or a flow's run changed, under one preview. Every part is checked first, and what cannot be undone is named.",
    example = "--since 30m --caller mcp:codex",
    atLeast = Effect.WRITE,
    atMost = Effect.RISKY,
    reachesTarget = true)
record ChangeUndo(
    @Arg(value = FindChanges.SINCE, syntax = TEXT) @Nullable String since,
    FindChanges.Narrowing only,
    @Arg(value = "The seq of each change to leave as it is.", commaSeparated = true, syntax = TEXT)
        @Nullable List<Long> skip)
    implements ToolInput {
  static final String NAME = "change_undo";

  private static final int MAX_CHANGES = 500;

  @Override
  public Plan plan(Scope scope) {
    if (since == null && only.run() == null) {
      throw SluiceException.badParams("Give 'since' or 'run'.").detail("missing", "since");
    }
    return Plan.prepare(FindChanges.of(scope, since, only), this::revert);
  }

  private Plan revert(List<Change> changes) {
    List<Long> skipped = requireNonNullElse(skip, List.of());
    for (long seq : skipped) {
      if (changes.stream().noneMatch(change -> change.seq() == seq)) {
        throw SluiceException.badParams(
            "'skip' names " + seq + ", which is none of these changes.");
      }
    }
    var undoable = new ArrayList<Change>();
    ArrayNode left = Json.array();
    for (Change change : changes) {
      if (change.status() == Change.Status.UNDOABLE && !skipped.contains(change.seq())) {
        undoable.add(change);
      } else if (change.status() != Change.Status.UNDONE) {
        left.add(change.describeAsLeft());
      }
    }
    if (undoable.size() > MAX_CHANGES) {
      throw SluiceException.tooLarge(
              "That is %s changes, and one call reverts at most %s."
                  .formatted(undoable.size(), MAX_CHANGES))
          .hint("Begin with a later 'since'.");
    }
    if (undoable.isEmpty()) {
      ObjectNode nothing = RevertAction.result(Json.array(), left);
      return new Plan.Answer(nothing.put("note", "No change was found that is left to be undone."));
    }
    return Plan.run(new Revert(undoable.stream().map(Revert.Undo::of).toList(), left));
  }
}
