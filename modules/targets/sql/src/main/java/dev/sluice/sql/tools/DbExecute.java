package dev.sluice.sql.tools;

import static dev.sluice.core.tool.Syntax.CODE;
import static dev.sluice.core.tool.Syntax.TEXT;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Effect;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.plan.Plan;
import dev.sluice.core.plan.Scope;
import dev.sluice.core.rows.Rows;
import dev.sluice.core.tool.Arg;
import dev.sluice.core.tool.Audience;
import dev.sluice.core.tool.Tool;
import dev.sluice.core.tool.ToolInput;
import dev.sluice.sql.model.Changes;
import dev.sluice.sql.model.DbConnection;
import dev.sluice.sql.model.Sql;
import dev.sluice.sql.model.SqlOperation;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    about = "Change data or schema, in one transaction. db_undo takes the undo it returns.",
    example =
        "--connection shop --sql 'update orders set status = ? where id = ?' --params shipped --params 7 --expected-rows 1",
    atLeast = Effect.WRITE,
    atMost = Effect.RISKY,
    audience = Audience.LISTED,
    reachesTarget = true)
record DbExecute(
    @Arg(value = "Its name.", names = DbConnection.class) String connection,
    @Arg(value = "The statement.", syntax = CODE) @Nullable String sql,
    @Arg(value = "Or several, all or none.", syntax = CODE) @Nullable List<String> statements,
    @Arg(value = "Values for each ? in order.", syntax = TEXT, takesPseudonyms = true)
        @Nullable List<JsonNode> params,
    @Arg("Roll back unless this many change.") @Nullable Long expectedRows,
    @Arg(value = "Any rows, up to this many.", min = 1) @Nullable Long maxRows,
    @Arg(value = "Rows per commit.", min = 1, max = 10_000) @Nullable Integer batchSize,
    @Arg("Run, then roll back.") @Nullable Boolean rehearse,
    @Arg(value = "Queries to read after it.", syntax = CODE) @Nullable List<String> checks,
    @Arg(value = "Wait for a lock.", min = 1, max = 86_400_000) @Nullable Integer lockTimeoutMs,
    @Arg("For long DDL.") @Nullable Boolean background)
    implements ToolInput {
  @Override
  public Plan plan(Scope scope) {
    List<String> texts = sql != null ? List.of(sql) : requireNonNullElse(statements, List.of());
    if (texts.isEmpty()
        || (sql != null && statements != null)
        || (texts.size() > 1 && params != null)) {
      throw SluiceException.badParams("Give either 'sql', with any 'params', or 'statements'.");
    }
    var execute =
        new SqlOperation.Execute(
            scope.get(DbConnection.class, connection),
            texts.stream().map(text -> Sql.of(text, params)).toList(),
            expectedRows,
            maxRows,
            batchSize,
            Boolean.TRUE.equals(rehearse),
            requireNonNullElse(checks, List.of()),
            lockTimeoutMs);
    return Boolean.TRUE.equals(background)
        ? Plan.run(new SqlOperation.Start(execute))
        : Plan.run(execute, this::result);
  }

  private ObjectNode result(SqlOperation.Executed executed) {
    ObjectNode result = Json.listing("affected", executed.affected(), LongNode::valueOf);
    Changes changes = executed.changes();
    if (changes != null) {
      result.set("changes", changes.toJson());
    }
    if (Boolean.TRUE.equals(rehearse)) {
      result.put("rehearsed", true);
    }
    if (executed.batches() != null) {
      result.put("batches", executed.batches()).put("complete", true);
    }
    if (checks != null) {
      result.set(
          "checks",
          Json.array(executed.checks(), rows -> rows.toJson().remove(List.of("nextOffset"))));
    }
    result.setAll(
        Json.sparse(
            Json.object()
                .put("undo", executed.undo())
                .put("noUndo", executed.noUndo())
                .set("notices", Json.strings(executed.notices()))));
    Rows returned = executed.returned();
    return returned == null
        ? result
        : result.setAll(returned.toJson().remove(List.of("nextOffset")));
  }
}
