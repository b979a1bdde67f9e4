package dev.sluice.sql.actions;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.rows.RowSink;
import dev.sluice.sql.diagnosis.Definition;
import dev.sluice.sql.diagnosis.RowDiff;
import dev.sluice.sql.diagnosis.SchemaDiff;
import dev.sluice.sql.engine.Guard;
import dev.sluice.sql.engine.Reads;
import dev.sluice.sql.model.Sql;
import dev.sluice.sql.model.SqlOperation;
import dev.sluice.sql.model.Table;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Compares two databases, each through its own {@link Access}. What either hides is left out of
 * both.
 */
final class Comparison {
  private final SqlOperation.Diff diff;
  private final Access here;
  private final Access other;
  private final boolean sameEngine;
  private final SchemaDiff schemas;

  Comparison(SqlOperation.Diff diff, Access here, Access other) {
    this.diff = diff;
    this.here = here;
    this.other = other;
    sameEngine = here.connection().engine() == other.connection().engine();
    schemas = new SchemaDiff(sameEngine);
  }

  ObjectNode run() {
    here.call().trace().alsoRead(other.call().workspace(), diff.other().name());
    List<Table> ours = other.hiding().names().filter(here.catalog());
    List<Table> theirs = here.hiding().names().filter(other.catalog());
    List<Table> all = Stream.concat(ours.stream(), theirs.stream()).toList();
    for (String name : diff.tables()) {
      if (all.stream().noneMatch(table -> isNamed(table, name))) {
        throw SluiceException.unknown(
            ErrorCode.NOT_FOUND,
            "table",
            name,
            all.stream().map(Table::qualifiedName).distinct().toList());
      }
    }
    ArrayNode rows = Json.array();
    var common = new HashSet<String>();
    schemas.compare(
        chosen(ours),
        chosen(theirs),
        (one, another) -> {
          common.add(one.qualifiedName());
          // Views and partitions repeat the rows of tables.
          if (diff.data() && (one.kind().equals("table") || !diff.tables().isEmpty())) {
            compareRows(one, another)
                .ifPresent(
                    found ->
                        rows.addObject()
                            .put("table", one.qualifiedName())
                            .put("kind", "rows")
                            .setAll(found));
          }
        });
    // Code may name what is hidden.
    boolean hides = here.hiding().applies() || other.hiding().applies();
    if (sameEngine) {
      schemas.compare(definitions(here, common), definitions(other, common), !hides);
    }
    ObjectNode result = Json.object().set("differences", schemas.differences().addAll(rows));
    if (!schemas.unreadable().isEmpty()) {
      result.set("unreadable", Json.strings(schemas.unreadable()));
    }
    String note =
        (hides ? "What the operator hides or marks on either side is not compared. " : "")
            + (sameEngine ? "" : "Between engines, defaults, checks and code are not compared.");
    return note.isEmpty() ? result : result.put("note", note.strip());
  }

  /** Those of these tables and, unless the call chooses tables, those that belong to none. */
  private List<Definition> definitions(Access side, Set<String> tables) {
    return side.read(Definition::all).stream()
        .filter(
            part ->
                part.table() == null
                    ? diff.tables().isEmpty() || part.isUnlisted()
                    : tables.contains(part.table()))
        .toList();
  }

  private List<Table> chosen(List<Table> tables) {
    return tables.stream()
        .filter(
            table ->
                diff.tables().isEmpty()
                    || diff.tables().stream().anyMatch(name -> isNamed(table, name)))
        .toList();
  }

  private static boolean isNamed(Table table, String name) {
    return name.equalsIgnoreCase(table.qualifiedName()) || name.equalsIgnoreCase(table.name());
  }

  /** Without a key that both sides have, the whole row is the key. */
  private Optional<ObjectNode> compareRows(Table ours, Table theirs) {
    var theirNames = new HashMap<String, String>();
    theirs.columnNames().forEach(name -> theirNames.put(schemas.matched(name), name));
    // A pseudonym on one side says nothing of the value on the other.
    Predicate<String> shared =
        name ->
            theirNames.containsKey(schemas.matched(name))
                && !here.hiding().names().marks(ours.name(), name)
                && !other
                    .hiding()
                    .names()
                    .marks(theirs.name(), requireNonNull(theirNames.get(schemas.matched(name))));
    List<String> key =
        ours.primaryKey().stream()
                    .map(schemas::matched)
                    .toList()
                    .equals(theirs.primaryKey().stream().map(schemas::matched).toList())
                && ours.primaryKey().stream().allMatch(shared)
            ? ours.primaryKey()
            : List.of();
    List<String> columns =
        Stream.concat(key.stream(), ours.columnNames().stream()).filter(shared).distinct().toList();
    if (columns.isEmpty()) {
      return Optional.empty();
    }
    return new RowDiff(
            columns,
            key.isEmpty() ? columns.size() : key.size(),
            new TableSide(here, ours, columns),
            new TableSide(
                other,
                theirs,
                columns.stream()
                    .map(name -> requireNonNull(theirNames.get(schemas.matched(name))))
                    .toList()))
        .compare();
  }

  private record TableSide(Access access, Table table, List<String> columns)
      implements RowDiff.Side {
    @Override
    public void stream(RowSink sink) {
      Sql sql = RowDiff.select(table, columns, access.connection().engine().writer());
      Guard guard = access.hiding().guard(access.parse(sql.text()));
      var _ =
          access.read(
              session -> {
                Reads.stream(session, sql, guard, sink, false);
                return true;
              });
    }
  }
}
