package dev.sluice.sql.classify;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.sql.model.RowChange;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes an INSERT, UPDATE or DELETE apart. Failing to means that it has no forecast and no undo.
 */
public final class RowChanges {
  private static final Set<String> VERBS = Token.words("insert replace update delete select merge");

  private RowChanges() {}

  public static Optional<RowChange> of(SqlStatement statement, List<JsonNode> params) {
    return Optional.ofNullable(parse(statement, new Clauses(statement, params, true)));
  }

  /** The same, without the FOR UPDATE or FOR SHARE that ends a subquery. */
  public static Optional<RowChange> withoutLocks(SqlStatement statement, List<JsonNode> params) {
    return Optional.ofNullable(parse(statement, new Clauses(statement, params, false)));
  }

  private static @Nullable RowChange parse(SqlStatement statement, Clauses clauses) {
    int size = statement.size();
    // A change inside another has rows of its own, and a variable would be set by each query too.
    if (SqlClassifier.changesAt(statement).size() != 1
        || IntStream.range(0, size)
            .anyMatch(
                i -> statement.at(i).type() == Token.Type.OPAQUE || clauses.follow(i, ":", "="))) {
      return null;
    }
    int from = statement.find(Set.of("from"), 0);
    if (statement.has(0, "select")
        && clauses.follow(from + 1, "final", "table", "(", "insert")
        && statement.closing(from + 3) == size - 1) {
      return new InsertParser(statement, clauses).parse(from + 4, from + 4, from);
    }
    int verb = statement.has(0, "with") ? statement.find(VERBS, 0) : 0;
    return switch (statement.at(verb).text()) {
      case "update", "delete" -> new OverwriteParser(statement, clauses).parse(verb);
      case "insert", "replace" -> new InsertParser(statement, clauses).parse(0, verb, size);
      default -> null;
    };
  }
}
