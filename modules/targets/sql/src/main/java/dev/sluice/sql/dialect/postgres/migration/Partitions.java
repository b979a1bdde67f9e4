package dev.sluice.sql.dialect.postgres.migration;

import static dev.sluice.sql.dialect.postgres.migration.LockMode.ACCESS_EXCLUSIVE;
import static dev.sluice.sql.dialect.postgres.migration.LockMode.SHARE_ROW_EXCLUSIVE;
import static dev.sluice.sql.dialect.postgres.migration.LockMode.SHARE_UPDATE_EXCLUSIVE;

import dev.sluice.sql.migration.Words;
import dev.sluice.sql.migration.Words.Name;
import dev.sluice.sql.migration.Work;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the statements that attach and detach partitions. */
record Partitions(Forecast forecast) {
  void attach(Relation parent, Words words) {
    forecast.locks().takeOnly(parent, SHARE_UPDATE_EXCLUSIVE, Work.NONE);
    Relation partition = forecast.owned(words.name(), false).orElse(null);
    if (partition != null) {
      forecast.locks().take(partition, ACCESS_EXCLUSIVE, Work.SCAN);
      forecast
          .impact()
          .note(
              "The scan of %s is skipped if it has a valid CHECK that implies its bounds, and the indexes and foreign keys of %s."
                  .formatted(partition.label(), parent.label()));
    }
    makeRoom(parent, words);
  }

  /** A new partition cannot have bounds for which the default partition already holds rows. */
  void makeRoom(Relation parent, Words bounds) {
    lockNeighbours(parent, Work.SCAN);
    Relation rest = defaultOf(parent).orElse(null);
    if (rest == null) {
      return;
    }
    String rows = "select 1 from " + rest.sql() + " where ";
    String reason =
        "The default partition " + rest.label() + " holds rows that belong in the new one.";
    forecast.relations().ask("partition column", parent.oid()).stream()
        .flatMap(row -> within(row.get(0).asText(), bounds).stream())
        .forEach(condition -> forecast.impact().failsIfAny(rows + condition + " limit 1", reason));
  }

  private static Optional<String> within(String column, Words bounds) {
    return bounds
        .after("for values in")
        .map(list -> column + " in (" + list.brackets().text() + ")")
        .or(() -> bounds.after("for values from").map(range -> between(column, range)));
  }

  private static String between(String column, Words range) {
    Words from = range.brackets();
    range.skip("to");
    Words to = range.brackets();
    return column
        + (from.at("minvalue") ? " is not null" : " >= (" + from.text() + ")")
        + (to.at("maxvalue") ? "" : " and " + column + " < (" + to.text() + ")");
  }

  List<String> detach(Relation parent, Words words, String alter) {
    Name name = words.name();
    boolean concurrently = words.at("concurrently", "finalize");
    forecast
        .locks()
        .takeOnly(parent, concurrently ? SHARE_UPDATE_EXCLUSIVE : ACCESS_EXCLUSIVE, Work.NONE);
    forecast
        .existing(name, false)
        .ifPresent(partition -> forecast.locks().take(partition, ACCESS_EXCLUSIVE, Work.NONE));
    lockNeighbours(parent, Work.NONE);
    forecast
        .impact()
        .breaks("Queries of " + parent.label() + " no longer find the rows of " + name + ".");
    boolean hasDefault = defaultOf(parent).isPresent();
    if (concurrently && hasDefault) {
      forecast
          .impact()
          .fails(
              "The table "
                  + parent.label()
                  + " has a default partition, so none can be detached concurrently.");
    }
    return concurrently || hasDefault
        ? List.of()
        : List.of(alter + "detach partition " + name.written() + " concurrently");
  }

  /**
   * Locks what else a partition's coming or going concerns: the default partition, and both ends of
   * foreign keys.
   */
  private void lockNeighbours(Relation parent, Work onDefault) {
    lockDefault(parent, onDefault);
    Stream.concat(
            forecast.relations().constraints(parent).values().stream(),
            forecast.relations().referrers(parent).stream())
        .forEach(key -> forecast.locks().takeOther(key, SHARE_ROW_EXCLUSIVE, Work.NONE));
  }

  void lockDefault(Relation parent, Work work) {
    defaultOf(parent)
        .ifPresent(
            partition -> {
              forecast.locks().takeOnly(parent, SHARE_UPDATE_EXCLUSIVE, work);
              forecast.locks().take(partition, ACCESS_EXCLUSIVE, work);
            });
  }

  private Optional<Relation> defaultOf(Relation parent) {
    return forecast.relations().children(parent).stream()
        .filter(Relation::defaultPartition)
        .findFirst();
  }
}
