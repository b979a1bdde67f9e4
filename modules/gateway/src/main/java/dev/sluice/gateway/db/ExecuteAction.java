package dev.sluice.gateway.db;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.db.Sql;
import dev.sluice.core.db.SqlOperation;
import dev.sluice.gateway.Action;
import dev.sluice.gateway.Call;
import dev.sluice.gateway.Preview;
import dev.sluice.policy.sql.SqlClassifier;
import dev.sluice.policy.sql.SqlStatement;
import dev.sluice.sql.SqlEngine;
import java.util.ArrayList;
import java.util.List;

/** Statements that run in one transaction, with the effect of the gravest. */
final class ExecuteAction implements Action<SqlOperation.Executed> {
  private final SqlOperation.Execute execute;
  private final SqlEngine engine;
  private final Call call;
  private final List<Sql> statements = new ArrayList<>();
  private Classification classification = Classification.READ;

  ExecuteAction(SqlOperation.Execute execute, SqlEngine engine, Call call) {
    this.execute = execute;
    this.engine = engine;
    this.call = call;
    execute.statements().forEach(this::add);
  }

  private void add(Sql script) {
    List<SqlStatement> parts =
        SqlStatement.split(script.text(), execute.connection().value().engine());
    if (parts.size() > 1 && !script.params().isEmpty()) {
      throw SluiceException.badParams(
          "'params' bind to one statement, and this SQL holds " + parts.size() + ".");
    }
    for (SqlStatement part : parts) {
      if (SqlClassifier.controlsTransaction(part)) {
        throw SluiceException.badParams(
            "Each call is one transaction, so it takes no BEGIN, COMMIT or ROLLBACK.");
      }
      statements.add(new Sql(part.text(), script.params()));
      classification = classification.orGraver(SqlClassifier.classify(part));
    }
  }

  @Override
  public Classification classify() {
    return classification;
  }

  @Override
  public Preview preview() {
    ObjectNode shown =
        Json.object()
            .set(
                "statements",
                Json.strings(statements.stream().map(sql -> sql.text().strip()).toList()));
    statements.stream()
        .filter(sql -> !sql.params().isEmpty())
        .forEach(sql -> shown.withArrayProperty("params").addAll(sql.params()));
    return Preview.of(shown);
  }

  @Override
  public SqlOperation.Executed run() {
    return engine.execute(
        execute.connection().value(), statements, execute.expectedRows(), call.cancellation());
  }
}
