package dev.sluice.gateway.db;

import dev.sluice.core.Classification;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.db.RowSink;
import dev.sluice.core.db.Rows;
import dev.sluice.core.db.Sql;
import dev.sluice.core.db.SqlOperation;
import dev.sluice.gateway.Action;
import dev.sluice.gateway.Call;
import dev.sluice.gateway.MaskedRows;
import dev.sluice.gateway.Preview;
import dev.sluice.policy.sql.SqlClassifier;
import dev.sluice.policy.sql.SqlStatement;
import dev.sluice.sql.Page;
import dev.sluice.sql.SqlEngine;
import java.util.List;

/** One statement that must be a read. */
final class QueryAction implements Action<Rows> {
  private final SqlOperation.Query query;
  private final SqlEngine engine;
  private final Call call;
  private final List<SqlStatement> statements;

  QueryAction(SqlOperation.Query query, SqlEngine engine, Call call) {
    this.query = query;
    this.engine = engine;
    this.call = call;
    statements = SqlStatement.split(query.sql().text(), query.connection().value().engine());
  }

  @Override
  public Classification classify() {
    return statements.stream()
        .map(SqlClassifier::classify)
        .reduce(Classification.READ, Classification::orGraver)
        .withHint("Use db_execute.");
  }

  @Override
  public Preview preview() {
    return Preview.of(Json.object().put("sql", query.sql().text()));
  }

  @Override
  public Rows run() {
    if (statements.size() > 1) {
      throw SluiceException.badParams(
          "The SQL holds " + statements.size() + " statements. Send one in each call.");
    }
    SqlStatement statement = statements.getFirst();
    var page = new Page(query.offset(), query.limit());
    RowSink stream = call.request().rows();
    engine.query(
        query.connection().value(),
        new Sql(statement.text(), query.sql().params()),
        statement.calledNames(),
        stream == null ? page : new MaskedRows(call.masker(), stream),
        call.cancellation());
    return page.rows();
  }
}
