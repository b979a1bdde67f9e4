package dev.sluice.sql.actions;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import dev.sluice.sql.classify.SqlClassifier;
import dev.sluice.sql.classify.SqlStatement;
import dev.sluice.sql.dialect.ErrorWording;
import dev.sluice.sql.model.Trait;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Asks the server to parse statements, so that a typo is named as one. */
record SyntaxCheck(Access access, List<SqlStatement> statements) {
  private static final Set<String> DEFINITIONS = Set.of("create", "alter", "drop", "truncate");

  /** Preparing may wait for a lock, but only once the syntax has passed. */
  private static final Duration LONGEST = Duration.ofSeconds(3);

  /** The first syntax error. Every other failure is left for the run to report. */
  Optional<SluiceException> error() {
    return access.connection().engine().has(Trait.PREPARES_WITHOUT_RUNNING)
        ? access.within(LONGEST, this::parse)
        : Optional.empty();
  }

  /** The guard of hidden data denies SQL that it cannot follow, which may only be mistyped. */
  <T> T explainingDenial(Supplier<T> guarded) {
    try {
      return guarded.get();
    } catch (SluiceException failure) {
      throw failure.code() == ErrorCode.POLICY_DENIED && access.hiding().applies()
          ? error()
              .map(typo -> failure.hint("Correct it and send it again: " + typo.getMessage()))
              .orElse(failure)
          : failure;
    }
  }

  /** It ends at any other kind of statement, which could change how the rest is read. */
  private Optional<SluiceException> parse(Access way) {
    for (int i = 0; i < statements.size() && isCheckable(statements.get(i)); i++) {
      try {
        VerifyAction.prepare(way, statements.get(i), false);
      } catch (SluiceException failure) {
        if (failure.code() != ErrorCode.QUERY_ERROR) {
          break;
        }
        if (ErrorWording.isSyntaxError(failure.getMessage()) || (i == 0 && lacksTable(failure))) {
          return Optional.of(failure.detail("statement", statements.size() > 1 ? i + 1 : null));
        }
      }
    }
    return Optional.empty();
  }

  /** Where FROM may be left out, a mistyped one is taken for a table. */
  private boolean lacksTable(SluiceException failure) {
    return !access.hiding().applies()
        && statements.getFirst().has(0, "delete")
        && !statements.getFirst().has(1, "from")
        && ErrorWording.missingTable(failure.getMessage()).isPresent();
  }

  private static boolean isCheckable(SqlStatement statement) {
    return SqlClassifier.concernsRows(statement)
        || (DEFINITIONS.contains(statement.verb()) && statement.marks() == 0);
  }
}
