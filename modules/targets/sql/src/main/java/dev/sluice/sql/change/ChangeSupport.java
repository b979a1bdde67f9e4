package dev.sluice.sql.change;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.model.Changes;
import dev.sluice.sql.model.Fragment;
import dev.sluice.sql.model.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * An engine's own means of describing a table and watching a change. The defaults are those of an
 * engine that has none.
 */
public interface ChangeSupport {
  ChangeSupport NONE = new ChangeSupport() {};

  /** See {@link Shapes} for these rows. The question may wait for the session's next one. */
  default Supplier<List<ArrayNode>> shape(Session session, TableName table) {
    return () -> session.ask("shape", table.parts());
  }

  default List<ArrayNode> references(Session session, TableName table) {
    return session.ask("references", table.parts());
  }

  /** Begins to count changed rows. {@code code} says whether a trigger or a function may run. */
  default Watch watch(Session session, boolean code) {
    return () -> explained -> new Watch.Tally(explained.all(), Changes.NONE, !code);
  }

  /** Leaves every check that can wait until {@link #settle}. */
  default void defer(Session session) {}

  /**
   * Checks now what the database would leave until the commit, and runs the triggers that wait for
   * it.
   */
  default void settle(Session session) {}

  /**
   * What ends a query to lock the rows of one of its tables, as a DELETE or else an UPDATE would.
   */
  default String lock(Session session, String alias, boolean deleting) {
    return session.engine().writer().forUpdate();
  }

  /** The INSERT in a form that returns these columns of its rows, if there is one. */
  default Optional<Fragment> returning(Fragment insert, String columns) {
    return Optional.empty();
  }

  /**
   * Without {@link #returning}, an expression for the first number that the last INSERT gave out.
   */
  default Optional<String> firstIdentity() {
    return Optional.empty();
  }

  /** A kept literal in the form that equals its column's value, whatever the session's settings. */
  default String comparable(String literal, String type) {
    return literal;
  }
}
