package dev.sluice.sql.engine;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.rows.Rows;
import dev.sluice.sql.model.Mentions;
import dev.sluice.sql.model.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Runs queries once the catalog has shown that nothing they call has an effect. */
public final class Reads {
  private Reads() {}

  public static Rows page(Session session, Sql sql, Guard guard, Page page) {
    try {
      if (!session.driver().readAtOnce(session, sql, guard, page)) {
        stream(session, sql, guard, page, false);
      }
      return page.rows(session.notices());
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  /** With {@code literals}, each value is the SQL text that would store it. */
  public static void stream(Session session, Sql sql, Guard guard, RowSink sink, boolean literals) {
    check(session, guard);
    var _ = session.run(sql, guard.shownTo(sink), literals);
  }

  public static void check(Session session, Guard guard) {
    check(session, guard, Set.of());
  }

  /**
   * Refuses a statement that calls a function with effects, other than the {@code permitted} ones.
   */
  public static void check(Session session, Guard guard, Set<String> permitted) {
    unsafeCall(session, guard, permitted)
        .ifPresent(
            function -> {
              throw guard.hides()
                  ? SluiceException.denied(
                          "The operator hides or marks part of this database, and the function "
                              + function
                              + " may read it or have an effect.")
                      .hint("The operator can list it in the connection's harmlessFunctions.")
                  : SluiceException.denied(
                          "The function "
                              + function
                              + " may have an effect, so this is not a read.")
                      .hint(
                          "Use db_execute. If it has none, the operator can list it in the connection's harmlessFunctions.");
            });
  }

  /** A function that may have an effect, and that the statement calls, itself or through views. */
  public static Optional<String> unsafeCall(Session session, Guard guard, Set<String> permitted) {
    var seen = new HashSet<DbDriver.Suspect>();
    String through = "";
    for (List<Mentions> next = List.of(guard.mentions()); !next.isEmpty(); ) {
      List<DbDriver.Suspect> suspects =
          session.driver().suspects(session, Mentions.of(next), guard.hides());
      next = new ArrayList<>();
      for (DbDriver.Suspect suspect : suspects) {
        if (suspect.definition() == null
            && !permitted.contains(suspect.name())
            && session.connection().harmlessFunctions().stream()
                .noneMatch(suspect.name()::equalsIgnoreCase)) {
          return Optional.of(suspect.name() + through);
        }
      }
      for (DbDriver.Suspect suspect : suspects) {
        String definition = suspect.definition();
        if (definition != null && !definition.isBlank() && seen.add(suspect)) {
          next.add(guard.inspect(suspect.name(), definition));
          through = " (in a view)";
        }
      }
    }
    return Optional.empty();
  }

  /** What the dialect's query finds among the mentioned names. */
  public static List<DbDriver.Suspect> suspects(Session session, String query, Mentions mentions) {
    return suspects(session.ask(query, mentions.names()));
  }

  /** Rows of a name and, for a view, its definition. */
  public static List<DbDriver.Suspect> suspects(List<ArrayNode> rows) {
    return rows.stream()
        .map(row -> new DbDriver.Suspect(row.get(0).asText(), row.get(1).textValue()))
        .toList();
  }
}
