package dev.sluice.sql.dialect.postgres.migration;

import static java.util.stream.Collectors.joining;

import dev.sluice.sql.dialect.postgres.migration.Relation.Column;
import dev.sluice.sql.dialect.postgres.migration.Relation.Constraint;
import dev.sluice.sql.migration.Impact;
import dev.sluice.sql.migration.Words;
import dev.sluice.sql.migration.Words.Name;
import dev.sluice.sql.migration.Work;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What the readers of one call's statements share. */
record Forecast(Relations relations, Locks locks, Impact impact) {
  /** A relation that the statement needs, unless it says IF EXISTS. */
  Optional<Relation> existing(Name name, boolean optional) {
    Optional<Relation> found = relations.find(name);
    if (found.isEmpty() && !optional) {
      impact.fails("The relation " + name + " does not exist.");
    }
    return found;
  }

  /** A relation that only its owner may change. */
  Optional<Relation> owned(Name name, boolean optional) {
    Optional<Relation> found = existing(name, optional);
    if (found.isPresent() && !found.get().owned()) {
      impact.fails("Only the owner of " + name + " may do this, and this login is not its owner.");
    }
    return found;
  }

  /** The columns of a table that the call itself makes are not known, so any may be there. */
  Optional<Column> column(Relation table, String name, boolean optional) {
    Column found = relations.columns(table).get(name);
    if (found == null && !optional && !table.isNew()) {
      impact.fails("The column " + table.label(name) + " does not exist.");
    }
    return Optional.ofNullable(found);
  }

  /** Whether these columns hold now what the statement will find in them. */
  boolean areStored(Relation table, List<String> columns) {
    return columns.stream().map(name -> column(table, name, false)).toList().stream()
        .allMatch(column -> column.filter(Column::stored).isPresent());
  }

  boolean areStored(Relation table, Words expression) {
    return !table.isNew()
        && relations.columns(table).values().stream()
            .allMatch(column -> column.stored() || !expression.mentions(column.name()));
  }

  /** Views stop a drop, or with CASCADE go with it. */
  void dropViews(Relation relation, int column, String what, boolean cascade) {
    List<Relation> views = relations.views(relation, column);
    if (!cascade && !views.isEmpty()) {
      impact.fails(
          "These views depend on %s, so it cannot be dropped without CASCADE: %s."
              .formatted(what, labels(views)));
      return;
    }
    for (Relation view : views) {
      relations.drop(view);
      locks.takeOnly(view, LockMode.ACCESS_EXCLUSIVE, Work.NONE);
      impact.drops("view", view.label());
      dropViews(view, 0, view.label(), true);
    }
  }

  /** Foreign keys that refer to what is dropped stop that, or with CASCADE go with it. */
  void dropReferrers(Relation table, Predicate<Constraint> affected, String what, boolean cascade) {
    for (Constraint key : relations.referrers(table)) {
      if (affected.test(key)) {
        if (!cascade) {
          impact.fails(
              "The foreign key %s of %s depends on %s, so it cannot be dropped without CASCADE."
                  .formatted(key.name(), key.other(), what));
        }
        locks.takeOther(key, LockMode.ACCESS_EXCLUSIVE, Work.NONE);
      }
    }
  }

  static String labels(List<Relation> relations) {
    return relations.stream().map(Relation::label).collect(joining(", "));
  }
}
