package dev.sluice.sql.actions;

import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Classification;
import dev.sluice.core.Json;
import dev.sluice.core.Lazy;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Action;
import dev.sluice.core.area.Preview;
import dev.sluice.sql.change.Hazards;
import dev.sluice.sql.change.Journal;
import dev.sluice.sql.change.Layout;
import dev.sluice.sql.change.Reversal;
import dev.sluice.sql.change.Shape;
import dev.sluice.sql.model.SqlOperation;
import dev.sluice.sql.model.UndoId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Puts kept rows back. Its preview shows none that is hidden from its caller. */
final class UndoAction implements Action<ObjectNode> {
  private static final int SAMPLED_TABLES = 3;

  private final Access access;
  private final Lazy<Journal> journal;

  UndoAction(SqlOperation.Undo undo, Access access) {
    this.access = access;
    access.requireWritable(undo.target());
    journal =
        new Lazy<>(
            () -> Journal.joined(undo.undos().reversed().stream().map(id -> open(undo, id))));
  }

  private Journal open(SqlOperation.Undo undo, String id) {
    Journal kept = KeptRows.open(undo, id, access);
    if (kept.statements().stream()
        .anyMatch(
            parts -> access.hiding().names().hides(parts.getFirst().layout().table().name()))) {
      throw UndoId.unknown(id);
    }
    return kept;
  }

  @Override
  public Classification classify() {
    return Classification.write("it restores rows");
  }

  @Override
  public Preview preview() {
    Journal kept = journal.get();
    long rows = kept.reversed().sum().total();
    ObjectNode shown = heading(kept).put("rows", rows);
    kept.parts().stream()
        .findFirst()
        .map(part -> part.rows().getFirst())
        .ifPresent(
            row ->
                shown.put(
                    "undoes",
                    row.before() == null ? "INSERT" : row.after() == null ? "DELETE" : "UPDATE"));
    shown.set("changes", kept.reversed().renamed(access.hiding()::shownName).toJson());
    shown
        .putArray("sample")
        .addAll(
            kept.parts().stream()
                .filter(part -> !access.hiding().names().hides(part.layout().table().name()))
                .limit(SAMPLED_TABLES)
                .map(this::sample)
                .toList());
    Hazards hazards =
        access.read(
            session -> {
              var reversal = new Reversal(session, kept);
              long changed = reversal.changedSince();
              if (changed > 0) {
                shown.put("changedSince", changed);
              }
              return reversal.hazards();
            });
    ChangePreview.addHazards(
        shown,
        hazards,
        kept.unkept().stream()
            .map(
                table ->
                    "What triggers, functions or unseen cascades did in "
                        + access.hiding().shownName(table)
                        + " is not put back.")
            .toList(),
        access);
    return new Preview(shown, IntNode.valueOf((int) rows), classify(rows, hazards));
  }

  private static Classification classify(long rows, Hazards hazards) {
    if (rows > ChangePlan.MANY_ROWS) {
      return Classification.risky("it restores " + rows + " rows");
    }
    return hazards.isBlind() || hazards.triggers().stream().anyMatch(Shape.Trigger::writes)
        ? Classification.risky("it may change other rows too")
        : Classification.READ;
  }

  /** An undo's rows are now as the change left them, and will be as it found them. */
  private ObjectNode sample(Journal.Part part) {
    Layout layout = part.layout();
    var now = new ArrayList<ObjectNode>();
    var next = new ArrayList<ObjectNode>();
    for (Journal.Image image : part.rows().stream().limit(Sample.ROWS).toList()) {
      Optional<ObjectNode> after =
          Optional.ofNullable(image.after()).map(row -> visible(layout, row));
      Optional<ObjectNode> before =
          Optional.ofNullable(image.before()).map(row -> visible(layout, row));
      after.ifPresent(
          from -> before.ifPresent(to -> Sample.dropUnchanged(from, to, layout.keyNames())));
      after.ifPresent(now::add);
      before.ifPresent(next::add);
    }
    return new Sample(access).entry(layout, now, next);
  }

  private ObjectNode visible(Layout layout, List<String> row) {
    return layout.shown(
        row, column -> !access.hiding().names().hides(layout.table().name(), column));
  }

  @Override
  public void verify(boolean mayRehearse) {
    Journal kept = journal.get();
    if (mayRehearse) {
      var _ =
          access.write(
              session -> {
                Reversal.Result result = new Reversal(session, kept).run();
                session.rollBack();
                return result;
              });
    } else if (!access.read(session -> new Reversal(session, kept).changedSince() == 0)) {
      throw SluiceException.conflict("The rows have changed since.");
    }
  }

  @Override
  public ObjectNode run() {
    Journal kept = journal.get();
    Reversal.Result result = access.write(session -> new Reversal(session, kept).run());
    ObjectNode reply =
        heading(kept)
            .put("restored", kept.reversed().sum().total())
            .put("exact", result.differs().isEmpty());
    if (!result.differs().isEmpty()) {
      reply.set(
          "differs",
          Json.strings(
              result.differs().stream().map(access.hiding()::shownName).distinct().toList()));
    }
    return reply.set("changes", result.changes().renamed(access.hiding()::shownName).toJson());
  }

  private static ObjectNode heading(Journal kept) {
    return Json.object()
        .put(
            "table",
            kept.parts().stream().findFirst().map(part -> part.layout().table().name()).orElse(""));
  }
}
