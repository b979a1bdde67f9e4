package dev.sluice.core.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.saved.Edit;
import java.util.List;
import java.util.function.Function;

/** What a tool wants done. The gateway judges, previews and runs it; the tool never does. */
public sealed interface Plan {
  /** A result made from the workspace's saved state alone. */
  record Answer(ObjectNode result) implements Plan {}

  /** The call's one operation, and how its output becomes the result. */
  record Run<R>(Operation<R> operation, Function<R, ObjectNode> result) implements Plan {}

  /** A read that the next plan depends on. It also runs for a preview. */
  record Prepare<R>(Operation<R> read, Function<R, Plan> next) implements Plan {}

  /** Another tool's call, judged as if the caller had made it directly. */
  record Forward(String tool, ObjectNode arguments, boolean preview) implements Plan {}

  static Plan answer(ObjectNode result) {
    return new Answer(result);
  }

  static Plan run(Operation<ObjectNode> operation) {
    return new Run<>(operation, result -> result);
  }

  static <R> Plan run(Operation<R> operation, Function<R, ObjectNode> result) {
    return new Run<>(operation, result);
  }

  static <R> Plan prepare(Operation<R> read, Function<R, Plan> next) {
    return new Prepare<>(read, next);
  }

  /** Applies the edits, all or none. {@code summary} is the preview, and then the result. */
  static Plan change(ObjectNode summary, Edit... edits) {
    return new Run<>(new StoreChange(List.of(edits), summary), _ -> summary);
  }
}
