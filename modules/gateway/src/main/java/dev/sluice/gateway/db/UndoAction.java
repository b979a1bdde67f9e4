package dev.sluice.gateway.db;

import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.Json;
import dev.sluice.core.Lazy;
import dev.sluice.core.db.SqlOperation;
import dev.sluice.core.db.UndoId;
import dev.sluice.gateway.Action;
import dev.sluice.gateway.Preview;
import dev.sluice.sql.OldRows;

/** Puts kept rows back. It shows none of their values, which may be hidden from its caller. */
final class UndoAction implements Action<ObjectNode> {
  private final Access access;
  private final Lazy<OldRows> rows;

  UndoAction(SqlOperation.Undo undo, Access access) {
    this.access = access;
    access.requireWritable(undo.target());
    rows =
        new Lazy<>(
            () -> {
              OldRows kept = KeptRows.open(undo, access.call());
              if (access.hidden().hides(kept.name())) {
                throw UndoId.unknown(undo.undo());
              }
              return kept;
            });
  }

  @Override
  public Classification classify() {
    return Classification.write("it restores rows");
  }

  @Override
  public Preview preview() {
    OldRows old = rows.get();
    int count = old.before().size();
    return new Preview(
        Json.object()
            .put("table", old.name())
            .put("rows", count)
            .put("undoes", old.after().isEmpty() ? "DELETE" : "UPDATE"),
        IntNode.valueOf(count),
        count > ExecuteAction.MANY_ROWS
            ? Classification.risky("it restores " + count + " rows")
            : Classification.READ);
  }

  @Override
  public ObjectNode run() {
    OldRows old = rows.get();
    return access.write(
        session -> {
          old.restore(session);
          return Json.object().put("table", old.name()).put("restored", old.before().size());
        });
  }
}
