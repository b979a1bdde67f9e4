package dev.sluice.sql.dialect.mysql.migration;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.sql.classify.SqlClassifier;
import dev.sluice.sql.classify.SqlStatement;
import dev.sluice.sql.classify.Token;
import dev.sluice.sql.dialect.mysql.migration.Method.Algorithm;
import dev.sluice.sql.dialect.mysql.migration.Method.Lock;
import dev.sluice.sql.engine.Queries;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.migration.Blocker;
import dev.sluice.sql.migration.Impact;
import dev.sluice.sql.migration.TableLock;
import dev.sluice.sql.migration.Words;
import dev.sluice.sql.migration.Words.Name;
import dev.sluice.sql.migration.Words.NotUnderstood;
import dev.sluice.sql.model.DbEngine;
import dev.sluice.sql.model.Derivation;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Reads each statement of a call for its algorithm and lock. Each commits by itself, so each has
 * locks of its own.
 */
final class Statements {
  private static final String[] HARMLESS = {
    "grant",
    "revoke",
    "show",
    "set",
    "create user",
    "alter user",
    "drop user",
    "create role",
    "drop role",
    "create database",
    "create schema",
    "create function",
    "create procedure",
    "drop function",
    "drop procedure",
    "analyze table"
  };
  private static final Method BRIEF = Method.INSTANT.under(Lock.EXCLUSIVE);
  private static final int MAX_NAMES = 50;

  private final Session session;
  private final Queries queries;
  private final boolean mariadb;
  private final Function<StoredTable, List<Blocker>> holders;
  private final Impact impact = new Impact();

  Statements(
      Session session,
      Queries queries,
      boolean mariadb,
      Function<StoredTable, List<Blocker>> holders) {
    this.session = session;
    this.queries = queries;
    this.mariadb = mariadb;
    this.holders = holders;
  }

  Impact foresee(List<SqlStatement> statements) {
    for (SqlStatement statement : statements) {
      List<String> safer = List.of();
      try {
        safer = SqlClassifier.concernsRows(statement) ? safer : read(new Words(statement));
      } catch (NotUnderstood e) {
        impact.notUnderstood(statement.text());
        named(statement).forEach(table -> lock(table, Method.WORST, true));
      }
      impact.step(statement.text(), safer);
      if (SqlClassifier.concernsRows(statement)) {
        impact.rowsChange();
      } else {
        impact.anythingChanges();
      }
    }
    return impact;
  }

  /** The tables whose names stand anywhere in a statement. */
  private List<StoredTable> named(SqlStatement statement) {
    var names = new LinkedHashSet<Name>();
    for (Words words = new Words(statement); !words.isEmpty() && names.size() < MAX_NAMES; ) {
      Token token = words.tokens().getFirst();
      if (token.type() == Token.Type.WORD || token.type() == Token.Type.QUOTED_NAME) {
        names.add(words.name());
      } else {
        words.skipToken();
      }
    }
    return names.stream()
        .flatMap(name -> StoredTable.find(session, queries, name).stream())
        .toList();
  }

  private List<String> read(Words words) {
    String text = words.text();
    if (words.take("alter table", "alter online table")) {
      boolean optional = words.take("if exists");
      Optional<StoredTable> table = existing(words.name(), optional);
      return table.isEmpty() ? List.of() : alter(table.get(), words.items(), text);
    } else if (words.at(
        "create index",
        "create unique index",
        "create fulltext index",
        "create spatial index",
        "drop index")) {
      Words action = words.until("on");
      words.skip("on");
      Optional<StoredTable> table = existing(words.name(), false);
      return table.isEmpty() ? List.of() : index(table.get(), action, words, text);
    } else if (words.take("drop table", "drop tables", "drop view")) {
      boolean optional = words.take("if exists");
      words
          .names()
          .forEach(name -> existing(name, optional).ifPresent(table -> remove(table, true, words)));
    } else if (words.take("truncate table", "truncate")) {
      existing(words.name(), false).ifPresent(table -> remove(table, false, words));
    } else if (words.take("rename table", "rename tables")) {
      for (Words pair : words.items()) {
        StoredTable table = existing(pair.name(), false).orElse(null);
        if (table != null) {
          lock(table, BRIEF, false);
          Name to = pair.after("to").orElseThrow(NotUnderstood::new).name();
          impact.renames("table", table.label(), to);
        }
        impact.anythingChanges();
      }
    } else if (words.take("optimize table")) {
      for (Name name : words.names()) {
        existing(name, false).ifPresent(table -> lock(table, optimizing(table), true));
      }
    } else if (words.take("create table", "create view")) {
      if (!words.take("if not exists")) {
        Name name = words.name();
        StoredTable.find(session, queries, name)
            .ifPresent(_ -> impact.fails("The table " + name + " already exists."));
      }
    } else if (words.take("create trigger")) {
      existing(words.after("on").orElseThrow(NotUnderstood::new).name(), false)
          .ifPresent(table -> lock(table, BRIEF, false));
    } else if (!words.at(HARMLESS) && !words.at("create temporary table")) {
      throw new NotUnderstood();
    }
    return List.of();
  }

  private static Method optimizing(StoredTable table) {
    return table.innodb() && table.flexible() ? Method.REBUILD : Method.COPY;
  }

  private List<String> alter(StoredTable table, List<Words> actions, String statement) {
    var alter =
        new AlterTable(table, impact, mariadb, name -> existing(name, false), () -> views(table));
    actions.forEach(alter::read);
    return conclude(table, alter, statement + ", ", ", ");
  }

  /** {@code action} is what precedes ON, and {@code rest} what follows the table. */
  private List<String> index(StoredTable table, Words action, Words rest, String statement) {
    var alter = new AlterTable(table, impact, mariadb, name -> existing(name, false), List::of);
    String asAlter = "alter table " + table.sql() + " " + action.text() + ", ";
    rest.after("algorithm").ifPresent(alter::askAlgorithm);
    rest.after("lock").ifPresent(alter::askLock);
    if (action.take("create")) {
      alter.addIndex(action, rest);
      return conclude(table, alter, statement + " ", " ");
    }
    alter.read(action);
    // MariaDB's DROP INDEX takes neither option.
    return conclude(table, alter, asAlter, ", ");
  }

  /**
   * Naming the algorithm and lock has the server refuse the change, where it would have fallen back
   * to blocking.
   */
  private List<String> conclude(
      StoredTable table, AlterTable alter, String statement, String separator) {
    Method method = alter.method();
    lock(table, method, true);
    if (method.lock() != Lock.NONE) {
      if (method.algorithm() == Algorithm.COPY) {
        impact.note(
            "No plain statement does this without blocking writes. For a large table, use an online schema tool such as gh-ost.");
      }
      return List.of();
    }
    impact.note("It still needs the table to itself for a moment, at its start and its end.");
    return alter.namesItsMethod()
        ? List.of()
        : List.of(
            statement
                + "algorithm="
                + method.algorithm()
                + (method.algorithm() == Algorithm.INSTANT ? "" : separator + "lock=NONE"));
  }

  private void remove(StoredTable table, boolean drops, Words statement) {
    lock(table, BRIEF, false);
    for (ArrayNode key : queries.ask(session, "referrers", List.of(table.schema(), table.name()))) {
      if (!statement.mentions(key.get(1).asText())) {
        impact.fails(
            "The foreign key %s of %s depends on %s."
                .formatted(key.get(0).asText(), key.get(1).asText(), table.label()));
      }
    }
    if (drops) {
      impact.drops("table", table.label());
      views(table).forEach(view -> impact.breaksView(view.name(), table.label()));
    }
    if (table.bytes() > 0) {
      impact.empties(table.label(), table.rows());
    }
  }

  private List<Derivation.View> views(StoredTable table) {
    return queries
        .ask(
            session,
            "views",
            List.of(
                DbEngine.MYSQL.quote(table.schema()) + "." + DbEngine.MYSQL.quote(table.name())))
        .stream()
        .map(row -> new Derivation.View(row.get(0).asText(), row.get(1).asText()))
        .toList();
  }

  private Optional<StoredTable> existing(Name name, boolean optional) {
    Optional<StoredTable> found = StoredTable.find(session, queries, name);
    if (found.isEmpty() && !optional) {
      impact.fails("The table " + name + " does not exist.");
    }
    return found;
  }

  private void lock(StoredTable table, Method method, boolean withAlgorithm) {
    impact.add(
        new TableLock(
            table.label(),
            method.lock().blocks,
            method.work(),
            table.rows(),
            table.bytes(),
            method.lock().name(),
            withAlgorithm ? method.algorithm().name() : null,
            holders.apply(table)));
  }
}
