package dev.sluice.sql.tools;

import static dev.sluice.core.tool.Syntax.CODE;
import static dev.sluice.core.tool.Syntax.TEXT;

import dev.sluice.core.Effect;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.plan.StoreChange;
import dev.sluice.core.saved.Saved;
import dev.sluice.core.text.Names;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.sql.model.DbConnection;
import dev.sluice.sql.model.SavedSql;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

@Tool(
    about = "Save SQL under a name, without running it. Omitted fields keep their values.",
    example =
        "--name late-orders --connection shop --sql 'select * from orders where shipped_at is null'",
    atMost = Effect.WRITE)
record DbSaveSavedSql(
    @Arg(value = "Its name.", names = SavedSql.class) String name,
    @Arg(value = "The statement.", syntax = CODE) @Nullable String sql,
    @Arg(value = "The connection that it is for, or empty for none.", names = DbConnection.class)
        @Nullable String connection,
    @Arg(value = "What it is for.", syntax = TEXT) @Nullable String description,
    @Arg("Refuse unless it is still at this revision; 0 if it must be new.")
        @Nullable Long expectedRevision)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    Optional<SavedSql> old = scope.findAt(SavedSql.class, name, expectedRevision).map(Saved::value);
    String text = merged(sql, old.map(SavedSql::sql));
    if (text == null) {
      throw SluiceException.badParams("Saved SQL needs 'sql'.").detail("missing", "sql");
    }

    if (connection != null && !connection.isEmpty()) {
      var _ = scope.get(DbConnection.class, connection);
    }
    var value =
        new SavedSql(
            text,
            merged(connection, old.map(SavedSql::connection)),
            merged(description, old.map(SavedSql::description)));
    var change =
        new StoreChange(
            List.of(scope.put(Names.checked("saved SQL", name), value)),
            Json.object().put("name", name).put("sql", text));
    return Plan.run(change, applied -> DbGetSavedSql.describe(applied.saved().getFirst()));
  }

  private static @Nullable String merged(@Nullable String given, Optional<String> old) {
    return given == null ? old.orElse(null) : given.isBlank() ? null : given;
  }
}
