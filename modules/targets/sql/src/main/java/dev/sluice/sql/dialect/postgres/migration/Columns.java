package dev.sluice.sql.dialect.postgres.migration;

import static dev.sluice.sql.dialect.postgres.migration.LockMode.ACCESS_EXCLUSIVE;
import static dev.sluice.sql.dialect.postgres.migration.LockMode.SHARE_UPDATE_EXCLUSIVE;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.joining;

import dev.sluice.core.Json;
import dev.sluice.sql.classify.SqlStatement;
import dev.sluice.sql.dialect.postgres.migration.Relation.Column;
import dev.sluice.sql.dialect.postgres.migration.Relation.Constraint;
import dev.sluice.sql.dialect.postgres.migration.Relations.BaseType;
import dev.sluice.sql.migration.Words;
import dev.sluice.sql.migration.Words.Name;
import dev.sluice.sql.migration.Words.NotUnderstood;
import dev.sluice.sql.migration.Work;
import dev.sluice.sql.model.DbEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads the actions of ALTER TABLE on columns. */
record Columns(Target target) {
  private static final String[] AFTER_TYPE = {
    "constraint",
    "not null",
    "null",
    "default",
    "check",
    "unique",
    "primary key",
    "references",
    "generated",
    "collate",
    "compression",
    "storage"
  };
  private static final String[] AFTER_DEFAULT = {
    "constraint", "not null", "check", "unique", "primary key", "references", "collate"
  };
  private static final String[] SERIALS = {
    "serial", "bigserial", "smallserial", "serial2", "serial4", "serial8"
  };

  /** It commits as it goes, so no row stays locked for long. */
  private static final String BACKFILL =
      "do $backfill$ declare next_row record; rows_done bigint := 0; begin"
          + " for next_row in select %3$s from %1$s where %2$s is null loop"
          + " update %1$s set %2$s = default where (%3$s) = (%4$s) and %2$s is null;"
          + " rows_done := rows_done + 1; if rows_done %% 1000 = 0 then commit; end if;"
          + " end loop; end $backfill$";

  List<String> add(Words words) {
    words.skip("column");
    boolean optional = words.take("if not exists");
    Name name = words.name();
    Relation table = target.table();
    target.lock(ACCESS_EXCLUSIVE, Work.NONE);
    if (target.columns().containsKey(name.name())) {
      if (!optional) {
        target.impact().fails("The column " + table.label(name.name()) + " already exists.");
      }
      return List.of();
    }
    boolean serial = words.at(SERIALS);
    String type = words.until(AFTER_TYPE).text();
    Words options = words.copy().until("references");
    boolean generated = options.has("generated");
    Optional<Words> value =
        options
            .after("default")
            .filter(rest -> !generated && !rest.at("null"))
            .map(rest -> rest.until(AFTER_DEFAULT));
    boolean required = words.has("not null", "primary key");
    boolean changing = value.filter(this::isVolatile).isPresent();
    Optional<BaseType> known = target.forecast().relations().type(type);
    if (known.isEmpty() && !serial) {
      target.impact().fails("The type " + type + " does not exist.");
    }
    boolean domain = known.filter(BaseType::constrained).isPresent();
    boolean rewrites = serial || changing || domain || words.has("as identity", "stored");
    boolean unfilled = required && value.isEmpty() && !serial && !generated;
    boolean scans =
        unfilled || (required && generated) || words.has("check", "unique", "primary key");
    target.lock(ACCESS_EXCLUSIVE, rewrites ? Work.REWRITE : scans ? Work.SCAN : Work.NONE);
    var added = new Column(name.name(), -1, type, required, false);
    target.columns().put(name.name(), added);
    // A domain may have a default of its own.
    if (value.isEmpty()
        && !serial
        && !generated
        && !table.isNew()
        && known.filter(not(BaseType::domain)).isPresent()) {
      target.forecast().relations().addEmpty(table, added);
    }
    if (words.has("references")) {
      new Constraints(target)
          .refer("", List.of(name.name()), words, options.has("default") || serial || generated);
    }
    if (unfilled && !table.isNew() && !domain) {
      target
          .impact()
          .failsIfAny(
              "select 1 from " + target.rows() + " limit 1",
              "The table %s has rows, and the new NOT NULL column %s has no default for them, so they would hold nulls."
                  .formatted(table.label(), name));
      breaksInserts(name);
    }
    if (domain
        || serial
        || generated
        || words.has("constraint", "primary key", "collate", "compression", "storage")) {
      return List.of();
    }
    if (changing) {
      return words.has("check", "unique", "references")
          ? List.of()
          : backfill(name, type, value.orElseThrow().text(), required);
    }
    return constraintsApart(name, type, words, value.isPresent());
  }

  void drop(Words words) {
    words.skip("column");
    boolean optional = words.take("if exists");
    String name = words.name().name();
    target.lock(ACCESS_EXCLUSIVE, Work.NONE);
    Optional<Column> found = target.forecast().column(target.table(), name, optional);
    found.ifPresent(column -> drop(name, column, words.has("cascade")));
  }

  private void drop(String name, Column column, boolean cascade) {
    Forecast forecast = target.forecast();
    Relations relations = forecast.relations();
    Relation table = target.table();
    forecast.dropViews(table, column.number(), table.label(name), cascade);
    forecast.dropReferrers(table, key -> key.columns().contains(name), table.label(name), cascade);
    for (Constraint constraint : List.copyOf(target.constraints().values())) {
      if (constraint.columns().contains(name)) {
        forecast.locks().takeOther(constraint, ACCESS_EXCLUSIVE, Work.NONE);
        target.constraints().remove(constraint.name());
      }
    }
    for (var index : relations.indexes(table, column)) {
      relations.find(index.name()).ifPresent(relations::drop);
    }
    target.columns().remove(name);
    target.impact().dropsColumn(table.label(name));
  }

  void rename(Words words) {
    words.skip("column");
    String from = words.name().name();
    words.skip("to");
    String to = words.name().name();
    target.lock(ACCESS_EXCLUSIVE, Work.NONE);
    if (target.columns().containsKey(to)) {
      target.impact().fails("The column " + target.table().label(to) + " already exists.");
    }
    Column old = target.forecast().column(target.table(), from, false).orElse(null);
    if (old != null) {
      target.columns().remove(from);
      target.columns().put(to, new Column(to, old.number(), old.type(), old.notNull(), false));
      target.impact().renames("column", target.table().label(from), to);
    }
  }

  List<String> alter(Words words) {
    words.skip("column");
    String name = words.name().name();
    Optional<Column> column = target.forecast().column(target.table(), name, false);
    if (words.take("set not null")) {
      return setNotNull(name);
    } else if (words.take("type", "set data type")) {
      target.lock(ACCESS_EXCLUSIVE, Work.NONE);
      column.ifPresent(found -> new TypeChange(target, found).read(words));
    } else if (words.at("set statistics")) {
      target.lock(SHARE_UPDATE_EXCLUSIVE, Work.NONE);
    } else if (words.at("set (", "reset (")) {
      target.forecast().locks().takeOnly(target.table(), SHARE_UPDATE_EXCLUSIVE, Work.NONE);
    } else if (words.at("set expression")) {
      target.lock(ACCESS_EXCLUSIVE, Work.REWRITE);
    } else if (words.at("drop not null")) {
      target.lock(ACCESS_EXCLUSIVE, Work.NONE);
      column.ifPresent(found -> target.columns().put(name, found.withNotNull(false)));
    } else if (words.at("set", "drop", "add generated", "restart")) {
      target.lock(ACCESS_EXCLUSIVE, Work.NONE);
      if (words.at("drop default", "drop identity") && column.filter(Column::notNull).isPresent()) {
        breaksInserts(name);
      }
    } else {
      throw new NotUnderstood();
    }
    return List.of();
  }

  /** The server skips its scan if a valid check already says that there are no nulls. */
  List<String> setNotNull(String name) {
    Column column = target.forecast().column(target.table(), name, false).orElse(null);
    if (column == null || column.notNull()) {
      target.lock(ACCESS_EXCLUSIVE, Work.NONE);
      return List.of();
    }
    target.columns().put(name, column.withNotNull(true));
    String label = target.table().label(name);
    target.impact().breaks("Running code that leaves " + label + " null fails from then on.");
    if (target.constraints().values().stream().anyMatch(check -> rulesOutNulls(check, name))) {
      target.lock(ACCESS_EXCLUSIVE, Work.NONE);
      return List.of();
    }
    target.lock(ACCESS_EXCLUSIVE, Work.SCAN);
    if (column.stored()) {
      target.impact().failsOnNulls(target.rows(), Relations.quote(name), label);
    } else if (target.forecast().relations().isEmpty(target.table(), column)) {
      target.impact().failsOnNulls(target.rows(), "null", label);
    }
    return notNullByCheck(name);
  }

  private void breaksInserts(Object column) {
    String sentence = "An INSERT into %s that does not give %s fails from then on.";
    target.impact().breaks(sentence.formatted(target.table().label(), column));
  }

  private List<String> notNullByCheck(String name) {
    String check = target.freeName(List.of(name), "filled");
    String column = Relations.quote(name);
    var steps =
        new ArrayList<>(target.addThenValidate(check, "check (" + column + " is not null)"));
    steps.add(target.alter() + "alter column " + column + " set not null");
    steps.add(target.alter() + "drop constraint " + check);
    return steps;
  }

  private static boolean rulesOutNulls(Constraint check, String column) {
    String condition = check.condition();
    if (!check.valid() || condition == null) {
      return false;
    }
    Words rest = new Words(SqlStatement.split(condition, DbEngine.POSTGRES).getFirst());
    if (rest.has("or", "case", "between")) {
      return false;
    }
    for (; !rest.isEmpty(); rest.skip("and")) {
      Words term = rest.until("and");
      if (term.tokens().size() == 4
          && term.has("is not null")
          && term.tokens().getFirst().text().equals(column)) {
        return true;
      }
    }
    return false;
  }

  private boolean isVolatile(Words expression) {
    Relations relations = target.forecast().relations();
    return !relations.ask("volatile", Json.strings(expression.calls())).isEmpty();
  }

  /** New rows take the default at once, and the old ones are filled by their key. */
  private List<String> backfill(Name name, String type, String value, boolean required) {
    List<String> key =
        Constraints.primaryKey(target.forecast(), target.table()).stream()
            .map(Relations::quote)
            .toList();
    if (key.isEmpty()) {
      return List.of();
    }
    var steps = new ArrayList<String>();
    steps.add(
        "%sadd column %s %s, alter column %s set default %s"
            .formatted(target.alter(), name.written(), type, name.written(), value));
    steps.add(
        BACKFILL.formatted(
            target.table().sql(),
            name.written(),
            String.join(", ", key),
            key.stream().map(part -> "next_row." + part).collect(joining(", "))));
    if (required) {
      steps.addAll(notNullByCheck(name.name()));
    }
    return steps;
  }

  /**
   * A column whose one constraint comes last can be added without it, and get it in the safer way.
   */
  private List<String> constraintsApart(Name name, String type, Words words, boolean hasDefault) {
    String column =
        (target.alter()
                + "add column "
                + name.written()
                + " "
                + type
                + " "
                + words.until("check", "unique", "references").text())
            .strip();
    String constraint = words.text();
    List<String> columns = List.of(name.name());
    var steps = new ArrayList<>(List.of(column));
    if (words.take("unique") && words.isEmpty() && !target.table().isPartitioned()) {
      String index = target.freeName(columns, "key");
      steps.add(
          "create unique index concurrently %s on %s (%s)"
              .formatted(index, target.table().sql(), name.written()));
      steps.add(target.alter() + "add constraint " + index + " unique using index " + index);
    } else if (constraint.equals(words.text()) && words.take("check") && !words.has(AFTER_TYPE)) {
      steps.addAll(target.addThenValidate(target.freeName(columns, "check"), constraint));
    } else if (constraint.equals(words.text())
        && hasDefault
        && words.take("references")
        && !words.has("not null", "check", "unique")
        && !target.table().isPartitioned()) {
      steps.addAll(
          target.addThenValidate(
              target.freeName(columns, "fkey"),
              "foreign key (" + name.written() + ") " + constraint));
    }
    return steps.size() > 1 ? steps : List.of();
  }
}
