package dev.sluice.dashboards.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.saved.Owned;
import dev.sluice.core.saved.Saved;

/** A saved definition. Everyone in the workspace may use it, and its owner may change it. */
public interface Defined extends Owned {
  ObjectNode definition();

  /** Its name and revision, and these fields of its definition. */
  static ObjectNode summary(Saved<? extends Defined> saved, String... fields) {
    return saved
        .heading()
        .put("savedBy", saved.agentEdited() ? "an agent" : "the operator")
        .put("updatedAt", saved.updatedAt().toString())
        .setAll(saved.value().definition().deepCopy().retain(fields));
  }

  static ObjectNode whole(Saved<? extends Defined> saved) {
    return summary(saved).set("definition", saved.value().definition());
  }
}
