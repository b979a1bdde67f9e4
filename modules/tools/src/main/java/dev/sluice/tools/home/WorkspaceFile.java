package dev.sluice.tools.home;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.EnvironmentType;
import dev.sluice.core.Json;
import dev.sluice.core.PersonalData;
import dev.sluice.core.Policy;
import dev.sluice.core.SluiceException;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A workspace as it is written down. It holds no time or revision, so only a real change shows in a
 * diff.
 *
 * @param sluiceWorkspace the version of this format
 * @param items by kind, then by name
 * @param editedByAgents the names, by kind, of items that must not gain the operator's authority by
 *     being imported
 */
record WorkspaceFile(
    int sluiceWorkspace,
    String name,
    EnvironmentType environmentType,
    Policy policy,
    PersonalData personalData,
    SortedMap<String, SortedMap<String, ObjectNode>> items,
    @Nullable SortedMap<String, List<String>> editedByAgents) {
  static final int FORMAT = 1;
  static final String MARK = "sluiceWorkspace";

  /** A file from release 0.1.0 has no such setting. */
  WorkspaceFile {
    personalData = requireNonNullElse(personalData, PersonalData.AUTO);
  }

  static WorkspaceFile parse(String text, Path path) {
    JsonNode json = Json.parse(text, path.toString());
    if (!json.has(MARK)) {
      throw SluiceException.badParams(path + " is not a workspace file.")
          .hint("Make one with: sluice workspace export");
    }
    if (json.path(MARK).asInt() != FORMAT) {
      throw SluiceException.badParams(
          "%s has format %s, and this Sluice reads format %s."
              .formatted(path, json.path(MARK).asInt(), FORMAT));
    }
    return StrictBinding.bind(json, WorkspaceFile.class, path.toString());
  }

  boolean wasEditedByAgent(String kind, String item) {
    return editedByAgents != null && editedByAgents.getOrDefault(kind, List.of()).contains(item);
  }

  /** One value a line. */
  String text() throws JsonProcessingException {
    return Json.indented(this, "  ", "\n") + "\n";
  }
}
