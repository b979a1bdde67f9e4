package dev.sluice.ssh.tools;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.ssh.model.AllowedRead;
import dev.sluice.ssh.model.SshConnection;

@Tool(
    about =
        "List the saved SSH connections, and the commands that the operator has added as reads.",
    yieldsRows = true)
record SshListConnections() implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    ObjectNode result =
        Json.listing(
            "connections",
            scope.list(SshConnection.class),
            saved ->
                Targets.describe(saved.name(), saved.value()).put("revision", saved.revision()));
    for (Saved<AllowedRead> saved : scope.list(AllowedRead.class)) {
      ObjectNode read = result.withArrayProperty("allowedReads").addObject();
      read.put("command", saved.name()).set("flags", Json.strings(saved.value().flags()));
    }
    return Plan.answer(result);
  }
}
