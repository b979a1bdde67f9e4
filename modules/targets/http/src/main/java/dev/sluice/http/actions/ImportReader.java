package dev.sluice.http.actions;

import static java.util.Objects.requireNonNull;

import dev.sluice.core.area.Call;
import dev.sluice.core.text.LikelyCredentials;
import dev.sluice.core.text.TextFiles;
import dev.sluice.http.classify.Credentials;
import dev.sluice.http.imports.Importer;
import dev.sluice.http.model.ApiOperation;
import dev.sluice.http.model.Auth;
import dev.sluice.http.model.Folder;
import dev.sluice.http.model.Imported;
import dev.sluice.http.model.RequestSpec;
import dev.sluice.http.model.SavedRequest;
import dev.sluice.http.model.Template;
import dev.sluice.http.model.VariableValues;
import dev.sluice.policy.mask.SecretMasker;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a file to import, and marks what in it is a credential. */
final class ImportReader {
  private final Call call;
  private final Credentials credentials;

  /** Variables that stand where credentials do, whatever their names. */
  private final Set<String> usedAsCredentials = new HashSet<>();

  ImportReader(Call call) {
    this.call = call;
    credentials = new Credentials(call.masker().secretsOnly());
  }

  Imported read(ApiOperation.ReadImport source) {
    String path = source.path();
    Imported found =
        path == null
            ? Importer.read(requireNonNull(source.text()), "pasted text")
            : Importer.read(
                TextFiles.read(Path.of(path)), String.valueOf(Path.of(path).getFileName()));
    Imported.Group collection = found.collection();
    if (collection != null) {
      return new Imported(found.format(), sealed(collection), null, List.of(), found.skipped());
    }
    call.scope().list(SavedRequest.class).forEach(saved -> noteUses(saved.value().spec()));
    call.scope().list(Folder.class).forEach(saved -> noteUses(saved.value().auth()));
    Set<String> secrets =
        found.variables().stream()
            .filter(setting -> setting.secret() || isCredential(setting.name(), setting.value()))
            .map(Imported.Setting::value)
            .collect(Collectors.toSet());
    // One variable may have been built from another.
    var holders = new SecretMasker(secrets);
    List<Imported.Setting> variables =
        found.variables().stream()
            .map(
                setting ->
                    new Imported.Setting(
                        setting.name(),
                        setting.value(),
                        setting.secret()
                            || isCredential(setting.name(), setting.value())
                            || !holders.knownSpans(setting.value()).isEmpty()))
            .toList();
    return new Imported(found.format(), null, found.environment(), variables, found.skipped());
  }

  /** The defaults come last, when all uses of them are known. */
  private Imported.Group sealed(Imported.Group group) {
    noteUses(group.auth());
    group.requests().forEach(entry -> noteUses(entry.spec()));
    List<Imported.Entry> requests =
        group.requests().stream()
            .map(
                entry ->
                    new Imported.Entry(
                        entry.name(), masked(entry.description()), credentials.seal(entry.spec())))
            .toList();
    List<Imported.Group> folders = group.folders().stream().map(this::sealed).toList();
    var defaults = new LinkedHashMap<String, Template>();
    group
        .defaults()
        .forEach(
            (name, value) -> {
              String variable = VariableValues.variableOf(name);
              // Encoding can hide what marked the value as a secret.
              boolean credential =
                  usedAsCredentials.contains(name)
                      || LikelyCredentials.isName(variable)
                      || (VariableValues.isEncoded(name) && holdsSecret(defaults, variable));
              // An export leaves a secret empty. Without a default, a send says that it is missing.
              if (!credential || !value.text().isEmpty()) {
                defaults.put(
                    name,
                    credential
                        ? Credentials.sealFrom(value, 0)
                        : credentials.sealNamed(variable, value));
              }
            });
    return new Imported.Group(
        group.name(),
        masked(group.description()),
        group.auth() == null ? null : credentials.seal(group.auth()),
        defaults,
        folders,
        requests);
  }

  private static boolean holdsSecret(Map<String, Template> defaults, String variable) {
    return defaults.entrySet().stream()
        .anyMatch(
            entry ->
                VariableValues.variableOf(entry.getKey()).equals(variable)
                    && !entry.getValue().secrets().isEmpty());
  }

  private @Nullable String masked(@Nullable String description) {
    return description == null ? null : credentials.masker().mask(description);
  }

  private boolean isCredential(String name, String value) {
    return usedAsCredentials.contains(name)
        || LikelyCredentials.isName(name)
        || LikelyCredentials.isVariable(name, value)
        || !credentials.masker().spans(value).isEmpty();
  }

  private void noteUses(RequestSpec spec) {
    noteUses(spec.auth());
    spec.headers()
        .forEach(
            (name, value) -> {
              if (Credentials.isHeader(name)) {
                usedAsCredentials.addAll(value.variables());
              }
            });
  }

  private void noteUses(@Nullable Auth auth) {
    if (auth != null) {
      Auth.CREDENTIALS.forEach(name -> usedAsCredentials.addAll(auth.setting(name).variables()));
    }
  }
}
