package dev.sluice.sql.classify;

import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A statement that creates a function or procedure in SQL. Creating one runs nothing, and where
 * something is hidden an agent cannot call it. So it is safe as long as its name is new: existing
 * code, such as a trigger, then cannot call it either.
 */
public record NewRoutine(SqlStatement statement, String name) {
  private static final Set<String> KINDS = Token.words("function procedure");

  /** Calls to routines in a compiled language are trusted, so an agent may create none. */
  private static final Set<String> LANGUAGES = Token.words("sql plpgsql");

  /** No server shortens such a name, or folds it in a way of its own. */
  private static final Pattern PLAIN_NAME = Pattern.compile("\\w{1,63}");

  private static final Pattern BETWEEN_NAMES = Pattern.compile("[^\\p{L}\\p{N}_]+");

  public static Optional<NewRoutine> in(SqlStatement statement) {
    int kind = statement.has(1, "or") && statement.has(2, "replace") ? 3 : 1;
    int name = statement.has(kind + 2, ".") ? kind + 3 : kind + 1;
    boolean creates =
        statement.has(0, "create")
            && statement.at(kind).isIn(KINDS)
            && PLAIN_NAME.matcher(statement.nameAt(name)).matches()
            && statement.has(name + 1, "(")
            && IntStream.range(statement.closing(name + 1), statement.size())
                .filter(i -> statement.has(i, "language"))
                .allMatch(i -> LANGUAGES.contains(statement.at(i + 1).text().replace("'", "")));
    return creates
        ? Optional.of(new NewRoutine(statement, statement.nameAt(name)))
        : Optional.empty();
  }

  /** Whether another statement could call it, or put it where it is called. */
  public boolean isUsedBy(SqlStatement other) {
    return !other.has(0, "grant")
        && !other.has(0, "revoke")
        && in(other).isEmpty()
        && HidingCheck.namesIn(other).contains(name);
  }

  /** The body may be a string, so every word of the text counts. */
  boolean namesAny(HiddenNames hidden) {
    return BETWEEN_NAMES.splitAsStream(statement.text()).anyMatch(hidden::touches);
  }
}
