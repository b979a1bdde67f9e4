package dev.sluice.sql.tools;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.text.Names;
import dev.sluice.sql.model.DbConnection;
import dev.sluice.sql.model.Hidden;
import dev.sluice.sql.model.SqlOperation;
import dev.sluice.sql.model.Table;
import dev.sluice.sql.model.Trait;
import java.util.ArrayList;
import java.util.List;

/** Lists and changes what a connection hides or, with {@code personal}, marks. */
record HiddenEntries(Scope scope, Saved<DbConnection> saved, boolean personal) {
  HiddenEntries(Scope scope, String connection, boolean personal) {
    this(scope, scope.get(DbConnection.class, ConnectionFields.checkedName(connection)), personal);
    if (!saved.value().engine().has(Trait.KNOWN_CATALOG)) {
      throw SluiceException.badParams(
              "Sluice cannot see into this database's views, so it cannot hide or mark anything in it.")
          .hint("Use the database's grants.");
    }
  }

  ObjectNode summary() {
    return summary(saved.value().hidden());
  }

  Plan change(List<Hidden> added, List<String> removed) {
    return change(added, removed, Json.object());
  }

  /** {@code notes} are more fields for the result. */
  Plan change(List<Hidden> added, List<String> removed, ObjectNode notes) {
    List<Hidden> replaced =
        saved.value().hidden().stream()
            .filter(entry -> added.stream().anyMatch(again -> replaces(again, entry)))
            .toList();
    return added.isEmpty()
        ? replace(added, removed, notes)
        : Plan.prepare(
            new SqlOperation.Identify(saved, added, replaced),
            found -> replace(found, removed, notes));
  }

  private Plan replace(List<Hidden> added, List<String> removed, ObjectNode notes) {
    var entries = new ArrayList<>(saved.value().hidden());
    for (String name : removed) {
      if (!entries.removeIf(
          entry -> entry.personal() == personal && entry.toString().equalsIgnoreCase(name))) {
        throw SluiceException.unknown(
            ErrorCode.NOT_FOUND, personal ? "marked column" : "hidden name", name, names(entries));
      }
    }
    for (Hidden again : added) {
      entries.removeIf(entry -> replaces(again, entry));
      entries.add(personal ? again.marked() : again);
    }
    return Plan.change(
        summary(entries).setAll(notes),
        scope.replace(saved, saved.name(), saved.value().hiding(List.copyOf(entries))));
  }

  private boolean replaces(Hidden added, Hidden entry) {
    return entry.personal() == personal && entry.toString().equals(added.toString());
  }

  static String tableOf(String column) {
    if (!column.contains(".")) {
      throw SluiceException.badParams(
          "Write the column '" + Names.abbreviate(column) + "' as table.column.");
    }
    return column.substring(0, column.lastIndexOf('.'));
  }

  /**
   * The entries for columns that are written as table.column. {@code found} are the tables {@code
   * named}.
   */
  static List<Hidden> columns(List<String> written, List<String> named, List<Table> found) {
    return written.stream()
        .map(name -> column(found.get(named.indexOf(tableOf(name))), name))
        .toList();
  }

  private static Hidden column(Table table, String written) {
    String name = written.substring(written.lastIndexOf('.') + 1);
    List<String> names = table.columnNames();
    return Hidden.of(
        table,
        names.stream()
            .filter(name::equalsIgnoreCase)
            .findFirst()
            .orElseThrow(
                () -> SluiceException.unknown(ErrorCode.NOT_FOUND, "column", name, names)));
  }

  private ObjectNode summary(List<Hidden> entries) {
    ObjectNode summary =
        Json.object()
            .put("connection", saved.name())
            .set(personal ? "marked" : "hidden", Json.strings(names(entries)));
    return personal && !scope.workspace().usesPseudonyms()
        ? summary.put(
            "warning",
            "This workspace shows personal data to agents, so marks have no effect until its personalData is pseudonyms.")
        : summary;
  }

  private List<String> names(List<Hidden> entries) {
    return entries.stream()
        .filter(entry -> entry.personal() == personal)
        .map(Hidden::toString)
        .toList();
  }
}
