package dev.sluice.sql.dialect.postgres.migration;

import static dev.sluice.sql.dialect.postgres.migration.LockMode.ACCESS_EXCLUSIVE;
import static dev.sluice.sql.dialect.postgres.migration.LockMode.SHARE_ROW_EXCLUSIVE;
import static dev.sluice.sql.dialect.postgres.migration.LockMode.SHARE_UPDATE_EXCLUSIVE;
import static java.util.function.Predicate.not;

import dev.sluice.sql.dialect.postgres.migration.Relation.Constraint;
import dev.sluice.sql.migration.Words;
import dev.sluice.sql.migration.Words.Name;
import dev.sluice.sql.migration.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads the statements that make, drop and empty tables and views. */
record Tables(Forecast forecast) {
  private static final String UNDEFINED_TABLE_OR_COLUMN = "42P01|42703";

  void create(Words words, boolean replaces, boolean temporary) {
    boolean optional = words.take("if not exists");
    Name name = words.name();
    Locks locks = forecast.locks();
    Optional<Relation> old = forecast.relations().find(name);
    if (old.isPresent() && optional) {
      return;
    }
    words
        .after("as")
        .filter(query -> query.at("select", "with") && !query.mentions(name.name()))
        .ifPresent(query -> checkQuery(name, query));
    if (old.isPresent() && replaces) {
      locks.takeOnly(old.get(), ACCESS_EXCLUSIVE, Work.NONE);
      return;
    }
    // A table of that name in a later schema of the search path, or a temporary one, is no
    // obstacle.
    if (old.isPresent()
        && !temporary
        && (name.schema() != null
            || !forecast.relations().ask("in the way", old.get().oid()).isEmpty())) {
      forecast.impact().fails("The relation " + name + " already exists.");
    }
    forecast.relations().add(name.name(), Relation.planned(name, 'r', null));
    if (words.take("partition of")) {
      Relation parent = forecast.owned(words.name(), false).orElse(null);
      if (parent != null) {
        locks.takeOnly(parent, ACCESS_EXCLUSIVE, Work.NONE);
        new Partitions(forecast).makeRoom(parent, words);
      }
    }
    if (words.at("(")) {
      for (Words element : words.brackets().items()) {
        element
            .after("references")
            .flatMap(rest -> forecast.existing(rest.name(), false))
            .ifPresent(parent -> locks.takeWithPartitions(parent, SHARE_ROW_EXCLUSIVE, Work.NONE));
      }
    }
    if (words.take("inherits")) {
      for (Name parent : words.brackets().names()) {
        forecast
            .owned(parent, false)
            .ifPresent(found -> locks.takeOnly(found, SHARE_UPDATE_EXCLUSIVE, Work.NONE));
      }
    }
  }

  private void checkQuery(Name name, Words query) {
    String text =
        query
            .until("with data", "with no data", "with check", "with local", "with cascaded")
            .text();
    forecast
        .impact()
        .failsIfRefused(
            "select 1 from (" + text + "\n) defined limit 0",
            UNDEFINED_TABLE_OR_COLUMN,
            "The query of " + name + " names a table or column that does not exist.");
  }

  void drop(Words words) {
    boolean optional = words.take("if exists");
    boolean cascade = words.has("cascade");
    List<Relation> tables =
        words.names().stream().flatMap(name -> forecast.existing(name, optional).stream()).toList();
    // What is dropped together does not stand in each other's way.
    tables.forEach(forecast.relations()::drop);
    for (Relation table : tables) {
      forecast.locks().take(table, ACCESS_EXCLUSIVE, Work.NONE);
      forecast.dropViews(table, 0, table.label(), cascade);
      forecast.dropReferrers(table, _ -> true, table.label(), cascade);
      for (Constraint key : forecast.relations().constraints(table).values()) {
        forecast.locks().takeOther(key, ACCESS_EXCLUSIVE, Work.NONE);
      }
      Relation parent = forecast.relations().find(table.parent()).orElse(null);
      if (parent != null && parent.isPartitioned()) {
        forecast.locks().takeOnly(parent, ACCESS_EXCLUSIVE, Work.NONE);
        new Partitions(forecast).lockDefault(parent, Work.NONE);
      }
      if (!table.isNew()) {
        String kind = table.kind() == 'v' || table.kind() == 'm' ? "view" : "table";
        forecast.impact().drops(kind, table.label());
        loseRows(table);
      }
    }
  }

  void truncate(Words words) {
    words.skip("table");
    var emptied = new ArrayList<Relation>();
    for (Words item : words.items()) {
      item.skip("only");
      forecast.existing(item.name(), false).ifPresent(emptied::add);
    }
    for (int i = 0; i < emptied.size(); i++) {
      Relation table = emptied.get(i);
      forecast.locks().take(table, ACCESS_EXCLUSIVE, Work.NONE);
      loseRows(table);
      for (Constraint key : forecast.relations().referrers(table)) {
        Optional<Relation> referrer =
            forecast.relations().find(key.other()).filter(not(emptied::contains));
        if (words.has("cascade")) {
          referrer.ifPresent(emptied::add);
        } else if (referrer.isPresent()) {
          forecast
              .impact()
              .fails(
                  "The table %s refers to %s, so that cannot be truncated alone."
                      .formatted(key.other(), table.label()));
        }
      }
    }
    forecast.impact().rowsChange();
  }

  private void loseRows(Relation table) {
    if (!table.isNew() && (table.kind() == 'r' || table.kind() == 'p')) {
      forecast.impact().empties(table.label(), forecast.locks().rows(table));
    }
  }
}
