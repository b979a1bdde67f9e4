package dev.sluice.flows.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.Stored;
import dev.sluice.core.saved.Visibility;
import dev.sluice.core.saved.Vouchable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A saved flow. Its definition passed the checks of {@code flow_save}. */
@Stored(id = "flow", label = "flow", visibility = Visibility.WORKSPACE, countedAs = "flows")
public record Flow(
    ObjectNode definition, @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean readOnly)
    implements Vouchable {
  public String name() {
    return definition.path("name").asText();
  }

  /** What a caller needs in order to choose and run it. */
  public static ObjectNode summary(Saved<Flow> saved) {
    ObjectNode definition = saved.value().definition();
    ObjectNode summary = saved.heading().put("steps", definition.path("steps").size());
    for (String field : List.of("description", "inputs")) {
      if (definition.hasNonNull(field)) {
        summary.set(field, definition.get(field));
      }
    }
    return Vouchable.isVouched(saved) ? summary.put("readOnly", true) : summary;
  }
}
