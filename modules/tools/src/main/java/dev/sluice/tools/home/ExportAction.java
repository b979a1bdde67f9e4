package dev.sluice.tools.home;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.Call;
import dev.sluice.core.area.Preview;
import dev.sluice.core.files.StagedFile;
import dev.sluice.core.saved.Kind;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.saved.Stored;
import dev.sluice.core.saved.Variable;
import dev.sluice.core.saved.Workspace;
import dev.sluice.core.text.LikelyCredentials;
import dev.sluice.core.text.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes a workspace to a file. */
public record ExportAction(HomeOperation.Export export, Call call) implements Action<ObjectNode> {
  @Override
  public Classification classify() {
    return Classification.write("it writes a local file");
  }

  @Override
  public Preview preview() {
    Path path = path();
    if (Files.exists(path) && !TextFiles.read(path).contains('"' + WorkspaceFile.MARK + '"')) {
      throw SluiceException.conflict(
          path + " exists and is not a workspace file, so it is not replaced.");
    }
    return Preview.of(Json.object().put("path", path.toString()));
  }

  @Override
  public ObjectNode run() {
    var items = new TreeMap<String, SortedMap<String, ObjectNode>>();
    var byAgents = new TreeMap<String, List<String>>();
    ArrayNode leftOut = Json.array();
    for (var each : Kinds.of(call.scope().tools()).byId().entrySet()) {
      String kind = each.getKey();
      for (Saved<? extends Record> saved : call.scope().list(each.getValue())) {
        if (call.scope().tools().builtIn(each.getValue(), saved.name()).isPresent()) {
          continue;
        }
        ObjectNode json = SecretSlots.withoutSecrets(saved.value());
        String why = whyLeftOut(saved.value(), json);
        if (why != null) {
          leftOut.addObject().put("kind", kind).put("name", saved.name()).put("why", why);
          continue;
        }
        items.computeIfAbsent(kind, _ -> new TreeMap<>()).put(saved.name(), json);
        if (saved.agentEdited()) {
          byAgents.computeIfAbsent(kind, _ -> new ArrayList<>()).add(saved.name());
        }
      }
    }
    Workspace workspace = call.workspace();
    write(
        new WorkspaceFile(
            WorkspaceFile.FORMAT,
            workspace.name(),
            workspace.environmentType(),
            workspace.policy(),
            workspace.personalData(),
            items,
            byAgents.isEmpty() ? null : byAgents));
    ObjectNode result =
        Json.object()
            .put("path", path().toString())
            .put("items", items.values().stream().mapToInt(Map::size).sum());
    return leftOut.isEmpty() ? result : result.set("leftOut", leftOut);
  }

  private @Nullable String whyLeftOut(Record value, JsonNode json) {
    if (Kind.of(value.getClass()).export() == Stored.Export.NEVER) {
      return "it belongs to this home";
    }
    return holdsCredential(value, json)
        ? "its plain text holds what looks like a credential; make that a secret"
        : null;
  }

  /**
   * Such an item is left out whole, since a masked copy would import as something that it is not.
   */
  private boolean holdsCredential(Record value, JsonNode json) {
    return (value instanceof Variable variable
            && variable.text() != null
            && LikelyCredentials.isVariable(variable.name(), variable.text()))
        || holdsCredential("", json);
  }

  private boolean holdsCredential(String name, JsonNode node) {
    if (node.isTextual()) {
      String text = node.textValue();
      return !call.masker().secretsOnly().mask(text).equals(text)
          || LikelyCredentials.isField(name, text)
          || !LikelyCredentials.in(text).isEmpty();
    }
    if (node.isArray()) {
      return node.valueStream().anyMatch(element -> holdsCredential(name, element));
    }
    if (SecretSlots.is(node, Secret.Source.COMMAND)) {
      return holdsCredential("", node.path("value"));
    }
    return !node.has(Secret.FIELD)
        && node.propertyStream()
            .anyMatch(
                field -> holdsCredential(nameOf(field.getKey(), name, node), field.getValue()));
  }

  /** A value goes by the name beside it, and a template's text by the template's name. */
  private static String nameOf(String field, String holderName, JsonNode holder) {
    return switch (field) {
      case "value" -> holder.path("name").asText();
      case "text" -> holderName;
      default -> field;
    };
  }

  private void write(WorkspaceFile file) {
    try {
      StagedFile.write(
          Files.exists(path()) ? path().toRealPath() : path(), file.text().getBytes(UTF_8));
    } catch (NoSuchFileException e) {
      throw new SluiceException(
          ErrorCode.NOT_FOUND, "There is no folder " + path().getParent() + ".", e);
    } catch (IOException e) {
      throw SluiceException.io("write " + path(), e);
    }
  }

  private Path path() {
    String given = export.path();
    return given == null
        ? call.home().folder("exports").resolve(call.workspace().name() + ".sluice.json")
        : Path.of(given).toAbsolutePath().normalize();
  }
}
