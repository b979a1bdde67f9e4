package dev.sluice.sql.diagnosis;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.sql.engine.Reports;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.model.Sql;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Runs a dialect's diagnostic queries. Where the server lacks what one reads, or the login may not
 * read it, the next query whose name begins with the same words stands in.
 */
final class Parts {
  private final Session session;
  private final Map<String, String> queries;
  private final ObjectNode unavailable = Json.object();

  Parts(Session session) {
    this.session = session;
    queries = session.driver().diagnostics().queries().byName();
  }

  /** The second words of the queries whose first word this is. */
  List<String> named(String kind) {
    return queries.keySet().stream()
        .filter(name -> name.startsWith(kind + " "))
        .map(name -> name.split(" ")[1])
        .distinct()
        .toList();
  }

  boolean has(String name) {
    return queries.containsKey(name);
  }

  ArrayNode rows(String part) {
    return rows(part, query -> query);
  }

  ArrayNode rows(String part, UnaryOperator<String> fill) {
    String label = part.substring(part.indexOf(' ') + 1);
    for (var query : queries.entrySet()) {
      if ((query.getKey() + " ").startsWith(part + " ")) {
        try {
          ArrayNode rows =
              Reports.objects(session.table(Sql.of(fill.apply(query.getValue()), null)));
          unavailable.remove(label);
          return rows;
        } catch (SluiceException e) {
          e.rethrowUnless(ErrorCode.QUERY_ERROR);
          unavailable.putIfAbsent(label, TextNode.valueOf(e.getMessage()));
          session.rollBack();
        }
      }
    }
    return Json.array();
  }

  /** The parts that no query could give, each with the server's reason. */
  ObjectNode unavailable() {
    return unavailable;
  }
}
