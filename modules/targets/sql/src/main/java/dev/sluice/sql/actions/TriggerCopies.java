package dev.sluice.sql.actions;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.sql.model.Table;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Names the triggers that may copy personal values, as into an audit table, where no mark holds.
 */
final class TriggerCopies {
  /** Group 1 is the table's own name. Code may hold its SQL in a string, so this is no parser. */
  private static final Pattern WRITE =
      Pattern.compile(
          "(?iU)\\b(?:into|update)\\s+(?:only\\s+)?(?:[\\w\"`]+\\.)?(\"[^\"]+\"|`[^`]+`|[\\w$]+)");

  private TriggerCopies() {}

  /** The fields for a result. There are none if these tables have no trigger. */
  static ObjectNode on(List<String> tables, List<Table> catalog, Access access) {
    List<ArrayNode> triggers = access.read(session -> session.ask("trigger code", tables));
    ObjectNode fields = Json.object();
    for (ArrayNode trigger : triggers) {
      fields
          .withArrayProperty("triggers")
          .addObject()
          .put("table", trigger.get(0).asText())
          .put("trigger", trigger.get(1).asText())
          .set("writes", Json.strings(writtenBy(trigger.get(2).asText(""), catalog)));
    }
    return triggers.isEmpty()
        ? fields
        : fields.put(
            "triggersHint",
            "A trigger may copy personal values, and a copy is not marked. Mark the columns that take them in the tables under 'writes', or hide those tables with db_hide. A trigger may also write tables that its own code does not name.");
  }

  private static List<String> writtenBy(String code, List<Table> catalog) {
    List<String> names =
        WRITE.matcher(code).results().map(write -> write.group(1).replaceAll("[\"`]", "")).toList();
    return catalog.stream()
        .filter(table -> names.stream().anyMatch(table.name()::equalsIgnoreCase))
        .map(Table::qualifiedName)
        .toList();
  }
}
