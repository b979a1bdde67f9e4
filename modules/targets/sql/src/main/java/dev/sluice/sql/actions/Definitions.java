package dev.sluice.sql.actions;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.model.Table;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The code that a database holds: views, triggers, functions and procedures. */
final class Definitions {
  private Definitions() {}

  static ObjectNode read(@Nullable String name, Access access) {
    if (access.hiding().applies()) {
      throw SluiceException.denied(
          "The operator hides parts of this database, and its code could name them.");
    }
    if (name == null) {
      return access.read(Definitions::functions);
    }
    Table table = access.catalog(List.of(name)).getFirst();
    return access.read(
        session -> {
          ObjectNode result = Json.object();
          texts(session, "view text", table).forEach(text -> result.put("definition", text));
          texts(session, "table triggers", table)
              .forEach(text -> result.withArrayProperty("triggers").add(text));
          return result;
        });
  }

  private static ObjectNode functions(Session session) {
    return Json.object()
        .set(
            "functions",
            Json.array(
                session.ask("function signatures", List.of()),
                row ->
                    Json.object()
                        .put("name", row.get(0).asText())
                        .put("kind", row.get(1).asText())
                        .put("arguments", row.get(2).asText(""))
                        .put("returns", row.get(3).asText(""))));
  }

  /** Each row has a schema, which is null for the default one, and a text. */
  private static Stream<String> texts(Session session, String query, Table table) {
    return session.ask(query, List.of(table.name())).stream()
        .filter(row -> Objects.equals(row.get(0).textValue(), table.schema()))
        .map(row -> row.get(1).asText("").strip());
  }
}
