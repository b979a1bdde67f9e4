package dev.sluice.sql.actions;

import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.Effect;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.Preview;
import dev.sluice.sql.classify.SqlClassifier;
import dev.sluice.sql.classify.SqlStatement;
import dev.sluice.sql.engine.Guard;
import dev.sluice.sql.engine.Reads;
import dev.sluice.sql.model.Sql;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An action on one statement that must be a read. */
abstract class ReadAction<R> implements Action<R> {
  private final Sql given;
  private final List<SqlStatement> statements;
  final Access access;
  private @Nullable Classification classified;

  ReadAction(Sql given, Access access) {
    this.given = given;
    this.access = access;
    statements = access.parse(given.text());
    if (statements.getLast().hasOpenBody()) {
      throw SluiceException.badParams("The body of its trigger or routine has no END.")
          .detail("unclosed", true);
    }
  }

  abstract R run(SqlStatement statement, Sql sql, Guard guard);

  Classification classify(SqlStatement statement) {
    return SqlClassifier.classify(statement);
  }

  @Override
  public final Classification classify() {
    if (classified == null) {
      Classification found = Classification.READ;
      for (SqlStatement statement : statements) {
        found = found.orGraver(classify(statement));
      }
      classified = found.hint() == null ? found.withHint("Use db_execute.") : found;
    }
    return classified;
  }

  @Override
  public final Preview preview() {
    ObjectNode shown = Json.object().put("sql", given.text());
    try {
      return new Preview(
          shown, NullNode.instance, classifyFunctions(access.hiding().guard(statements)));
    } catch (SluiceException failure) {
      if (failure.code() != ErrorCode.CONNECTION_FAILED) {
        throw failure;
      }
      return Preview.of(
          shown.put("note", "Its functions were not judged. " + failure.getMessage()));
    }
  }

  /** What the catalog says of the functions, as it will again when the statement runs. */
  Classification classifyFunctions(Guard guard) {
    return access
        .read(session -> Reads.unsafeCall(session, guard, Set.of()))
        .map(
            function ->
                Classification.risky("it calls " + function + ", which may have an effect")
                    .withHint("Use db_execute."))
        .orElse(Classification.READ);
  }

  @Override
  public final R run() {
    if (statements.size() > 1) {
      throw SluiceException.badParams(
          "The SQL holds " + statements.size() + " statements. Send one in each call.");
    }
    // Other areas run this action without the judge.
    if (classify().effect() != Effect.READ) {
      throw SluiceException.denied("This is not a read: " + classify().reason() + ".");
    }
    Guard guard =
        new SyntaxCheck(access, statements)
            .explainingDenial(() -> access.hiding().guard(statements));
    return run(statements.getFirst(), access.bind(statements.getFirst(), given.params()), guard);
  }
}
