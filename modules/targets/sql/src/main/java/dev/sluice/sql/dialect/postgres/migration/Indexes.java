package dev.sluice.sql.dialect.postgres.migration;

import static dev.sluice.sql.dialect.postgres.migration.LockMode.ACCESS_EXCLUSIVE;
import static dev.sluice.sql.dialect.postgres.migration.LockMode.SHARE;
import static dev.sluice.sql.dialect.postgres.migration.LockMode.SHARE_UPDATE_EXCLUSIVE;

import dev.sluice.sql.dialect.postgres.migration.Relation.Constraint;
import dev.sluice.sql.migration.Impact;
import dev.sluice.sql.migration.Words;
import dev.sluice.sql.migration.Words.Name;
import dev.sluice.sql.migration.Words.NotUnderstood;
import dev.sluice.sql.migration.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads the statements on indexes. */
record Indexes(Forecast forecast) {
  List<String> create(Words words) {
    words.skip("create");
    boolean unique = words.take("unique");
    words.skip("index");
    boolean concurrently = words.take("concurrently");
    boolean optional = words.take("if not exists");
    Name name = words.at("on") ? null : words.name();
    String afterIndex =
        (optional ? "if not exists " : "")
            + (name == null ? "" : name.written() + " ")
            + words.text();
    words.skip("on");
    boolean only = words.take("only");
    Relation table = forecast.owned(words.name(), false).orElse(null);
    if (table == null) {
      return List.of();
    }
    LockMode mode = concurrently ? SHARE_UPDATE_EXCLUSIVE : SHARE;
    if (name != null && !claim(name, table, optional)) {
      forecast.locks().takeWithPartitions(table, mode, Work.NONE);
      return List.of();
    }
    if (only && table.isPartitioned()) {
      forecast.locks().takeOnly(table, mode, Work.NONE);
      return List.of();
    }
    forecast.locks().takeWithPartitions(table, mode, Work.SCAN);
    if (concurrently && table.isPartitioned()) {
      forecast
          .impact()
          .fails(
              "An index on the partitioned table "
                  + table.label()
                  + " cannot be built concurrently in one statement.");
    }
    String definition = words.text();
    checkKeys(table, words, unique);
    String create = unique ? "create unique index " : "create index ";
    if (table.isPartitioned()) {
      return byPartition(
          table,
          create,
          name == null ? forecast.relations().freeName(table, table.name(), "idx") : name.written(),
          definition);
    }
    return concurrently || table.isNew()
        ? List.of()
        : List.of(create + "concurrently " + afterIndex);
  }

  List<String> drop(Words words) {
    boolean concurrently = words.take("concurrently");
    boolean optional = words.take("if exists");
    boolean plain = !concurrently && !words.has("cascade");
    LockMode mode = concurrently ? SHARE_UPDATE_EXCLUSIVE : ACCESS_EXCLUSIVE;
    var safer = new ArrayList<String>();
    for (Name name : words.names()) {
      Relation index = forecast.existing(name, optional).orElse(null);
      if (index != null) {
        forecast.relations().drop(index);
        for (Relation table : forecast.relations().find(index.parent()).stream().toList()) {
          forecast.locks().takeWithPartitions(table, mode, Work.NONE);
          Constraint owner = forecast.relations().constraints(table).get(index.name());
          if (owner != null && "pux".indexOf(owner.kind()) >= 0) {
            forecast
                .impact()
                .fails(
                    "The index %s belongs to a constraint of %s. Drop the constraint instead."
                        .formatted(name, table.label()));
          }
        }
        plain &= !index.isPartitioned();
        safer.add("drop index concurrently " + (optional ? "if exists " : "") + name.written());
      }
    }
    if (words.has("cascade")) {
      forecast
          .impact()
          .note(
              "CASCADE also drops the foreign keys that rest on the index, and locks their tables.");
    }
    return plain ? safer : List.of();
  }

  List<String> rebuild(Words words) {
    boolean concurrently = words.mentions("concurrently");
    String options = words.at("(") ? "(" + words.brackets().text() + ") " : "";
    String kind = words.at("index") ? "index" : "table";
    if (!words.take(kind)) {
      throw new NotUnderstood();
    }
    words.skip("concurrently");
    Name name = words.name();
    LockMode mode = concurrently ? SHARE_UPDATE_EXCLUSIVE : SHARE;
    forecast
        .existing(name, false)
        .flatMap(
            found ->
                found.isIndex() ? forecast.relations().find(found.parent()) : Optional.of(found))
        .ifPresent(table -> forecast.locks().takeWithPartitions(table, mode, Work.SCAN));
    if (concurrently) {
      return List.of();
    }
    forecast
        .impact()
        .note(
            "REINDEX also locks each index that it rebuilds, so nearly every read of the table waits too.");
    return List.of("reindex " + options + kind + " concurrently " + name.written());
  }

  void alter(Words words) {
    boolean optional = words.take("if exists");
    Optional<Relation> index = forecast.owned(words.name(), optional);
    if (words.take("rename to")) {
      index.ifPresent(found -> forecast.relations().rename(found, words.name().name()));
    } else if (words.take("attach partition")) {
      forecast
          .existing(words.name(), false)
          .ifPresent(
              found ->
                  forecast.impact().note("It locks the index " + found.label() + " for a moment."));
    } else if (!words.at("set (", "reset (")) {
      index
          .flatMap(found -> forecast.relations().find(found.parent()))
          .ifPresent(table -> forecast.locks().take(table, ACCESS_EXCLUSIVE, Work.REWRITE));
      throw new NotUnderstood();
    }
  }

  /** Whether the name is free, and so the index is built. */
  private boolean claim(Name name, Relation table, boolean optional) {
    Optional<Relation> old =
        forecast.relations().find(new Name(null, name.name(), table.schema() + name.written()));
    if (old.isEmpty()) {
      forecast
          .relations()
          .add(name.name(), Relation.planned(name, table.isPartitioned() ? 'I' : 'i', table.sql()));
      return true;
    }
    boolean invalid = !forecast.relations().ask("is invalid", old.get().oid()).isEmpty();
    String found =
        "The relation "
            + name
            + " already exists"
            + (invalid ? ", as an invalid index that no query uses. Drop it first." : ".");
    if (!optional) {
      forecast.impact().fails(found);
    } else if (invalid) {
      forecast.impact().note(found);
    }
    return false;
  }

  private void checkKeys(Relation table, Words words, boolean unique) {
    var _ = words.until("(");
    var keys = new ArrayList<String>();
    boolean stored = forecast.areStored(table, words);
    for (Words key : words.brackets().items()) {
      // A collation or an operator class may have its own idea of what is equal.
      Words expression = key.until("asc", "desc", "nulls first", "nulls last");
      keys.add(expression.text());
      Name first = expression.at("(") ? null : expression.name();
      if (expression.at("(")) {
        var _ = expression.brackets();
      } else if (first != null) {
        stored &= forecast.areStored(table, List.of(first.name()));
      }
      stored &= expression.isEmpty();
    }
    if (unique && stored) {
      String rows = words.has("nulls not distinct") ? "true" : Impact.noneNull(keys);
      rows += words.after("where").map(where -> " and (" + where.text() + ")").orElse("");
      forecast.impact().failsOnDuplicates(Constraints.ownRows(table), keys, rows, table.label());
    }
  }

  /**
   * The parent's index starts empty and invalid, and becomes valid when each partition's is
   * attached.
   */
  private List<String> byPartition(Relation table, String create, String name, String definition) {
    if (!table.isPartitioned()) {
      return List.of(create + "concurrently " + name + " on " + table.sql() + " " + definition);
    }
    var steps =
        new ArrayList<>(List.of(create + name + " on only " + table.sql() + " " + definition));
    for (Relation partition : forecast.relations().children(table)) {
      String own = forecast.relations().freeName(partition, partition.name(), "idx");
      steps.addAll(byPartition(partition, create, own, definition));
      steps.add(
          "alter index " + table.schema() + name + " attach partition " + partition.schema() + own);
    }
    return steps;
  }
}
