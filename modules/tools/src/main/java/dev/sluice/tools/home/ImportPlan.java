package dev.sluice.tools.home;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Ids;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Call;
import dev.sluice.core.saved.Edit;
import dev.sluice.core.saved.ItemGroup;
import dev.sluice.core.saved.Kind;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.saved.Stored;
import dev.sluice.core.saved.TargetConnection;
import dev.sluice.core.saved.Variable;
import dev.sluice.core.saved.Vouchable;
import dev.sluice.core.saved.Workspace;
import dev.sluice.core.text.Names;
import dev.sluice.core.text.TextFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The edits that bring a file into a workspace, and what to tell the operator about them. */
final class ImportPlan {
  /**
   * Fields that do not decide where an item's secret is sent. Any other change drops the secret.
   */
  private static final List<String> HARMLESS =
      List.of(
          "description", "position", "parent", "name", "readOnly", "hidden", "harmlessFunctions");

  private static final int MAX_NAME = 500;

  private final HomeOperation.Import wanted;
  private final WorkspaceFile file;
  private final Call call;

  private final boolean isNew;
  private final Workspace workspace;
  private final List<Edit> operatorEdits = new ArrayList<>();
  private final List<Edit> agentEdits = new ArrayList<>();
  private final ArrayNode changes = Json.array();
  private final ArrayNode kept = Json.array();
  private final ArrayNode toSupply = Json.array();
  private final Set<String> variables = new TreeSet<>();
  private final ArrayNode commands = Json.array();
  private final Set<String> passwordFiles = new TreeSet<>();
  private final Set<String> secretNames = new TreeSet<>();
  private final ArrayNode replacedRevisions = Json.array();
  private int unchanged;

  ImportPlan(HomeOperation.Import wanted, Call call) {
    this.wanted = wanted;
    this.call = call;
    Path path = Path.of(wanted.path());
    file = WorkspaceFile.parse(TextFiles.read(path), path);
    Kinds kinds = Kinds.of(call.scope().tools());

    String name = Names.checked("a workspace", requireNonNullElse(wanted.name(), file.name()));
    Optional<Saved<Workspace>> present = call.scope().find(Workspace.class, name);
    isNew = present.isEmpty();
    workspace = present.map(this::govern).orElseGet(() -> create(name));
    file.items()
        .forEach(
            (kind, items) ->
                items.forEach((item, json) -> plan(kinds.importable(kind), item, json)));
    for (String given : wanted.secrets().keySet()) {
      Names.requireAmong(secretNames, "secret", given);
    }
  }

  List<Edit> operatorEdits() {
    return operatorEdits;
  }

  List<Edit> agentEdits() {
    return agentEdits;
  }

  boolean changesNothing() {
    return operatorEdits.isEmpty() && agentEdits.isEmpty();
  }

  ObjectNode summary() {
    ObjectNode summary =
        Json.object()
            .put("workspace", workspace.name())
            .put("created", isNew)
            .put("environmentType", workspace.environmentType().label())
            .put("effectivePolicy", workspace.effectivePolicy().label())
            .put("unchanged", unchanged);
    summary.set("changes", changes);
    ObjectNode optional = Json.object().set("kept", kept);
    optional.set("readsEnvironment", Json.strings(variables));
    optional.set("runsCommands", commands);
    optional.set("readsFiles", Json.strings(passwordFiles));
    summary.setAll(Json.sparse(optional));
    summary.set("secretsToSupply", toSupply);
    return toSupply.isEmpty()
        ? summary
        : summary.put(
            "hint",
            "Import again with --secrets-file FILE, a JSON object of those names and their values, or set each one's variable.");
  }

  /** What a confirmation is bound to. */
  JsonNode findings() {
    return Json.array().add(Json.tree(file)).add(summary()).add(replacedRevisions);
  }

  private Workspace create(String name) {
    var created =
        new Workspace(
            Ids.next(),
            name,
            file.environmentType(),
            file.policy(),
            file.personalData(),
            1,
            call.caller().session());
    operatorEdits.add(new Edit.Put(ItemGroup.of(Workspace.class, ""), name, created, null));
    return created;
  }

  private Workspace govern(Saved<Workspace> saved) {
    Workspace before = saved.value();
    if (before.environmentType() == file.environmentType()
        && before.policy() == file.policy()
        && before.personalData() == file.personalData()) {
      return before;
    }
    Workspace after = before.governedBy(file.environmentType(), file.policy(), file.personalData());
    String inFile =
        after.environmentType().label()
            + ", "
            + after.effectivePolicy().label()
            + (after.personalData() == before.personalData()
                ? ""
                : ", personal data " + after.personalData().label());
    if (!wanted.loosen()
        && (before.isStricterThan(after)
            || before.environmentType().compareTo(after.environmentType()) > 0)) {
      keep("policy", before.name(), "the file's is laxer (" + inFile + "); --loosen takes it");
      return before;
    }
    operatorEdits.add(new Edit.Put(ItemGroup.of(Workspace.class, ""), before.name(), after, saved));
    changes
        .addObject()
        .put("change", "replace")
        .put("kind", "policy")
        .put("name", before.name())
        .put("about", inFile);
    return after;
  }

  private void plan(Class<? extends Record> type, String name, ObjectNode written) {
    String kind = Kind.of(type).id();
    String place = wanted.path() + ", " + kind + " '" + Names.abbreviate(name) + "'";
    if (name.isBlank()
        || name.length() > MAX_NAME
        || name.chars().anyMatch(Character::isISOControl)) {
      throw SluiceException.badParams(place + ": that is not a name.");
    }
    Saved<? extends Record> present =
        isNew ? null : call.scope().in(workspace.name()).find(type, name).orElse(null);
    // Binding first gives fields that the file leaves out their defaults.
    ObjectNode json =
        SecretSlots.withoutSecrets(
            StrictBinding.bind(checkedSecrets(written, kind + "/" + name, place), type, place));
    List<String> differences =
        present == null
            ? List.of()
            : differences(SecretSlots.withoutSecrets(present.value()), json);
    boolean differs = present == null || !differences.isEmpty();
    if (present != null && differs && !wanted.replace()) {
      keep(
          kind,
          name,
          "it differs in " + String.join(", ", differences) + "; --replace takes the file's");
    } else if (differs
        && !wanted.loosen()
        && (mayLoosen(type, present, differences) || vouches(type, json))) {
      keep(kind, name, "it could loosen a guard; --loosen takes it");
    } else {
      JsonNode stored =
          present != null && HARMLESS.containsAll(differences)
              ? Json.tree(present.value())
              : MissingNode.getInstance();
      boolean supplied = fillSecrets(json, stored, kind + "/" + name);
      if (differs || supplied) {
        put(name, StrictBinding.bind(json, type, place), present, differences);
      } else {
        unchanged++;
      }
    }
  }

  /** The item with a stand-in for each placeholder. A secret's value has no place in a file. */
  private ObjectNode checkedSecrets(ObjectNode written, String item, String place) {
    ObjectNode json = written.deepCopy();
    for (var each : SecretSlots.in(json).entrySet()) {
      String name = item + each.getKey();
      ObjectNode slot = each.getValue();
      if (SecretSlots.isNeeded(slot)) {
        secretNames.add(name);
        fill(slot, SecretSlots.standIn(workspace.name(), name));
      } else if (SecretSlots.isReference(slot)) {
        fill(slot, SecretSlots.reference(slot));
      } else {
        throw SluiceException.badParams(
            "%s: a secret is written as {\"%s\": \"needed\"}, and given with --secrets-file."
                .formatted(place, Secret.FIELD));
      }
    }
    return json;
  }

  private boolean vouches(Class<?> type, ObjectNode json) {
    return !isNew && Vouchable.class.isAssignableFrom(type) && json.path("readOnly").asBoolean();
  }

  private boolean mayLoosen(Class<?> type, @Nullable Saved<?> present, List<String> differences) {
    boolean guardedConnection =
        present != null
            && present.value() instanceof TargetConnection connection
            // Its address holds its TLS mode.
            && (connection.restricted() || !List.of("password").containsAll(differences));
    return !isNew && (Kind.of(type).export() == Stored.Export.AS_PERMISSION || guardedConnection);
  }

  /**
   * Gives each placeholder the supplied value, or else the stored one, and says whether any was
   * supplied.
   */
  private boolean fillSecrets(ObjectNode json, JsonNode stored, String item) {
    boolean anySupplied = false;
    for (var slot : SecretSlots.in(json).entrySet()) {
      String name = item + slot.getKey();
      String supplied = wanted.secrets().get(name);
      JsonNode before = stored.at(slot.getKey());
      if (!SecretSlots.isNeeded(slot.getValue())) {
        noteReference(name, SecretSlots.reference(slot.getValue()));
      } else if (supplied != null) {
        fill(slot.getValue(), Secret.of(supplied));
        anySupplied = true;
      } else if (before instanceof ObjectNode secret && !SecretSlots.isStandIn(secret)) {
        slot.getValue().setAll(secret);
      } else {
        Secret standIn = SecretSlots.standIn(workspace.name(), name);
        fill(slot.getValue(), standIn);
        toSupply.addObject().put("name", name).put("variable", standIn.value());
      }
    }
    return anySupplied;
  }

  private void noteReference(String name, Secret secret) {
    switch (secret.source()) {
      case COMMAND -> commands.addObject().put("for", name).put("command", secret.value());
      case PASSWORD_FILE -> passwordFiles.add(secret.value());
      default -> variables.add(secret.value());
    }
  }

  boolean bringsCommands() {
    return !commands.isEmpty();
  }

  private static void fill(ObjectNode slot, Secret secret) {
    slot.removeAll().setAll((ObjectNode) Json.tree(secret));
  }

  private void put(
      String name, Record value, @Nullable Saved<?> present, List<String> differences) {
    String kind = Kind.of(value.getClass()).id();
    (file.wasEditedByAgent(kind, name) ? agentEdits : operatorEdits)
        .add(new Edit.Put(ItemGroup.of(value.getClass(), workspace.id()), name, value, present));
    ObjectNode change =
        changes
            .addObject()
            .put("change", present == null ? "add" : "replace")
            .put("kind", kind)
            .put("name", name);
    if (value instanceof TargetConnection connection) {
      change.put(
          "about", connection.describe().valueStream().map(JsonNode::asText).collect(joining(" ")));
    } else if (value instanceof Variable variable && !variable.origins().isEmpty()) {
      change.put("about", "sent to " + String.join(", ", variable.origins()));
    }
    if (present != null) {
      change.put("fields", differences.isEmpty() ? "its secrets" : String.join(", ", differences));
      replacedRevisions.add(present.revision());
    }
  }

  private void keep(String kind, String name, String why) {
    kept.addObject().put("kind", kind).put("name", name).put("why", why);
  }

  private static List<String> differences(ObjectNode before, ObjectNode after) {
    return Stream.concat(before.propertyStream(), after.propertyStream())
        .map(Map.Entry::getKey)
        .distinct()
        .filter(field -> !before.path(field).equals(after.path(field)))
        .toList();
  }
}
