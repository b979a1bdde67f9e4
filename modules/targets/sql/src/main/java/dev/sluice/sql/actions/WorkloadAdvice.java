package dev.sluice.sql.actions;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Effect;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.sql.classify.SqlClassifier;
import dev.sluice.sql.classify.SqlStatement;
import dev.sluice.sql.diagnosis.Workload;
import dev.sluice.sql.engine.Guard;
import dev.sluice.sql.engine.Reads;
import dev.sluice.sql.model.Table;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Index advice for the busiest statements, as far as the caller could have explained each itself.
 */
record WorkloadAdvice(Access access) {
  ObjectNode run() {
    List<Table> catalog = access.catalog();
    Set<String> tables =
        catalog.stream()
            .map(table -> table.name().toLowerCase(Locale.ROOT))
            .collect(Collectors.toSet());
    var workload =
        new Workload(
            access.read(Workload::read).entries().stream()
                .filter(entry -> mayPlan(entry.text(), tables))
                .limit(Workload.MAX_STATEMENTS)
                .toList());
    boolean withStatements = access.hiding().showsStatements();
    return access.read(session -> workload.advise(session, catalog, withStatements));
  }

  private boolean mayPlan(String text, Set<String> tables) {
    try {
      List<SqlStatement> statements = access.parse(text);
      SqlStatement first = statements.getFirst();
      if (statements.size() > 1
          || !SqlClassifier.concernsRows(first)
          || SqlClassifier.classifyUnrun(first).effect() != Effect.READ
          || first.tokens().stream().noneMatch(token -> tables.contains(token.folded()))) {
        return false;
      }
      Guard guard = access.hiding().guard(statements);
      return access.read(session -> Reads.unsafeCall(session, guard, Set.of())).isEmpty();
    } catch (SluiceException e) {
      if (e.code() != ErrorCode.POLICY_DENIED && e.code() != ErrorCode.BAD_PARAMS) {
        throw e;
      }
      return false;
    }
  }
}
