package dev.sluice.gateway.entity;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.core.Classification;
import dev.sluice.core.Effect;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.db.DbEngine;
import dev.sluice.core.db.Rows;
import dev.sluice.core.db.Sql;
import dev.sluice.core.db.SqlOperation;
import dev.sluice.core.entity.EntityMethod;
import dev.sluice.core.entity.EntityOperation;
import dev.sluice.gateway.Action;
import dev.sluice.gateway.Actions;
import dev.sluice.gateway.Call;
import dev.sluice.gateway.Preview;
import dev.sluice.policy.sql.SqlClassifier;
import dev.sluice.policy.sql.SqlStatement;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A method over SQL or a stored procedure. It has the effect that its SQL has. */
final class SqlMethodAction implements Action<ObjectNode> {
  private static final int MAX_ROWS = 1000;

  private final Invocation invocation;
  private final SqlRunner database;
  private final Sql sql;
  private final @Nullable Action<SqlOperation.Executed> write;

  SqlMethodAction(Invocation invocation, SqlRunner database) {
    this.invocation = invocation;
    this.database = database;
    sql =
        new Sql(
            requireNonNull(invocation.method().sql()),
            invocation.values().stream()
                .map(value -> value.isContainerNode() ? TextNode.valueOf(value.toString()) : value)
                .toList());
    if (invocation.method().writes()) {
      database.requireWritable();
    }
    write = invocation.method().writes() ? database.discreetly(() -> database.writing(sql)) : null;
  }

  /** Whether a method's SQL, which must be one statement, needs a session that can write. */
  static boolean writes(EntityOperation.InspectSql inspect, Actions actions, Call call) {
    List<SqlStatement> statements =
        SqlStatement.split(inspect.sql(), inspect.connection().value().engine());
    if (statements.size() > 1) {
      throw SluiceException.badParams(
          "A method is one statement. For several, use a stored procedure or a flow.");
    }
    List<JsonNode> nulls = Collections.nCopies(inspect.arguments(), NullNode.instance);
    if (statements.getFirst().marks() != inspect.arguments()) {
      throw SluiceException.badParams(
              "The SQL has "
                  + statements.getFirst().marks()
                  + " ? marks, but 'args' has "
                  + inspect.arguments()
                  + ".")
          .hint("Write one ? for each argument, in order.");
    }
    // So that a misspelt name shows now, and not to a caller. An unknown driver may run what it
    // prepares.
    if (inspect.connection().value().engine() != DbEngine.JDBC) {
      var _ =
          actions
              .bind(
                  new SqlOperation.Verify(inspect.connection(), statements.getFirst().bound(nulls)),
                  call)
              .run();
    }
    if (SqlClassifier.classify(statements.getFirst()).effect() != Effect.READ) {
      return true;
    }
    try {
      // The guard judges its functions by the catalog, and the condition keeps any from running.
      var probe =
          new Sql("select 1 from (" + statements.getFirst().text() + ") probe where 1 = 0", nulls);
      var _ = actions.bind(new SqlOperation.Query(inspect.connection(), probe, 0, 1), call).run();
      return false;
    } catch (SluiceException failure) {
      if (failure.code() != ErrorCode.POLICY_DENIED && failure.code() != ErrorCode.QUERY_ERROR) {
        throw failure;
      }
      return failure.code() == ErrorCode.POLICY_DENIED;
    }
  }

  @Override
  public Classification classify() {
    return write == null ? Classification.READ : unexplained(write.classify().effect());
  }

  @Override
  public Preview preview() {
    if (write == null) {
      return Preview.of(invocation.shown());
    }
    Preview found = database.discreetly(write::preview);
    return new Preview(invocation.shown(), found.findings(), unexplained(found.found().effect()));
  }

  @Override
  public ObjectNode run() {
    boolean one = invocation.method().returns() == EntityMethod.Returns.OBJECT;
    if (write == null) {
      return invocation.returningRows(database.read(sql, one ? 1 : MAX_ROWS).toJson());
    }
    SqlOperation.Executed executed = database.discreetly(write::run);
    Rows returned = executed.returned();
    if (returned != null) {
      return invocation.returningRows(returned.toJson());
    }
    return invocation.returning(
        one ? Json.object().put("affected", executed.affected().getFirst()) : Json.array());
  }

  private static Classification unexplained(Effect effect) {
    return new Classification(effect.orGraver(Effect.WRITE), "its method can change data");
  }
}
