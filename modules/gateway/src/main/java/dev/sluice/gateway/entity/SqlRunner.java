package dev.sluice.gateway.entity;

import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.call.Request;
import dev.sluice.core.db.DbConnection;
import dev.sluice.core.db.Rows;
import dev.sluice.core.db.Sql;
import dev.sluice.core.db.SqlOperation;
import dev.sluice.core.saved.Saved;
import dev.sluice.gateway.Action;
import dev.sluice.gateway.Actions;
import dev.sluice.gateway.Call;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Runs the SQL behind entities as the database tools would, and keeps the database's own words,
 * which may name what is hidden, from the caller.
 */
final class SqlRunner {
  private static final Map<Pattern, String> CAUSES = new LinkedHashMap<>();

  static {
    cause(
        "23502|NOT NULL constraint|cannot be null|have a default value",
        "A field that needs a value has none");
    cause(
        "23505|UNIQUE constraint|Duplicate entry", "A value that must be unique is already taken");
    cause(
        "2350[36]|foreign key constraint",
        "It refers to an entity that does not exist, or others still refer to it");
    cause(
        "23514|23513|CHECK constraint|CONSTRAINT .* failed",
        "A value breaks one of the table's rules");
    cause("^22|datatype mismatch|Data truncated", "A value does not fit its field's type or size");
    cause(
        "^40|^55P03|database is locked",
        "It clashed with another transaction, and can be tried again");
    cause("^42501", "The database does not permit it");
  }

  private final Actions actions;
  private final Saved<DbConnection> connection;
  private final Call call;
  private final Collection<String> visibleFields;

  SqlRunner(
      Actions actions, Saved<DbConnection> saved, Call outer, Collection<String> visibleFields) {
    this.actions = actions;
    this.visibleFields = visibleFields;
    // This SQL is the operator's own, or is made of the names that the caller may see.
    connection =
        new Saved<>(
            saved.name(),
            saved.revision(),
            saved.operatorMade(),
            saved.agentEdited(),
            saved.createdAt(),
            saved.updatedAt(),
            saved.value().hiding(List.of()));
    // The rows are not the call's result, so they go to no sink of its caller's.
    call =
        new Call(
            outer.services(),
            outer.scope(),
            outer.tool(),
            outer.options(),
            Request.of(outer.request().tool(), Json.object())
                .watchedBy(outer.cancellation(), outer.progress()),
            outer.trace());
  }

  Rows read(Sql sql, int limit) {
    return discreetly(() -> reading(sql, limit).run());
  }

  SqlOperation.Executed write(List<Sql> statements) {
    return discreetly(() -> writing(statements).run());
  }

  Action<Rows> reading(Sql sql, int limit) {
    return actions.bind(new SqlOperation.Query(connection, sql, 0, limit), call);
  }

  Action<SqlOperation.Executed> writing(List<Sql> statements) {
    return actions.bind(new SqlOperation.Execute(connection, statements, null), call);
  }

  /** Refuses a write through a connection that the operator has marked read-only. */
  void requireWritable() {
    if (connection.value().readOnly()) {
      throw SluiceException.denied(
          "The operator has marked the connection '" + connection.name() + "' read-only.");
    }
  }

  /** The failure keeps its code. What the database said goes to the log, for the operator. */
  <T> T discreetly(Supplier<T> work) {
    try {
      return work.get();
    } catch (SluiceException failure) {
      call.cancellation().check();
      call.trace()
          .note("cause", call.masker().mask(failure.getMessage()).lines().findFirst().orElse(""));
      throw new SluiceException(
          failure.code(),
          switch (failure.code()) {
            case CONNECTION_FAILED, HOST_KEY_UNTRUSTED, AUTH_DENIED ->
                "The database could not be reached.";
            case OUTCOME_UNKNOWN ->
                "The connection was lost during the commit, so the write may have happened. Read before you try again.";
            case CONFLICT -> "The data changed while the call ran, so it was rolled back.";
            case TOO_LARGE -> "The result is too large. Ask for fewer attributes.";
            default -> explain(failure);
          },
          failure);
    }
  }

  private String explain(SluiceException failure) {
    String said = failure.toJson().at("/error/sqlState").asText() + " " + failure.getMessage();
    for (var cause : CAUSES.entrySet()) {
      if (cause.getKey().matcher(said).find()) {
        List<String> named =
            visibleFields.stream()
                .filter(
                    field ->
                        Pattern.compile(
                                "(column \"|[Cc]olumn '|Field '|failed: [^,]*\\.)"
                                    + Pattern.quote(field)
                                    + "(?!\\w)")
                            .matcher(said)
                            .find())
                .toList();
        return cause.getValue() + (named.isEmpty() ? "." : ": " + String.join(", ", named) + ".");
      }
    }
    return "The database refused the request. The operator can see why in the activity log.";
  }

  private static void cause(String signs, String inWords) {
    CAUSES.put(Pattern.compile(signs, Pattern.CASE_INSENSITIVE), inWords);
  }
}
