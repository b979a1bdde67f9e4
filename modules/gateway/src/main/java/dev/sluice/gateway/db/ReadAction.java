package dev.sluice.gateway.db;

import dev.sluice.core.Classification;
import dev.sluice.core.Effect;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.db.Sql;
import dev.sluice.gateway.Action;
import dev.sluice.gateway.Preview;
import dev.sluice.policy.sql.SqlClassifier;
import dev.sluice.policy.sql.SqlStatement;
import dev.sluice.sql.Guard;
import java.util.List;

/** An action on one statement that must be a read. */
abstract class ReadAction<R> implements Action<R> {
  private final Sql given;
  private final List<SqlStatement> statements;
  final Access access;

  ReadAction(Sql given, Access access) {
    this.given = given;
    this.access = access;
    statements = access.parse(given.text());
  }

  abstract R run(SqlStatement statement, Sql sql, Guard guard);

  Classification classify(SqlStatement statement) {
    return SqlClassifier.classify(statement);
  }

  @Override
  public final Classification classify() {
    Classification found = Classification.READ;
    for (SqlStatement statement : statements) {
      found = found.orGraver(classify(statement));
    }
    return found.hint() == null ? found.withHint("Use db_execute.") : found;
  }

  @Override
  public final Preview preview() {
    return Preview.of(Json.object().put("sql", given.text()));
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
    Guard guard = access.guard(statements);
    return run(statements.getFirst(), access.bind(statements.getFirst(), given.params()), guard);
  }
}
