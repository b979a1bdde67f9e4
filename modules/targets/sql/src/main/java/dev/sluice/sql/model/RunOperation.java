package dev.sluice.sql.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.plan.LocalOperation;

/** Work on a schema change that runs in the background. It reaches the store, not the database. */
public sealed interface RunOperation extends LocalOperation<ObjectNode> {
  record Get(String run, int waitMs) implements RunOperation {}

  record Cancel(String run) implements RunOperation {}
}
