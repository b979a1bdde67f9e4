package dev.sluice.tools.workspace;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.saved.Secret;
import dev.sluice.core.saved.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** What the variable and environment tools share. An environment exists while it has a variable. */
final class Variables {
  private Variables() {}

  static SortedMap<String, List<Saved<Variable>>> byEnvironment(Scope scope) {
    var environments = new TreeMap<String, List<Saved<Variable>>>();
    for (Saved<Variable> saved : scope.list(Variable.class)) {
      String environment = saved.value().environment();
      if (environment != null) {
        environments.computeIfAbsent(environment, _ -> new ArrayList<>()).add(saved);
      }
    }
    return environments;
  }

  static List<Saved<Variable>> of(Scope scope, String environment) {
    var environments = byEnvironment(scope);
    return Optional.ofNullable(environments.get(environment))
        .orElseThrow(
            () ->
                SluiceException.unknown(
                    ErrorCode.NOT_FOUND, "environment", environment, environments.keySet()));
  }

  static ObjectNode describe(Variable variable) {
    Secret secret = variable.secret();
    ObjectNode description =
        Json.object()
            .put("name", variable.name())
            .put("environment", variable.environment())
            .put("value", secret == null ? variable.text() : Secret.MASK)
            .put("secret", secret != null);
    if (secret != null) {
      description.put("source", secret.describe()).set("origins", Json.strings(variable.origins()));
    }
    return description;
  }
}
