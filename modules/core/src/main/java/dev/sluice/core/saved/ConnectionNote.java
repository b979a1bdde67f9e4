package dev.sluice.core.saved;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import java.util.List;

/** What the operator tells agents about a connection, and where its logs are. */
@Stored(id = "connection_note", label = "note", visibility = Visibility.WORKSPACE)
public record ConnectionNote(String text, List<String> logs) {
  /** A database and a host may share a name. */
  public static String key(TargetConnection connection, String name) {
    return connection.area() + "/" + name;
  }

  public ObjectNode describe() {
    ObjectNode description = Json.object();
    if (!text.isEmpty()) {
      description.put("notes", text);
    }
    return logs.isEmpty() ? description : description.set("logs", Json.strings(logs));
  }
}
