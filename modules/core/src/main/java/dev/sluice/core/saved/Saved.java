package dev.sluice.core.saved;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A saved item with what the store knows about it.
 *
 * @param revision grows with every change, and goes on growing if the name is used again
 * @param operatorMade whether the operator has ever saved it
 * @param agentEdited whether its latest save was not the operator's
 */
public record Saved<T>(
    String name,
    long revision,
    boolean operatorMade,
    boolean agentEdited,
    Instant createdAt,
    Instant updatedAt,
    T value) {

  /** Refuses an edit that was based on another revision. */
  public Saved<T> expecting(@Nullable Long expectedRevision) {
    if (expectedRevision != null && expectedRevision != revision) {
      throw SluiceException.conflict(
              "'" + name + "' is at revision " + revision + ", not " + expectedRevision + ".")
          .hint("Read it again, then repeat the change.");
    }
    return this;
  }

  /** The fields that begin its description in a result. */
  public ObjectNode heading() {
    return Json.object().put("name", name).put("revision", revision);
  }

  public <V> Saved<V> withValue(V other) {
    return new Saved<>(name, revision, operatorMade, agentEdited, createdAt, updatedAt, other);
  }
}
