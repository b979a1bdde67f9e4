package dev.sluice.sql.actions;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.Effect;
import dev.sluice.core.SluiceException;
import dev.sluice.sql.classify.ColumnUse;
import dev.sluice.sql.classify.HiddenNames;
import dev.sluice.sql.classify.PseudonymParameters;
import dev.sluice.sql.classify.SqlClassifier;
import dev.sluice.sql.classify.SqlStatement;
import dev.sluice.sql.diagnosis.IndexAdvice;
import dev.sluice.sql.diagnosis.Planner;
import dev.sluice.sql.engine.Catalog;
import dev.sluice.sql.engine.Guard;
import dev.sluice.sql.engine.Reads;
import dev.sluice.sql.engine.Reports;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.model.Sql;
import dev.sluice.sql.model.SqlOperation;
import dev.sluice.sql.model.Trait;
import java.util.List;
import java.util.function.Function;

/** A statement's plan. Unless it is measured, nothing runs, so a write can be explained too. */
final class ExplainAction extends ReadAction<ObjectNode> {
  private final boolean analyze;
  private final boolean takesPseudonyms;

  ExplainAction(SqlOperation.Explain explain, Access access) {
    super(explain.sql(), access);
    analyze = explain.analyze();
    takesPseudonyms = PseudonymParameters.areIn(explain.sql().params());
  }

  @Override
  Classification classify(SqlStatement statement) {
    if (!SqlClassifier.concernsRows(statement)) {
      throw SluiceException.badParams("Only a query, INSERT, UPDATE or DELETE has a plan.")
          .hint("Give the statement itself, without EXPLAIN.");
    }
    return analyze
        ? SqlClassifier.classify(statement)
            .withHint("Leave out 'analyze', which runs the statement.")
        : SqlClassifier.classifyUnrun(statement);
  }

  @Override
  ObjectNode run(SqlStatement statement, Sql sql, Guard guard) {
    HiddenNames hidden = access.hiding().names();
    boolean hasIndexes = access.diagnostics().hasIndexes();
    ColumnUse use = access.hiding().use(statement);
    if (use.readsMarked() && takesPseudonyms) {
      throw SluiceException.denied(
              "A plan quotes its parameters, and these may be values of marked columns.")
          .hint("Pass a made-up value.");
    }
    if (use.comparesAcrossTables() && statement.engine().has(Trait.PLANS_QUOTE_ROWS)) {
      throw SluiceException.denied(
              "This database may write the values of marked columns into the plan of a join that compares them.")
          .hint("Explain it without those conditions.");
    }
    Function<Session, ObjectNode> plan =
        session -> {
          // A planner may evaluate functions.
          Reads.check(session, guard);
          ObjectNode explained = Reports.plan(session, sql, analyze);
          var advice =
              new IndexAdvice(
                  session,
                  List.of(new Planner.Query(sql, false, 1)),
                  names -> hasIndexes ? hidden.filter(Catalog.among(session, names)) : List.of());
          return advice.toJson().setAll(explained);
        };
    return SqlClassifier.classify(statement).effect() == Effect.READ
        ? access.read(plan)
        : access.rehearse(plan);
  }
}
