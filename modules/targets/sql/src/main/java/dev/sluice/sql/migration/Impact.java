package dev.sluice.sql.migration;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Json;
import dev.sluice.core.text.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the schema changes of one call would do. A dialect fills it in, statement by statement. */
public final class Impact {
  private static final int MAX_SHOWN = 20;
  private static final String BAD_VALUE = "22...";

  /**
   * A query that gives a row, or fails with an SQLSTATE that matches {@code states}, only if the
   * change would fail for this reason.
   */
  public record DataCheck(String query, String states, String failure) {}

  private final List<TableLock> locks = new ArrayList<>();
  private final List<DataCheck> dataChecks = new ArrayList<>();
  private final List<String> saferSteps = new ArrayList<>();
  private final Map<String, Set<String>> sentences = new LinkedHashMap<>();
  private boolean hasSafer;
  private boolean catalogIsCurrent = true;
  private boolean dataIsCurrent = true;
  private @Nullable String failure;

  public void add(TableLock lock) {
    locks.add(lock);
  }

  /** The catalog shows that it fails. The first reason stands. */
  public void fails(String reason) {
    if (failure == null && catalogIsCurrent) {
      failure = reason;
    }
  }

  public void failsIfAny(String query, String reason) {
    if (failure == null && dataIsCurrent) {
      dataChecks.add(new DataCheck(query, BAD_VALUE, reason));
    }
  }

  /** Only for the call's first statement, since an earlier one may make what the query needs. */
  public void failsIfRefused(String query, String states, String reason) {
    if (saferSteps.isEmpty()) {
      dataChecks.add(new DataCheck(query, states, reason));
    }
  }

  public void unchecked(DataCheck check) {
    note("A brief look at the data could not rule this out: " + check.failure());
  }

  /** From here on, the rows as they are now prove nothing. */
  public void rowsChange() {
    dataIsCurrent = false;
  }

  /** From here on, neither the rows nor the catalog prove anything. */
  public void anythingChanges() {
    dataIsCurrent = false;
    catalogIsCurrent = false;
  }

  public void notUnderstood(String statement) {
    say(
        "assumed",
        "Sluice does not know what `"
            + Names.abbreviate(statement.strip())
            + "` locks, so it assumes the worst: that it blocks everything and rewrites each table that it names, and it may reach others.");
    anythingChanges();
  }

  /**
   * Adds the next step of the safer way: {@code safer}, or the statement itself if that is empty.
   */
  public void step(String statement, List<String> safer) {
    hasSafer |= !safer.isEmpty();
    saferSteps.addAll(safer.isEmpty() ? List.of(statement.strip()) : safer);
  }

  public void breaks(String sentence) {
    say("breaks", sentence);
  }

  public void loses(String sentence) {
    say("loses", sentence);
  }

  public void note(String sentence) {
    say("notes", sentence);
  }

  public void renames(String what, Object from, Object to) {
    breaks(
        "Running code that uses the %s %s fails once it is renamed to %s."
            .formatted(what, from, to));
  }

  public void drops(String what, Object name) {
    breaks("Running code that uses the " + what + " " + name + " fails once it is dropped.");
  }

  public void breaksView(String view, String uses) {
    breaks("The view " + view + " uses " + uses + ", and stops working.");
  }

  public void dropsColumn(String column) {
    drops("column", column);
    loses("Every value in " + column + " is lost.");
  }

  public void empties(String table, long rows) {
    loses("Every row of " + table + " is lost, about " + rows + " in all.");
  }

  /** {@code table} and {@code column} are SQL. */
  public void failsOnNulls(String table, String column, String label) {
    failsIfAny(
        "select 1 from " + table + " where " + column + " is null limit 1",
        "The column " + label + " holds nulls, so it cannot be made NOT NULL.");
  }

  /** {@code condition} picks the rows that must differ. */
  public void failsOnDuplicates(String table, List<String> keys, String condition, String label) {
    String key = String.join(", ", keys);
    failsIfAny(
        "select 1 from %s where %s group by %s having count(*) > 1 limit 1"
            .formatted(table, condition, key),
        "The table %s holds duplicates of (%s), so that cannot be made unique."
            .formatted(label, key));
  }

  public void failsOnViolations(String table, String condition, String label) {
    failsIfAny(
        "select 1 from " + table + " where not (" + condition + ") limit 1",
        "Some rows of " + label + " violate the check (" + condition + ").");
  }

  public void failsOnOrphans(
      String table, List<String> columns, String parent, List<String> keys, String label) {
    if (columns.size() == keys.size()) {
      String matched =
          IntStream.range(0, keys.size())
              .mapToObj(i -> "p." + keys.get(i) + " = c." + columns.get(i))
              .collect(joining(" and "));
      failsIfAny(
          "select 1 from %s c where %s and not exists (select 1 from %s p where %s) limit 1"
              .formatted(
                  table,
                  noneNull(columns.stream().map(column -> "c." + column).toList()),
                  parent,
                  matched),
          "Some rows of %s violate the foreign key: they refer to no row of %s."
              .formatted(label, parent));
    }
  }

  public static String noneNull(List<String> expressions) {
    return expressions.stream()
        .map(expression -> expression + " is not null")
        .collect(joining(" and "));
  }

  public List<TableLock> locks() {
    return List.copyOf(locks);
  }

  public List<DataCheck> dataChecks() {
    return List.copyOf(dataChecks);
  }

  public Optional<String> failure() {
    return Optional.ofNullable(failure);
  }

  /** The fields of a preview, but for {@code willFail}, which also depends on the data. */
  public ObjectNode toJson(boolean withQueries, Predicate<String> hidden) {
    ObjectNode json = Json.object();
    List<TableLock> visible = locks.stream().filter(lock -> !hidden.test(lock.table())).toList();
    // Of a table's many partitions, those that hold the change up matter most.
    List<TableLock> shown =
        visible.size() <= MAX_SHOWN
            ? visible
            : Stream.concat(
                    Stream.of(visible.getFirst()),
                    visible.stream().skip(1).sorted(comparing(lock -> lock.heldBy().isEmpty())))
                .limit(MAX_SHOWN)
                .toList();
    json.set("locks", Json.array(shown, lock -> lock.toJson(withQueries)));
    if (locks.size() > shown.size()) {
      json.put("lockedTables", locks.size());
    }
    if (hasSafer) {
      json.set("safer", Json.strings(saferSteps));
      if (saferSteps.size() > 1) {
        note(
            "Run each statement of 'safer' in a call of its own, in order, so that no lock outlasts its statement.");
      }
    }
    sentences.forEach(
        (field, said) -> json.set(field, Json.strings(said.stream().limit(MAX_SHOWN).toList())));
    return json;
  }

  private void say(String field, String sentence) {
    sentences.computeIfAbsent(field, _ -> new LinkedHashSet<>()).add(sentence);
  }
}
