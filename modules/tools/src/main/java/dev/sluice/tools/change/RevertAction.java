package dev.sluice.tools.change;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.Json;
import dev.sluice.core.Lazy;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.Call;
import dev.sluice.core.area.Preview;
import dev.sluice.core.plan.Operation;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.tool.ToolSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Plans each undo as its own tool would, checks them all, and only then runs the first. */
final class RevertAction implements Action<ObjectNode> {
  /** The undos that go together, such as those of one file, as one operation. */
  private record Part(List<Revert.Undo> undos, Operation<?> operation) {
    Optional<Part> with(Part earlier) {
      return operation
          .withEarlierUndo(earlier.operation)
          .map(
              joined ->
                  new Part(Stream.concat(undos.stream(), earlier.undos.stream()).toList(), joined));
    }
  }

  private record Checked(Part part, Action<?> action, Preview preview) {
    JsonNode findings() {
      List<Long> revisions = part.operation().uses().stream().map(Saved::revision).toList();
      return Json.array().add(Json.tree(revisions)).add(preview.findings());
    }
  }

  private final Revert revert;
  private final Call call;
  private final Lazy<List<Checked>> checked = new Lazy<>(this::checkAll);

  RevertAction(Revert revert, Call call) {
    this.revert = revert;
    this.call = call;
  }

  @Override
  public Classification classify() {
    int count = revert.undos().size();
    return Classification.risky("it reverts " + count + (count == 1 ? " change" : " changes"));
  }

  @Override
  public Preview preview() {
    ObjectNode shown = Json.object();
    shown.set(
        "parts",
        Json.array(
            checked.get(),
            each -> describe(each.part().undos()).set("preview", each.preview().shown())));
    shown.set("cannotUndo", revert.left());
    return new Preview(shown, Json.array(checked.get(), Checked::findings), Classification.READ);
  }

  @Override
  public ObjectNode run() {
    List<Checked> parts = checked.get();
    // The first part needs no rehearsal: if it fails, nothing has been reverted.
    for (Checked each : parts.subList(1, parts.size())) {
      checking(
          each.part().undos(),
          () -> {
            each.action().verify(true);
            return each;
          });
    }
    ArrayNode reverted = Json.array();
    for (Checked each : parts) {
      List<Revert.Undo> undos = each.part().undos();
      try {
        call.cancellation().check();
        ObjectNode result = (ObjectNode) Json.tree(requireNonNull(each.action().run()));
        reverted.add(describe(undos).set("result", result.without("undo")));
      } catch (SluiceException failure) {
        throw stopped(undos, failure, reverted);
      }
      undos.forEach(undo -> call.trace().undid(undo.id()));
      call.progress()
          .report(reverted.size(), parts.size(), "Reverted on " + undos.getFirst().target());
    }
    return result(reverted, revert.left());
  }

  /** A call that reverted nothing cannot show that anything is as it was. */
  static ObjectNode result(ArrayNode reverted, ArrayNode left) {
    ObjectNode result = Json.object();
    result.set("reverted", reverted);
    result.set("cannotUndo", left);
    return result.put(
        "exact",
        left.isEmpty()
            && !reverted.isEmpty()
            && reverted.valueStream().allMatch(part -> part.at("/result/exact").asBoolean(true)));
  }

  private List<Checked> checkAll() {
    var parts = new ArrayList<Part>();
    for (Revert.Undo undo : revert.undos()) {
      add(parts, checking(List.of(undo), () -> planned(undo)));
    }
    return parts.stream().map(part -> checking(part.undos(), () -> check(part))).toList();
  }

  private static void add(List<Part> parts, Part earlier) {
    for (int i = 0; i < parts.size(); i++) {
      Optional<Part> joined = parts.get(i).with(earlier);
      if (joined.isPresent()) {
        parts.set(i, joined.get());
        return;
      }
    }
    parts.add(earlier);
  }

  private Part planned(Revert.Undo undo) {
    ToolSpec tool = call.scope().tools().get(undo.tool(), call.caller());
    return new Part(
        List.of(undo),
        operationOf(tool.bind(Json.object().put("undo", undo.id())).plan(call.scope())));
  }

  private Operation<?> operationOf(Plan plan) {
    return switch (plan) {
      case Plan.Run<?> step -> step.operation();
      case Plan.Prepare<?> step -> operationOf(after(step));
      case Plan.Answer _, Plan.Forward _ ->
          throw new IllegalStateException("An undo tool must plan an operation");
    };
  }

  private <R> Plan after(Plan.Prepare<R> step) {
    return step.next().apply(call.nested(step.read()).run());
  }

  private Checked check(Part part) {
    Action<?> action = call.nested(part.operation());
    Preview preview = action.preview();
    action.verify(false);
    return new Checked(part, action, preview);
  }

  private <T> T checking(List<Revert.Undo> undos, Supplier<T> check) {
    try {
      return check.get();
    } catch (SluiceException failure) {
      throw stopped(undos, failure, Json.array());
    }
  }

  private static SluiceException stopped(
      List<Revert.Undo> undos, SluiceException failure, ArrayNode reverted) {
    String seqs = undos.stream().map(undo -> String.valueOf(undo.seq())).collect(joining(","));
    return new SluiceException(
            failure.code(),
            "On "
                + undos.getFirst().target()
                + ": "
                + failure.getMessage()
                + (reverted.isEmpty()
                    ? " No other change was reverted."
                    : " The parts in 'reverted' were done before that."),
            failure)
        .hint("To revert the rest, repeat the call with skip: " + seqs + ".")
        .attach(
            Json.object().<ObjectNode>set("stoppedAt", describe(undos)).set("reverted", reverted));
  }

  private static ObjectNode describe(List<Revert.Undo> undos) {
    return Json.object()
        .put("target", undos.getFirst().target())
        .set("changes", Json.tree(undos.stream().map(Revert.Undo::seq).toList()));
  }
}
