package dev.sluice.sql.actions;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.sql.change.Hazards;
import dev.sluice.sql.change.Reach;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Puts a plan into the words and fields of a preview. */
record ChangePreview(ChangePlan plan, Access access) {
  private static final int SAMPLED_STATEMENTS = 3;

  /** A reason may name a table that a cascade leads to. */
  static String noUndo(String reason, Access access) {
    return "There is no undo, because "
        + (access.hiding().namesHidden(reason) ? "it reaches rows that cannot be kept" : reason)
        + ".";
  }

  void addTo(ObjectNode shown) {
    if (plan.changesRows()) {
      addRows(shown);
      addHazards(shown, plan.hazards(), unforeseen(), access);
      String noUndo = plan.noUndo();
      shown.put("undoable", noUndo == null);
      if (noUndo != null) {
        shown.put("noUndo", noUndo(noUndo, access));
      }
    }
    if (!plan.irreversible().isEmpty()) {
      shown.set("warnings", Json.strings(plan.irreversible()));
    }
  }

  private void addRows(ObjectNode shown) {
    List<StepPlan> steps = plan.steps();
    if (steps.stream().anyMatch(step -> step.rows() != null)) {
      shown.put(
          "rows",
          steps.stream()
              .map(StepPlan::rows)
              .filter(Objects::nonNull)
              .mapToLong(Long::longValue)
              .sum());
      if (steps.size() > 1) {
        ArrayNode each = shown.putArray("rowsOfEach");
        steps.forEach(step -> each.add(step.rows()));
      }
    }
    if (shown.has("rows") || plan.seen().isPresent()) {
      shown.set("changes", plan.shown().changes().renamed(access.hiding()::shownName).toJson());
    }
    shown.put(
        "bound",
        switch (plan.bound()) {
          case KEYS -> "keys";
          case COUNT -> "count";
          case MAX_ROWS -> "maxRows";
          case STATEMENTS -> "statements";
        });
    if (plan.byKey()) {
      return;
    }
    List<ObjectNode> samples =
        steps.stream()
            .filter(step -> requireNonNullElse(step.rows(), 0L) > 0)
            .limit(SAMPLED_STATEMENTS)
            .flatMap(step -> new Sample(access).of(step).stream())
            .toList();
    if (!samples.isEmpty()) {
      shown.putArray("sample").addAll(samples);
    }
  }

  static void addHazards(ObjectNode shown, Hazards hazards, List<String> more, Access access) {
    List<String> triggers =
        hazards.triggers().stream()
            .filter(trigger -> access.hiding().shownName(trigger.table()).equals(trigger.table()))
            .map(trigger -> trigger.name() + " on " + trigger.table())
            .distinct()
            .toList();
    if (!triggers.isEmpty()) {
      shown.set("triggers", Json.strings(triggers));
    }
    List<String> unforeseen =
        Stream.concat(more.stream(), hazards.sentences(access.hiding()::shownName).stream())
            .distinct()
            .toList();
    if (!unforeseen.isEmpty()) {
      shown.set("unforeseen", Json.strings(unforeseen));
    }
  }

  private List<String> unforeseen() {
    var sentences = new ArrayList<String>();
    if (!plan.shown().equals(plan.foreseen())) {
      sentences.add("These changes are those of an earlier run, which was rolled back.");
    } else if (plan.sawSideEffects()) {
      sentences.add(
          "In an earlier run, which was rolled back, it also changed rows that no read shows.");
    } else if (plan.steps().stream()
            .filter(step -> step.step().kind() != Step.Kind.HARMLESS)
            .count()
        > 1) {
      sentences.add(
          "Each statement's rows are read as they are now, without what the statements before it do.");
    }
    for (int i = 0; i < plan.steps().size(); i++) {
      StepPlan step = plan.steps().get(i);
      String subject = plan.steps().size() == 1 ? "it" : "statement " + (i + 1);
      Reach.Found found = step.found();
      if (step.isOpaque() || step.isBlindUpsert() || (found != null && found.rows() == null)) {
        sentences.add("No read can show all the rows that " + subject + " changes.");
      }
      if (step.picksAtRandom()) {
        sentences.add(
            "The run may take other rows than these, with other cascades, since "
                + subject
                + " picks them at random.");
      }
      if (found != null) {
        found
            .uncounted()
            .forEach(
                table ->
                    sentences.add(
                        "It may cascade to rows of "
                            + access.hiding().shownName(table)
                            + " that could not be counted."));
      }
    }
    return sentences;
  }
}
