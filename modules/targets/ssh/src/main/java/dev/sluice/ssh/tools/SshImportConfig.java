package dev.sluice.ssh.tools;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Effect;
import dev.sluice.core.Json;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Edit;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.ssh.model.SshConnection;
import dev.sluice.ssh.model.SshOperation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

@Tool(
    about =
        "Save the hosts of an OpenSSH client configuration as connections, each under its alias.",
    example = "--hosts web,db",
    atMost = Effect.WRITE,
    audience = Audience.OPERATOR)
record SshImportConfig(
    @Arg("The file, by default ~/.ssh/config.") @Nullable String path,
    @Arg(
            value = "Only these aliases, which may also be names that a wildcard matches.",
            commaSeparated = true)
        @Nullable List<String> hosts,
    @Arg("Replace connections of the same name that differ.") boolean replace)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    return Plan.prepare(
        new SshOperation.ReadConfig(path, requireNonNullElse(hosts, List.of())),
        found -> save(scope, found));
  }

  private Plan save(Scope scope, SshOperation.ConfiguredHosts found) {
    ObjectNode result = Json.object();
    ArrayNode imported = result.putArray("imported");
    var skipped = new LinkedHashMap<>(found.skipped());
    var edits = new ArrayList<Edit>();
    for (var usable : found.usable().entrySet()) {
      String name = usable.getKey();
      SshConnection configured = usable.getValue();
      Optional<SshConnection> saved = scope.find(SshConnection.class, name).map(Saved::value);
      boolean readOnly = saved.filter(SshConnection::readOnly).isPresent();
      var connection = new SshConnection(configured.host(), configured.jumps(), readOnly);
      if (saved.equals(Optional.of(connection))) {
        result.withArrayProperty("unchanged").add(name);
      } else if (saved.isPresent() && !replace) {
        skipped.put(name, "A different connection has this name. Pass --replace to overwrite it.");
      } else {
        imported.addObject().put("name", name).setAll(connection.describe());
        edits.add(scope.put(name, connection));
      }
    }
    for (var left : skipped.entrySet()) {
      ObjectNode entry = result.withArrayProperty("skipped").addObject();
      entry.put("name", left.getKey()).put("reason", left.getValue());
    }
    return edits.isEmpty() ? Plan.answer(result) : Plan.change(result, edits.toArray(Edit[]::new));
  }
}
