package dev.sluice.tools.change;

import static dev.sluice.core.tool.Syntax.TEXT;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Call;
import dev.sluice.core.plan.ActivityFilter;
import dev.sluice.core.plan.CallOutcome;
import dev.sluice.core.plan.LocalOperation;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.plan.SystemOperation;
import dev.sluice.core.saved.Entries;
import dev.sluice.core.text.Times;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.ToolCatalog;
import dev.sluice.core.tool.ToolSpec;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds in the activity log the changes that the caller may see, newest first.
 *
 * @param run only the steps of this run of a flow, and of the flows that it ran
 */
record FindChanges(ActivityFilter filter, @Nullable String run)
    implements LocalOperation<List<Change>> {
  static final String SINCE = "From this time on: ISO 8601, or a span before now such as 2h.";

  /** The arguments that choose changes, beside {@code since}. */
  record Narrowing(
      @Arg(value = "Only this caller's, such as shell, mcp, mcp:codex or token/ci.", syntax = TEXT)
          @Nullable String caller,
      @Arg(value = "Only those of this run of a flow.", syntax = TEXT) @Nullable String run,
      @Arg(value = "Only those of this person and their agents.", syntax = TEXT)
          @Nullable String person,
      @Arg(value = "Only those before this time.", syntax = TEXT) @Nullable String until) {}

  /** As long as an undo is kept. */
  private static final String DEFAULT_SINCE = "7d";

  private static final int MAX_RECORDS = 10_000;
  private static final Set<String> CUT_SHORT = Set.of("OUTCOME_UNKNOWN", "TIMEOUT", "CANCELLED");

  static FindChanges of(Scope scope, @Nullable String since, Narrowing only) {
    Instant from = Times.moment("since", requireNonNullElse(since, DEFAULT_SINCE), scope.clock());
    Instant to = Times.moment("until", only.until(), scope.clock());
    var filter =
        new ActivityFilter(
            List.of(), null, only.caller(), only.person(), null, true, false, null, from, to);
    return new FindChanges(filter, only.run());
  }

  List<Change> find(Call call) {
    List<ObjectNode> records =
        call.nested(
                new SystemOperation.ListActivity(MAX_RECORDS + 1, filter, false, Long.MAX_VALUE))
            .run();
    if (records.size() > MAX_RECORDS) {
      throw SluiceException.tooLarge("That period has more than 10,000 writes.")
          .hint("Narrow it with 'since' and 'until'.");
    }
    ToolCatalog tools = call.scope().tools();
    List<ObjectNode> changes =
        inRun(records).stream().filter(record -> changedTarget(record, tools)).toList();
    List<ToolSpec> undoTools = tools.all().stream().filter(ToolSpec::isUndo).toList();
    Set<String> undos =
        changes.stream().map(record -> record.path("undo").asText()).collect(Collectors.toSet());
    return call.entries(
        entries ->
            changes.stream()
                .filter(record -> !takesBackOnly(record, undos))
                .map(record -> judged(record, undoTools, entries, call.caller().principal()))
                .toList());
  }

  /** An undo and the change that it took back make one undone change. */
  private static boolean takesBackOnly(ObjectNode record, Set<String> undos) {
    return record.has("undid") && undos.containsAll(Json.texts(record.path("undid")));
  }

  private List<ObjectNode> inRun(List<ObjectNode> records) {
    if (run == null) {
      return records;
    }
    var runs = new HashSet<>(Set.of(run));
    Predicate<ObjectNode> inside = record -> runs.contains(record.path("run").asText());
    for (boolean grew = true; grew; ) {
      grew =
          runs.addAll(
              records.stream()
                  .filter(inside)
                  .filter(record -> record.has("innerRun"))
                  .map(record -> record.path("innerRun").asText())
                  .toList());
    }
    return records.stream().filter(inside).toList();
  }

  /**
   * A record that the caller sees only in outline has no arguments, and is not the caller's. A
   * flow's run changes nothing itself, and its steps have records of their own.
   */
  private static boolean changedTarget(ObjectNode record, ToolCatalog tools) {
    return record.has("arguments")
        && record.has("target")
        && !record.has("actsThrough")
        && !record.path("rehearsed").asBoolean()
        && (!record.has("code") || record.has("partial") || isUncertain(record))
        && tools
            .find(record.path("tool").asText())
            .filter(tool -> tool.declaration().reachesTarget())
            .isPresent();
  }

  /** A change that failed after it had committed a known part is noted as {@code partial}. */
  private static boolean isUncertain(ObjectNode record) {
    if (record.has("partial")) {
      return record.path("code").asText().equals("OUTCOME_UNKNOWN");
    }
    return CallOutcome.of(record) == CallOutcome.STARTED
        || CUT_SHORT.contains(record.path("code").asText());
  }

  private static Change judged(
      ObjectNode record, List<ToolSpec> undoTools, Entries entries, String principal) {
    if (record.has("undone")) {
      return new Change(record, Change.Status.UNDONE, null);
    }
    if (isUncertain(record)) {
      return new Change(record, Change.Status.UNCERTAIN, null);
    }
    // What change_undo's record names as its undo belongs to only one of its parts.
    if (!record.has("undo") || record.path("tool").asText().equals(ChangeUndo.NAME)) {
      return new Change(record, Change.Status.IRREVERSIBLE, null);
    }
    String id = record.path("undo").asText();
    return undoTools.stream()
        .filter(tool -> entries.findAsFiled(tool.declaration().undoes(), id, principal).isPresent())
        .findFirst()
        .map(keeper -> new Change(record, Change.Status.UNDOABLE, keeper))
        .orElse(new Change(record, Change.Status.EXPIRED, null));
  }
}
