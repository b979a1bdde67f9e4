package dev.sluice.sql.dialect.postgres.migration;

import static dev.sluice.sql.dialect.postgres.migration.LockMode.ACCESS_EXCLUSIVE;
import static dev.sluice.sql.dialect.postgres.migration.LockMode.ROW_SHARE;
import static dev.sluice.sql.dialect.postgres.migration.LockMode.SHARE;
import static dev.sluice.sql.dialect.postgres.migration.LockMode.SHARE_ROW_EXCLUSIVE;
import static dev.sluice.sql.dialect.postgres.migration.LockMode.SHARE_UPDATE_EXCLUSIVE;

import dev.sluice.sql.dialect.postgres.migration.Relation.Column;
import dev.sluice.sql.dialect.postgres.migration.Relation.Constraint;
import dev.sluice.sql.migration.Impact;
import dev.sluice.sql.migration.Words;
import dev.sluice.sql.migration.Words.Name;
import dev.sluice.sql.migration.Words.NotUnderstood;
import dev.sluice.sql.migration.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the actions of ALTER TABLE on constraints. */
record Constraints(Target target) {
  /** The rows that an index or a foreign key covers, which are not those of plain inheritance. */
  static String ownRows(Relation table) {
    return (table.isPartitioned() ? "" : "only ") + table.sql();
  }

  List<String> add(Words words) {
    Name name = words.take("constraint") ? words.name() : null;
    if (name != null && target.constraints().containsKey(name.name())) {
      target
          .impact()
          .fails("The constraint " + name + " of " + target.table().label() + " already exists.");
    }
    String definition = words.text();
    boolean validates = !words.has("not valid", "not enforced");
    if (words.take("check")) {
      Words condition = words.brackets();
      List<String> columns =
          target.columns().keySet().stream().filter(condition::mentions).toList();
      var check = remember(Constraint.own(stored(name), 'c', validates, columns, condition.text()));
      target.lock(ACCESS_EXCLUSIVE, validates ? Work.SCAN : Work.NONE);
      if (!validates) {
        return List.of();
      }
      if (!words.has("no inherit")) {
        checkRows(check);
      }
      return target.addThenValidate(
          name != null
              ? name.written()
              : target.freeName(columns.size() == 1 ? columns : List.of(), "check"),
          definition);
    }
    if (words.take("foreign key")) {
      List<String> columns = plain(words.brackets().names());
      refer(stored(name), columns, words, validates);
      // Before version 18, a partitioned table takes no foreign key that is NOT VALID.
      return !validates
              || (target.table().isPartitioned() && !target.forecast().relations().isAtLeast18())
          ? List.of()
          : target.addThenValidate(
              name != null ? name.written() : target.freeName(columns, "fkey"), definition);
    }
    if (words.take("not null")) {
      Name column = words.name();
      boolean scans = validates && !new Columns(target).setNotNull(column.name()).isEmpty();
      remember(
          Constraint.own(
              stored(name),
              'n',
              validates,
              List.of(column.name()),
              column.written() + " is not null"));
      if (scans) {
        return target.addThenValidate(
            name != null ? name.written() : target.freeName(List.of(column.name()), "not_null"),
            definition);
      }
      target.lock(ACCESS_EXCLUSIVE, Work.NONE);
      return List.of();
    }
    if (words.at("exclude")) {
      remember(Constraint.own(stored(name), 'x', true, List.of(), null));
      target.lock(ACCESS_EXCLUSIVE, Work.SCAN);
      return List.of();
    }
    return addKey(name, words);
  }

  /** Reads from REFERENCES on. */
  void refer(String name, List<String> columns, Words words, boolean validates) {
    Words rest = words.after("references").orElseThrow(NotUnderstood::new);
    Forecast forecast = target.forecast();
    Work work = validates ? Work.SCAN : Work.NONE;
    forecast.locks().takeWithPartitions(target.table(), SHARE_ROW_EXCLUSIVE, work);
    Relation parent = forecast.existing(rest.name(), false).orElse(null);
    if (parent == null) {
      return;
    }
    List<String> keys =
        rest.at("(") ? plain(rest.brackets().names()) : primaryKey(forecast, parent);
    var key = remember(new Constraint(name, 'f', validates, columns, parent.sql(), keys, null));
    forecast.locks().takeWithPartitions(parent, SHARE_ROW_EXCLUSIVE, work);
    if (validates) {
      checkRows(key);
    }
  }

  void validate(String name) {
    Optional<Constraint> found = find(name, false);
    if (found.filter(Constraint::valid).isPresent()) {
      target.forecast().locks().takeOnly(target.table(), SHARE_UPDATE_EXCLUSIVE, Work.NONE);
      return;
    }
    target.lock(SHARE_UPDATE_EXCLUSIVE, Work.SCAN);
    found.ifPresent(
        constraint -> {
          target.forecast().locks().takeOther(constraint, ROW_SHARE, Work.SCAN);
          checkRows(remember(constraint.validated()));
        });
  }

  void drop(Words words) {
    boolean optional = words.take("if exists");
    Optional<Constraint> found = find(words.name().name(), optional);
    target.lock(ACCESS_EXCLUSIVE, Work.NONE);
    found.ifPresent(constraint -> drop(constraint, words.has("cascade")));
  }

  private void drop(Constraint constraint, boolean cascade) {
    Forecast forecast = target.forecast();
    String name = constraint.name();
    target.constraints().remove(name);
    forecast.locks().takeOther(constraint, ACCESS_EXCLUSIVE, Work.NONE);
    if (constraint.kind() == 'p' || constraint.kind() == 'u') {
      Relations relations = forecast.relations();
      relations.find(target.table().schema() + Relations.quote(name)).ifPresent(relations::drop);
      forecast.dropReferrers(
          target.table(),
          key -> Set.copyOf(key.columns()).equals(Set.copyOf(constraint.columns())),
          "the constraint " + name,
          cascade);
      target
          .impact()
          .breaks("An INSERT whose ON CONFLICT rests on " + name + " fails once that is dropped.");
    }
  }

  void alter(Words words) {
    Optional<Constraint> found = find(words.name().name(), false);
    boolean stops = words.has("not enforced");
    Work work =
        !stops && words.has("enforced") && found.filter(Constraint::valid).isEmpty()
            ? Work.SCAN
            : Work.NONE;
    target.lock(ACCESS_EXCLUSIVE, work);
    if (words.has("enforced")) {
      LockMode mode = stops ? ACCESS_EXCLUSIVE : SHARE_ROW_EXCLUSIVE;
      found.ifPresent(key -> target.forecast().locks().takeOther(key, mode, work));
    }
  }

  void rename(Words words) {
    Optional<Constraint> found = find(words.name().name(), false);
    words.skip("to");
    String to = words.name().name();
    target.lock(ACCESS_EXCLUSIVE, Work.NONE);
    found.ifPresent(
        old -> {
          target.constraints().remove(old.name());
          remember(old.renamed(to));
        });
    // Its index, if it has one, is renamed with it.
    target.impact().anythingChanges();
  }

  static List<String> primaryKey(Forecast forecast, Relation table) {
    return forecast.relations().constraints(table).values().stream()
        .filter(key -> key.kind() == 'p')
        .findFirst()
        .map(Constraint::columns)
        .orElse(List.of());
  }

  private List<String> addKey(@Nullable Name name, Words words) {
    boolean primary = words.at("primary key");
    if (!words.take("primary key", "unique")) {
      throw new NotUnderstood();
    }
    Relation table = target.table();
    if (primary && !primaryKey(target.forecast(), table).isEmpty()) {
      target.impact().fails("The table " + table.label() + " already has a primary key.");
    }
    target.forecast().locks().takeOnly(table, ACCESS_EXCLUSIVE, Work.NONE);
    if (words.take("using index")) {
      adoptIndex(name, words.name(), primary);
      return List.of();
    }
    boolean nullsEqual = words.take("nulls not distinct");
    words.skip("nulls distinct");
    Words keys = words.brackets();
    List<String> columns = plain(keys.names());
    remember(Constraint.own(stored(name), primary ? 'p' : 'u', true, columns, null));
    var safer = new ArrayList<String>();
    if (primary) {
      columns.forEach(column -> safer.addAll(new Columns(target).setNotNull(column)));
    }
    if (!(target.only() && table.isPartitioned())) {
      LockMode mode = target.forecast().relations().isAtLeast18() ? ACCESS_EXCLUSIVE : SHARE;
      target.forecast().locks().takeWithPartitions(table, mode, Work.SCAN);
    }
    if (target.forecast().areStored(table, columns)) {
      List<String> written = keys.names().stream().map(Name::written).toList();
      String rows = nullsEqual ? "true" : Impact.noneNull(written);
      target.impact().failsOnDuplicates(ownRows(table), written, rows, table.label());
    }
    String included = words.take("include") ? " include (" + words.brackets().text() + ")" : "";
    if (table.isPartitioned() || words.has("with", "using") || keys.has("without overlaps")) {
      return List.of();
    }
    String index =
        name != null
            ? name.written()
            : target.freeName(primary ? List.of() : columns, primary ? "pkey" : "key");
    safer.add(
        "create unique index concurrently "
            + index
            + " on "
            + table.sql()
            + " ("
            + keys.text()
            + ")"
            + included
            + (nullsEqual ? " nulls not distinct" : ""));
    safer.add(
        (target.alter()
                + "add constraint "
                + index
                + (primary ? " primary key" : " unique")
                + " using index "
                + index
                + " "
                + words.text())
            .strip());
    return safer;
  }

  /** A primary key still has to prove that its columns hold no nulls. */
  private void adoptIndex(@Nullable Name name, Name index, boolean primary) {
    Forecast forecast = target.forecast();
    var qualified = new Name(null, index.name(), target.table().schema() + index.written());
    Relation found = forecast.existing(qualified, false).orElse(null);
    if (found == null) {
      return;
    }
    List<String> columns =
        forecast.relations().ask("index columns", found.oid()).stream()
            .map(row -> row.get(0).asText())
            .toList();
    remember(
        Constraint.own(
            (name == null ? index : name).name(), primary ? 'p' : 'u', true, columns, null));
    if (primary) {
      target.lock(ACCESS_EXCLUSIVE, found.isNew() ? Work.SCAN : Work.NONE);
      columns.forEach(new Columns(target)::setNotNull);
    }
  }

  private void checkRows(Constraint constraint) {
    Relation table = target.table();
    Forecast forecast = target.forecast();
    if (table.isNew() || !forecast.areStored(table, constraint.columns())) {
      return;
    }
    if (constraint.condition() != null) {
      target.impact().failsOnViolations(target.rows(), constraint.condition(), table.label());
    }
    // Row security could hide the very rows that are referred to.
    Relation parent = forecast.relations().find(constraint.other()).orElse(null);
    if (parent != null
        && !parent.rowSecurity()
        && forecast.areStored(parent, constraint.otherColumns())) {
      List<String> columns = quoted(constraint.columns());
      List<String> keys = quoted(constraint.otherColumns());
      target.impact().failsOnOrphans(ownRows(table), columns, parent.sql(), keys, table.label());
    }
  }

  /**
   * The server names a constraint that has no name, so after one of those any name may be right.
   */
  private Optional<Constraint> find(String name, boolean optional) {
    Constraint found = target.constraints().get(name);
    boolean allKnown =
        !target.table().isNew()
            && !target.constraints().containsKey("")
            && target.columns().values().stream().allMatch(Column::stored);
    if (found == null && !optional && allKnown) {
      target
          .impact()
          .fails("The constraint " + name + " of " + target.table().label() + " does not exist.");
    }
    return Optional.ofNullable(found);
  }

  /** Empty for a constraint that the server will name. */
  private static String stored(@Nullable Name name) {
    return name == null ? "" : name.name();
  }

  private Constraint remember(Constraint constraint) {
    target.constraints().put(constraint.name(), constraint);
    return constraint;
  }

  private static List<String> plain(List<Name> names) {
    return names.stream().map(Name::name).toList();
  }

  private static List<String> quoted(List<String> names) {
    return names.stream().map(Relations::quote).toList();
  }
}
