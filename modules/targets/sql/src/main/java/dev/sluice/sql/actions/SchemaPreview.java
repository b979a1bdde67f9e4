package dev.sluice.sql.actions;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.sql.classify.SqlClassifier;
import dev.sluice.sql.classify.SqlStatement;
import dev.sluice.sql.classify.Transactions;
import dev.sluice.sql.migration.Blocks;
import dev.sluice.sql.migration.Impact;
import dev.sluice.sql.migration.TableLock;
import dev.sluice.sql.model.Sql;
import dev.sluice.sql.model.Trait;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the catalog, and a brief look at the data, show of a call's schema changes. */
record SchemaPreview(Impact impact, Optional<String> willFail, Access access) {
  private static final Duration EACH_LOOK = Duration.ofSeconds(2);
  private static final Duration ALL_LOOKS = Duration.ofSeconds(4);

  /**
   * It is empty if no statement changes the schema, or the engine cannot tell what one would do.
   */
  static Optional<SchemaPreview> of(List<SqlStatement> statements, Access access) {
    if (!access.connection().engine().has(Trait.TABLE_LOCKS)
        || statements.stream()
            .allMatch(
                each ->
                    SqlClassifier.concernsRows(each)
                        || Transactions.onlySetsSession(each)
                        || each.has(0, "show"))) {
      return Optional.empty();
    }
    Impact impact = foresee(statements, access);
    return Optional.of(
        new SchemaPreview(impact, impact.failure().or(() -> lookAtData(impact, access)), access));
  }

  private static Impact foresee(List<SqlStatement> statements, Access access) {
    try {
      return access.read(
          session -> session.driver().migrations().orElseThrow().foresee(session, statements));
    } catch (SluiceException failure) {
      if (failure.code() != ErrorCode.QUERY_ERROR) {
        throw failure;
      }
      var unknown = new Impact();
      unknown.notUnderstood(statements.getFirst().text());
      unknown.note("The catalog could not be read: " + failure.getMessage());
      return unknown;
    }
  }

  /**
   * Each look is a read under the caller's own guard, and tells whether there is such a row, never
   * what it holds.
   */
  private static Optional<String> lookAtData(Impact impact, Access access) {
    long end = System.nanoTime() + ALL_LOOKS.toNanos();
    for (Impact.DataCheck check : impact.dataChecks()) {
      Duration limit = Duration.ofNanos(Math.min(EACH_LOOK.toNanos(), end - System.nanoTime()));
      try {
        if (!limit.isPositive()) {
          impact.unchecked(check);
        } else if (!access
            .within(limit, brief -> brief.page(Sql.of(check.query(), null), 1))
            .rows()
            .isEmpty()) {
          return Optional.of(check.failure());
        }
      } catch (SluiceException failure) {
        if (failure.detail("sqlState").asText().matches(check.states())) {
          return Optional.of(check.failure());
        }
        impact.unchecked(check);
      }
      access.cancellation().check();
    }
    return Optional.empty();
  }

  void addTo(ObjectNode shown) {
    willFail.ifPresent(sentence -> shown.put("willFail", sentence));
    shown.setAll(
        impact.toJson(
            access.hiding().showsStatements(),
            table -> Stream.of(table.split("\\.")).anyMatch(access.hiding().names()::hides)));
  }

  /** A transaction keeps each of its locks until all its work is done. */
  Classification classify() {
    List<TableLock> locks = impact.locks();
    boolean together =
        access.connection().engine().has(Trait.TRANSACTIONAL_DDL)
            && locks.stream().anyMatch(TableLock::takesLong);
    return locks.stream()
            .anyMatch(lock -> lock.blocks() != Blocks.NOTHING && (together || lock.takesLong()))
        ? Classification.risky("it blocks writes while it scans or rewrites a large table")
        : Classification.READ;
  }

  /** What consent covers. Sizes and the holders of locks change too often. */
  JsonNode findings() {
    return Json.object()
        .put("effect", classify().effect().label())
        .set(
            "locks",
            Json.strings(
                impact.locks().stream()
                    .map(lock -> lock.blocks() + " " + lock.work())
                    .distinct()
                    .sorted()
                    .toList()));
  }
}
