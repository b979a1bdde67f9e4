package dev.sluice.sql.dialect.postgres;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.sql.change.ChangeSupport;
import dev.sluice.sql.change.Watch;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.model.Changes;
import dev.sluice.sql.model.Fragment;
import dev.sluice.sql.model.RowCounts;
import dev.sluice.sql.model.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * PostgreSQL counts the rows that a transaction changes in each table, for any login, and whatever
 * changed them.
 */
record PostgresChanges(PostgresTransactions transactions) implements ChangeSupport {
  private record Counts(Changes changes, Set<String> partitioned) {}

  @Override
  public Supplier<List<ArrayNode>> shape(Session session, TableName table) {
    return ask(session, "shape", table.parts());
  }

  @Override
  public List<ArrayNode> references(Session session, TableName table) {
    return ask(session, "references", table.parts()).get();
  }

  private Supplier<List<ArrayNode>> ask(Session session, String name, List<String> values) {
    return transactions.ask(
        session, name, requireNonNull(session.driver().queries().byName().get(name)), values);
  }

  /** The counts may still hold the session's earlier transactions, so only their growth tells. */
  @Override
  public Watch watch(Session session, boolean code) {
    Supplier<List<ArrayNode>> before = ask(session, "changed rows", List.of());
    long uncountedBefore = code ? uncounted(session) : 0;
    return () -> {
      Supplier<List<ArrayNode>> after = ask(session, "changed rows", List.of());
      return explained ->
          tally(
              counts(before.get()),
              counts(after.get()),
              explained,
              !code || uncounted(session) == uncountedBefore);
    };
  }

  private static Watch.Tally tally(
      Counts before, Counts after, Watch.Explained explained, boolean complete) {
    Changes seen = Changes.NONE;
    for (var table : after.changes().beyond(before.changes()).byTable().entrySet()) {
      seen =
          seen.plus(
              table.getKey(),
              after.partitioned().contains(table.getKey())
                  ? withMoves(table.getValue(), explained.all().in(table.getKey()))
                  : table.getValue());
    }
    return new Watch.Tally(seen, seen.beyond(explained.all().plus(explained.repeated())), complete);
  }

  /** An update that moves a row to another partition is counted as a delete and an insert. */
  private static RowCounts withMoves(RowCounts counted, RowCounts explained) {
    RowCounts extra = counted.beyond(explained);
    long moved =
        Math.min(Math.min(extra.inserted(), extra.deleted()), explained.beyond(counted).updated());
    return counted.plus(new RowCounts(-moved, moved, -moved));
  }

  private static Counts counts(List<ArrayNode> rows) {
    Changes changes = Changes.NONE;
    var partitioned = new HashSet<String>();
    for (ArrayNode row : rows) {
      changes =
          changes.plus(
              row.get(0).asText(),
              new RowCounts(row.get(1).asLong(), row.get(2).asLong(), row.get(3).asLong()));
      if (row.get(4).asBoolean()) {
        partitioned.add(row.get(0).asText());
      }
    }
    return new Counts(changes, partitioned);
  }

  /** A TRUNCATE and a change of a foreign table show only in the locks that they take. */
  private static long uncounted(Session session) {
    return session.ask("uncounted changes", List.of()).getFirst().get(0).asLong();
  }

  @Override
  public void defer(Session session) {
    session.perform("set constraints all deferred");
  }

  @Override
  public void settle(Session session) {
    var _ = session.postpone("set constraints all immediate");
  }

  @Override
  public String lock(Session session, String alias, boolean deleting) {
    return (deleting ? " for update of " : " for no key update of ") + alias;
  }

  @Override
  public Optional<Fragment> returning(Fragment insert, String columns) {
    return Optional.of(insert.then(" returning " + columns));
  }
}
