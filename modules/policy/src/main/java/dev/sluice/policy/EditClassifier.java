package dev.sluice.policy;

import dev.sluice.core.Classification;
import dev.sluice.core.Effect;
import dev.sluice.core.Json;
import dev.sluice.core.saved.Edit;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.saved.TargetConnection;
import dev.sluice.core.saved.Workspace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives edits of saved items their effect, so that no tool can understate it. */
public final class EditClassifier {
  private EditClassifier() {}

  public static Classification classify(List<Edit> edits) {
    long removals = edits.stream().filter(Edit.Remove.class::isInstance).count();
    if (removals > 1) {
      return Classification.risky("it deletes " + removals + " saved items");
    }
    return edits.stream()
        .map(EditClassifier::classify)
        .reduce(
            new Classification(Effect.ORGANIZE, "it changes saved items"),
            Classification::orGraver);
  }

  private static Classification classify(Edit edit) {
    return switch (edit) {
      case Edit.Remove(var _, var item) when item.value() instanceof Workspace ->
          Classification.risky("it deletes a workspace and all that it holds");
      case Edit.Remove _ -> Classification.write("it deletes a saved item");
      case Edit.Put put -> classifyPut(put.value(), put.previous());
    };
  }

  private static Classification classifyPut(Record value, @Nullable Saved<?> previous) {
    if (value instanceof TargetConnection) {
      return Classification.write("it saves a connection");
    }
    if (previous != null && previous.operatorMade()) {
      return Classification.write("it changes an item that the operator made");
    }
    if (holdsSecret(value) || (previous != null && holdsSecret(previous.value()))) {
      return Classification.write("it changes an item that holds a credential");
    }
    return new Classification(Effect.ORGANIZE, "it saves an item");
  }

  private static boolean holdsSecret(Object value) {
    return Json.tree(value).findValue(Secret.FIELD) != null;
  }
}
