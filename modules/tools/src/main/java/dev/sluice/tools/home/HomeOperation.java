package dev.sluice.tools.home;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.plan.LocalOperation;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Workspaces as files. */
public sealed interface HomeOperation extends LocalOperation<ObjectNode> {

  /** Writes the call's workspace to {@code path} or, for null, into the home's exports. */
  record Export(@Nullable String path) implements HomeOperation {}

  /**
   * Reads a file into the workspace {@code name} or, for null, the one that the file names.
   *
   * @param secrets values for the file's placeholders
   */
  record Import(
      String path,
      @Nullable String name,
      Map<String, String> secrets,
      boolean replace,
      boolean loosen)
      implements HomeOperation {}
}
