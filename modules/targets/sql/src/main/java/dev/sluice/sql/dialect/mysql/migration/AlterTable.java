package dev.sluice.sql.dialect.mysql.migration;

import dev.sluice.sql.dialect.mysql.migration.Method.Algorithm;
import dev.sluice.sql.dialect.mysql.migration.Method.Lock;
import dev.sluice.sql.dialect.mysql.migration.StoredTable.Column;
import dev.sluice.sql.migration.Impact;
import dev.sluice.sql.migration.Words;
import dev.sluice.sql.migration.Words.Name;
import dev.sluice.sql.migration.Words.NotUnderstood;
import dev.sluice.sql.migration.Work;
import dev.sluice.sql.model.DbEngine;
import dev.sluice.sql.model.Derivation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the actions of one ALTER TABLE, by what InnoDB can do since MySQL 8.0.29 and MariaDB 10.4.
 */
final class AlterTable {
  private static final String[] INDEXES = {
    "index", "key", "unique", "fulltext", "spatial", "primary key"
  };

  private final StoredTable table;
  private final Impact impact;
  private final boolean mariadb;
  private final Function<Name, Optional<StoredTable>> tables;
  private final Supplier<List<Derivation.View>> views;
  private final Set<String> newColumns = new HashSet<>();
  private Method needed = Method.INSTANT;
  private boolean movesColumns;
  private boolean lacksKey;
  private @Nullable Algorithm askedAlgorithm;
  private @Nullable Lock askedLock;

  AlterTable(
      StoredTable table,
      Impact impact,
      boolean mariadb,
      Function<Name, Optional<StoredTable>> tables,
      Supplier<List<Derivation.View>> views) {
    this.table = table;
    this.impact = impact;
    this.mariadb = mariadb;
    this.tables = tables;
    this.views = views;
  }

  void read(Words words) {
    if (words.take("algorithm")) {
      askAlgorithm(words);
    } else if (words.take("lock")) {
      askLock(words);
    } else if (words.take("add")) {
      add(words);
    } else if (words.take("drop")) {
      drop(words);
    } else if (words.at("modify", "change")) {
      modify(words);
    } else if (words.take("rename column")) {
      column(words.name())
          .ifPresent(
              column -> rename(column, words.after("to").orElseThrow(NotUnderstood::new).name()));
    } else if (words.at("rename index", "rename key", "comment", "auto_increment", "alter index")) {
      need(mariadb ? Method.INSTANT : Method.IN_PLACE);
    } else if (words.take("rename")) {
      words.skip("to", "as");
      impact.renames("table", table.label(), words.name());
    } else if (words.take("alter column", "alter") && words.has("set default", "drop default")) {
      var _ = column(words.name());
    } else if (words.at("force", "row_format", "key_block_size")
        || (words.at("engine") && words.mentions("innodb"))) {
      need(table.flexible() ? Method.REBUILD : Method.COPY);
    } else if (words.at("engine", "convert to", "order by")) {
      need(Method.COPY);
    } else {
      throw new NotUnderstood();
    }
  }

  void askAlgorithm(Words words) {
    askedAlgorithm = asked(Algorithm.values(), words);
  }

  void askLock(Words words) {
    askedLock = asked(Lock.values(), words);
  }

  private static <T extends Enum<T>> @Nullable T asked(T[] options, Words words) {
    words.skip("=");
    return Stream.of(options)
        .filter(each -> words.at(StoredTable.fold(each.name())))
        .findFirst()
        .orElse(null);
  }

  boolean namesItsMethod() {
    return askedAlgorithm != null || askedLock != null;
  }

  /** The method for all the actions together. */
  Method method() {
    Method method = needed;
    // Columns come and go without a rebuild only beside actions that are as quick.
    boolean quick = mariadb ? method.work() == Work.NONE : method.algorithm() == Algorithm.INSTANT;
    if (movesColumns
        && (!quick || !table.flexible() || (!mariadb && askedAlgorithm == Algorithm.INPLACE))) {
      method = method.and(table.flexible() ? Method.REBUILD : Method.REBUILD.under(Lock.SHARED));
    }
    if (lacksKey
        || (!table.innodb() && (movesColumns || method.algorithm() != Algorithm.INSTANT))) {
      method = method.and(Method.COPY);
    }
    if ((askedAlgorithm != null && askedAlgorithm.compareTo(method.algorithm()) < 0)
        || (askedLock != null && askedLock.compareTo(method.lock()) < 0)) {
      // MariaDB has gained ways to copy a table online, and refuses at once if it has none.
      impact.note(
          "The server will probably refuse it, since this change needs ALGORITHM=%s and LOCK=%s."
              .formatted(method.algorithm(), method.lock()));
    }
    method = askedAlgorithm == Algorithm.COPY ? method.and(Method.COPY) : method;
    return askedLock == null ? method : method.under(askedLock);
  }

  /**
   * {@code kind} starts at UNIQUE, INDEX or the like, and the columns are the first brackets of
   * {@code rest}.
   */
  void addIndex(Words kind, Words rest) {
    boolean primary = kind.at("primary key");
    boolean unique = primary || kind.at("unique");
    boolean special = kind.at("fulltext", "spatial");
    Method plain = new Method(mariadb ? Algorithm.NOCOPY : Algorithm.INPLACE, Lock.NONE, Work.SCAN);
    need(
        primary
            ? Method.REBUILD
            : kind.at("fulltext")
                ? Method.REBUILD.under(Lock.SHARED)
                : special ? plain.under(Lock.SHARED) : plain);
    lacksKey &= !primary;
    kind.skip("primary key", "unique", "fulltext", "spatial");
    kind.skip("index", "key");
    if (primary
        ? !table.indexes().add("primary")
        : !kind.isEmpty()
            && !kind.at("(", "using", "if not exists")
            && !table.indexes().add(StoredTable.fold(kind.name().name()))) {
      impact.fails(
          "The table "
              + table.label()
              + " already has "
              + (primary ? "a primary key." : "an index of that name."));
    }
    var _ = rest.until("(");
    var keys = new ArrayList<String>();
    for (Words key : rest.brackets().items()) {
      Optional<Column> column = key.at("(") ? Optional.empty() : column(key.name());
      if (column.isEmpty()) {
        return;
      }
      String name = quote(column.get());
      keys.add(key.at("(") ? "left(" + name + ", " + key.brackets().text() + ")" : name);
      if (primary && column.get().nullable()) {
        impact.failsOnNulls(table.sql(), name, table.label(column.get().name()));
      }
    }
    if (unique) {
      impact.failsOnDuplicates(table.sql(), keys, Impact.noneNull(keys), table.label());
    }
  }

  private void add(Words words) {
    if (words.take("constraint") && !words.at("check", "foreign key", "unique", "primary key")) {
      var _ = words.name();
    }
    if (words.at(INDEXES)) {
      addIndex(words, words);
    } else if (words.take("check")) {
      Words condition = words.brackets();
      if (!words.has("not enforced")) {
        need(Method.COPY);
        if (newColumns.stream().noneMatch(condition::mentions)) {
          impact.failsOnViolations(table.sql(), condition.text(), table.label());
        }
      }
    } else if (words.take("foreign key")) {
      addForeignKey(words);
    } else if (words.at("partition", "period", "system versioning")) {
      throw new NotUnderstood();
    } else {
      words.skip("column");
      boolean optional = words.take("if not exists");
      (words.at("(") ? words.brackets().items() : List.of(words))
          .forEach(column -> addColumn(column, optional));
    }
  }

  private void addForeignKey(Words words) {
    need(Method.COPY);
    var _ = words.until("(");
    List<String> columns =
        words.brackets().names().stream()
            .flatMap(name -> column(name).stream())
            .map(AlterTable::quote)
            .toList();
    words.skip("references");
    Optional<StoredTable> parent = tables.apply(words.name());
    if (parent.isPresent() && words.at("(")) {
      List<String> keys = words.brackets().names().stream().map(Name::written).toList();
      impact.failsOnOrphans(table.sql(), columns, parent.get().sql(), keys, table.label());
    }
  }

  private void addColumn(Words words, boolean optional) {
    Name name = words.name();
    if (table.columns().containsKey(StoredTable.fold(name.name()))) {
      if (!optional) {
        impact.fails("The column " + table.label(name) + " already exists.");
      }
      return;
    }
    newColumns.add(StoredTable.fold(name.name()));
    movesColumns = true;
    boolean computedDefault =
        words.has("default (")
            || words
                .after("default")
                .filter(value -> value.at("uuid", "rand", "sys_guid"))
                .isPresent();
    if (words.has("stored", "persistent", "check")
        || computedDefault
        || (mariadb && words.has("references", "json"))) {
      need(Method.COPY);
    } else if (words.has("auto_increment", "serial")) {
      need(Method.REBUILD.under(Lock.SHARED));
    } else if (words.has("unique", "key")) {
      need(Method.REBUILD);
    }
    lacksKey &= !words.has("primary key");
  }

  private void drop(Words words) {
    Method dropIndex =
        mariadb ? new Method(Algorithm.NOCOPY, Lock.NONE, Work.NONE) : Method.IN_PLACE;
    if (words.take("primary key")) {
      table.indexes().remove("primary");
      lacksKey = true;
    } else if (words.take("index", "key")) {
      boolean optional = words.take("if exists");
      Name name = words.name();
      if (!table.indexes().remove(StoredTable.fold(name.name())) && !optional) {
        impact.fails("The index " + name + " of " + table.label() + " does not exist.");
      }
      lacksKey |= name.name().equalsIgnoreCase("primary");
      need(dropIndex);
    } else if (words.at("foreign key", "check", "constraint")) {
      need(
          words.at("constraint")
              ? dropIndex
              : mariadb || words.at("check") ? Method.INSTANT : Method.IN_PLACE);
    } else if (words.at("partition", "period", "system versioning")) {
      if (words.at("partition")) {
        impact.loses("Every row in the dropped partitions of " + table.label() + " is lost.");
      }
      throw new NotUnderstood();
    } else {
      words.skip("column");
      boolean optional = words.take("if exists");
      Name name = words.name();
      Column column =
          optional ? table.columns().get(StoredTable.fold(name.name())) : column(name).orElse(null);
      if (column != null) {
        movesColumns = true;
        Method unlessInKey = table.indexed().contains(column.name()) ? dropIndex : Method.INSTANT;
        need(table.inWideKeys().contains(column.name()) ? Method.REBUILD : unlessInKey);
        table.columns().remove(StoredTable.fold(column.name()));
        impact.dropsColumn(table.label(column.name()));
        breakViews(column);
      }
    }
  }

  private void modify(Words words) {
    boolean renames = words.at("change");
    words.skip("modify", "change");
    words.skip("column");
    Optional<Column> found = column(words.name());
    Name to = renames ? words.name() : null;
    if (found.isEmpty()) {
      need(Method.COPY);
      return;
    }
    Column column = found.get();
    if (to != null && !to.name().equalsIgnoreCase(column.name())) {
      rename(column, to);
    }
    newColumns.add(StoredTable.fold(column.name()));
    need(new Redefinition(table, column, mariadb, impact).read(words));
  }

  private void rename(Column column, Name to) {
    newColumns.add(StoredTable.fold(to.name()));
    impact.renames("column", table.label(column.name()), to);
    breakViews(column);
  }

  /** The server lets a change pass that leaves a view without its column. */
  private void breakViews(Column column) {
    views.get().stream()
        .filter(view -> view.definition().contains("." + quote(column)))
        .forEach(view -> impact.breaksView(view.name(), table.label(column.name())));
  }

  /** A stored column that this statement has not changed yet. */
  private Optional<Column> column(Name name) {
    String key = StoredTable.fold(name.name());
    if (newColumns.contains(key)) {
      return Optional.empty();
    }
    if (!table.columns().containsKey(key)) {
      impact.fails("The column " + table.label(name) + " does not exist.");
    }
    return Optional.ofNullable(table.columns().get(key));
  }

  private void need(Method method) {
    needed = needed.and(method);
  }

  private static String quote(Column column) {
    return DbEngine.MYSQL.quote(column.name());
  }
}
