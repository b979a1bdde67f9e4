package dev.sluice.dashboards.actions;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.Call;
import dev.sluice.core.call.Principals;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Kind;
import dev.sluice.core.saved.Saved;
import dev.sluice.dashboards.model.Defined;
import dev.sluice.evidence.source.OwnedAction;
import dev.sluice.flows.template.DefinitionText;
import dev.sluice.flows.template.Fields;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Saves and deletes models and dashboards. As with a chart, that counts as a read for one's own, so
 * an agent can do it in prod.
 */
record Definitions(Call call) {
  private static final int MAX_OF_A_KIND = 200;

  /** {@code check} runs before anything is saved, and adds to the result. */
  <T extends Record & Defined> Action<ObjectNode> save(
      Class<T> type,
      String name,
      ObjectNode definition,
      @Nullable Long expectedRevision,
      BiFunction<ObjectNode, String, T> ownedBy,
      Supplier<ObjectNode> check) {
    Optional<Saved<T>> previous = call.scope().findAt(type, name, expectedRevision);
    if (previous.isEmpty() && call.scope().list(type).size() >= MAX_OF_A_KIND) {
      throw SluiceException.tooLarge(
              "A workspace has at most " + MAX_OF_A_KIND + " " + Kind.label(type) + "s.")
          .hint("Use a name again, or delete one.");
    }
    previous.ifPresent(this::refuseOthers);
    Fields.check("The definition", () -> DefinitionText.refuseSecrets(definition, call.masker()));
    String owner =
        previous.filter(Saved::operatorMade).isPresent()
            ? Principals.OPERATOR
            : call.caller().principal();
    return new OwnedAction(
        previous.flatMap(OwnedAction::ifOperators),
        () -> Json.object().set("definition", definition),
        () -> {
          ObjectNode checked = check.get();
          call.apply(call.scope().put(name, ownedBy.apply(definition, owner)));
          Scope now = call.gateway().scope(call.caller()).in(call.workspace().name());
          return now.get(type, name).heading().setAll(checked);
        });
  }

  Action<ObjectNode> delete(Saved<? extends Defined> item) {
    refuseOthers(item);
    return new OwnedAction(
        OwnedAction.ifOperators(item),
        () -> Json.object().put("delete", item.name()),
        () -> {
          call.apply(call.scope().remove(item));
          return Json.object().put("deleted", item.name());
        });
  }

  private void refuseOthers(Saved<? extends Defined> item) {
    String owner = requireNonNullElse(item.value().owner(), Principals.AGENTS);
    if (!item.operatorMade() && !Principals.seesPublished(call.caller().principal(), owner)) {
      throw SluiceException.denied(
              "The %s '%s' is another caller's."
                  .formatted(Kind.label(item.value().getClass()), item.name()))
          .hint("Save a copy under another name.");
    }
  }
}
