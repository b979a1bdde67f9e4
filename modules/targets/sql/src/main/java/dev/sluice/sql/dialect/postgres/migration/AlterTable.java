package dev.sluice.sql.dialect.postgres.migration;

import static dev.sluice.sql.dialect.postgres.migration.LockMode.ACCESS_EXCLUSIVE;
import static dev.sluice.sql.dialect.postgres.migration.LockMode.SHARE_ROW_EXCLUSIVE;
import static dev.sluice.sql.dialect.postgres.migration.LockMode.SHARE_UPDATE_EXCLUSIVE;

import dev.sluice.sql.migration.Words;
import dev.sluice.sql.migration.Words.Name;
import dev.sluice.sql.migration.Words.NotUnderstood;
import dev.sluice.sql.migration.Work;
import java.util.ArrayList;
import java.util.List;

/** Reads ALTER TABLE, whose actions all run under the strongest lock that any of them needs. */
record AlterTable(Forecast forecast) {
  List<String> read(Words words) {
    boolean optional = words.take("if exists");
    boolean only = words.take("only");
    Name name = words.name();
    words.skip("*");
    Relation table = forecast.owned(name, optional).orElse(null);
    if (table == null) {
      return List.of();
    }
    var target =
        new Target(
            forecast, table, only, "alter table " + (only ? "only " : "") + name.written() + " ");
    var steps = new ArrayList<String>();
    boolean improved = false;
    for (Words action : words.items()) {
      String given = target.alter() + action.text();
      List<String> safer = act(target, action);
      improved |= !safer.isEmpty();
      steps.addAll(safer.isEmpty() ? List.of(given) : safer);
    }
    return improved && !table.isNew() ? steps : List.of();
  }

  private List<String> act(Target target, Words words) {
    Relation table = target.table();
    if (words.take("add")) {
      return words.at(
              "constraint",
              "check",
              "unique",
              "primary key",
              "foreign key",
              "exclude using",
              "exclude (",
              "not null")
          ? new Constraints(target).add(words)
          : new Columns(target).add(words);
    } else if (words.take("validate constraint")) {
      new Constraints(target).validate(words.name().name());
    } else if (words.take("drop constraint")) {
      new Constraints(target).drop(words);
    } else if (words.take("alter constraint")) {
      new Constraints(target).alter(words);
    } else if (words.take("drop")) {
      new Columns(target).drop(words);
    } else if (words.take("alter")) {
      return new Columns(target).alter(words);
    } else if (words.take("rename")) {
      rename(target, words);
    } else if (words.take("attach partition")) {
      new Partitions(forecast).attach(table, words);
    } else if (words.take("detach partition")) {
      return new Partitions(forecast).detach(table, words, target.alter());
    } else if (words.at("enable", "disable") && words.has("trigger")) {
      forecast.locks().takeWithPartitions(table, SHARE_ROW_EXCLUSIVE, Work.NONE);
    } else if (words.at("set (", "reset (", "cluster on", "set without cluster")) {
      boolean strong = table.kind() == 'v' || words.mentions("user_catalog_table");
      forecast
          .locks()
          .takeOnly(table, strong ? ACCESS_EXCLUSIVE : SHARE_UPDATE_EXCLUSIVE, Work.NONE);
    } else if (words.at("set logged", "set unlogged", "set tablespace", "set access method")) {
      boolean same = words.at(table.unlogged() ? "set unlogged" : "set logged");
      Work work = same || table.isPartitioned() ? Work.NONE : Work.REWRITE;
      forecast.locks().takeOnly(table, ACCESS_EXCLUSIVE, work);
      if (!same && words.at("set unlogged")) {
        forecast
            .impact()
            .loses("An unlogged table is emptied by a crash, and is not copied to standbys.");
      }
    } else if (words.take("set schema")) {
      forecast.locks().takeOnly(table, ACCESS_EXCLUSIVE, Work.NONE);
      forecast.impact().renames("table", table.label(), words.name() + "." + table.name());
      forecast.impact().anythingChanges();
    } else if (words.at(
        "enable",
        "disable",
        "force row",
        "no force row",
        "owner to",
        "replica identity",
        "inherit",
        "no inherit")) {
      forecast.locks().takeOnly(table, ACCESS_EXCLUSIVE, Work.NONE);
    } else {
      throw new NotUnderstood();
    }
    return List.of();
  }

  private void rename(Target target, Words words) {
    Relation table = target.table();
    if (words.take("to")) {
      Name to = words.name();
      var qualified = new Name(null, to.name(), table.schema() + to.written());
      if (forecast.relations().find(qualified).isPresent()) {
        forecast.impact().fails("The relation " + to + " already exists.");
      }
      forecast.locks().takeOnly(table, ACCESS_EXCLUSIVE, Work.NONE);
      forecast.relations().rename(table, to.name());
      forecast.impact().renames(table.kind() == 'v' ? "view" : "table", table.label(), to);
      // Queries of the data would need the old name.
      forecast.impact().rowsChange();
    } else if (words.take("constraint")) {
      new Constraints(target).rename(words);
    } else {
      new Columns(target).rename(words);
    }
  }
}
