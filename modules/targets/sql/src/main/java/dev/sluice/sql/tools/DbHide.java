package dev.sluice.sql.tools;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.core.Effect;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.sql.model.DbConnection;
import dev.sluice.sql.model.Hidden;
import dev.sluice.sql.model.SqlOperation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Tool(
    about =
        "Hide tables and columns from everyone but the operator, or list what is hidden. Database grants remain the hard boundary.",
    example = "--connection shop --tables payments --columns customers.email",
    atMost = Effect.WRITE,
    audience = Audience.OPERATOR,
    reachesTarget = true)
record DbHide(
    @Arg(value = "Its name.", names = DbConnection.class) String connection,
    @Arg(value = "Tables or views to hide.", commaSeparated = true) @Nullable List<String> tables,
    @Arg(value = "Columns to hide, each as table.column.", commaSeparated = true)
        @Nullable List<String> columns,
    @Arg(value = "Hidden tables and columns to show again.", commaSeparated = true)
        @Nullable List<String> show)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    var entries = new HiddenEntries(scope, connection, false);
    List<String> wholeTables = requireNonNullElse(tables, List.of());
    List<String> someColumns = requireNonNullElse(columns, List.of());
    List<String> named =
        Stream.concat(wholeTables.stream(), someColumns.stream().map(HiddenEntries::tableOf))
            .distinct()
            .toList();
    if (named.isEmpty()) {
      return show == null ? Plan.answer(entries.summary()) : entries.change(List.of(), show);
    }
    return Plan.prepare(
        new SqlOperation.ReadCatalog(entries.saved(), named),
        found -> {
          var added = new ArrayList<Hidden>();
          wholeTables.forEach(name -> added.add(Hidden.of(found.get(named.indexOf(name)), null)));
          added.addAll(HiddenEntries.columns(someColumns, named, found));
          return entries.change(added, requireNonNullElse(show, List.of()));
        });
  }
}
