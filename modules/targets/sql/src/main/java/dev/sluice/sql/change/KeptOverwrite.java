package dev.sluice.sql.change;

import dev.sluice.core.rows.RowSink;
import dev.sluice.sql.change.Shape.Fact;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.model.Changes;
import dev.sluice.sql.model.Fragment;
import dev.sluice.sql.model.RowChange;
import dev.sluice.sql.model.RowChange.Picking;
import dev.sluice.sql.model.RowCounts;
import dev.sluice.sql.model.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;

/** An UPDATE or DELETE whose rows, and those of its cascades, are held whole. */
final class KeptOverwrite implements Reach {
  private final Session session;
  private final Shapes shapes;
  private final Shape shape;
  private final RowChange.Overwrite change;
  private final TableSql sql;
  private final Hazards hazards = new Hazards();
  private final Cascades cascades;
  private final Footprint footprint;

  KeptOverwrite(Session session, Shapes shapes, Shape shape, RowChange.Overwrite change) {
    this.session = session;
    this.shapes = shapes;
    this.shape = shape;
    this.change = change;
    sql = new TableSql(session, shape.layout(), change.alias() + ".");
    cascades = new Cascades(session, shapes, hazards);
    String obstacle = shape.obstacle(change.deletes() ? Fact.INSERT : Fact.UPDATE);
    if (obstacle != null) {
      throw new Cascades.NotKept(obstacle);
    }
    if (change.joined() && change.picking() == Picking.AT_RANDOM) {
      throw new Cascades.NotKept("its join picks rows at random");
    }
    hazards.touch(shape, change.deletes() ? Fact.DELETE : Fact.UPDATE);
    readRows();
    cascades.follow();
    if (cascades.weight() > Journal.MAX_WEIGHT) {
      throw Cascades.tooLarge();
    }
    footprint = footprint(cascades.hits());
  }

  /**
   * With each row come the values that its indexed columns will get, which say where it will be and
   * whether it cascades.
   */
  private void readRows() {
    Layout layout = shape.layout();
    var assigned = new ArrayList<Integer>();
    var foreseen = new LinkedHashMap<Integer, Fragment>();
    for (RowChange.Assignment assignment : change.assignments()) {
      int place = layout.place(assignment.column());
      Fragment value = assignment.value();
      if (place < 0) {
        throw new Cascades.NotKept("it sets a column that " + shape.label() + " does not list");
      }
      if (value == null && place < layout.keyLength()) {
        throw new Cascades.NotKept("the keys that it gives its rows cannot be foreseen");
      }
      assigned.add(place);
      if (value != null && (place < layout.keyLength() || isReferredTo(place))) {
        foreseen.put(place, value.between(", (", ")"));
      }
    }
    Fragment query =
        change
            .select(
                Fragment.of(sql.exactly(layout.allPlaces()))
                    .then(Fragment.join("", List.copyOf(foreseen.values()))))
            .then(change.ending().isEmpty() ? cascades.limit() : "")
            .then(
                session.isReadOnly()
                    ? ""
                    : session.driver().changes().lock(session, change.alias(), change.deletes()));
    for (List<String> row : cascades.read(query, shape, shape.isKey(change.pinned()))) {
      int next = layout.columns().size();
      Hit hit = cascades.hit(shape, row.subList(0, next), true);
      hit.deleted = change.deletes();
      hit.changing.addAll(assigned);
      for (int place : foreseen.keySet()) {
        hit.foresee(place, row.get(next++));
      }
    }
  }

  private boolean isReferredTo(int place) {
    return shape.indexed().contains(place)
        && shapes.references(session, shape.layout()).stream()
            .anyMatch(key -> shape.layout().places(key.columns()).contains(place));
  }

  @Override
  public Found found() {
    List<Hit> hits = cascades.hits();
    return new Found(
        shape,
        hits.stream().filter(hit -> hit.direct).count(),
        footprint,
        Hit.changes(hits.stream().filter(hit -> !hit.direct).toList()),
        Set.of(),
        hazards,
        cascades.weight(),
        null,
        Fragment.EMPTY);
  }

  private Footprint footprint(List<Hit> hits) {
    return change.picking() == Picking.AT_RANDOM
        ? new Footprint(
            Hit.changes(hits),
            Set.of(),
            Hit.changes(hits.stream().filter(hit -> hit.direct).toList()))
        : Hit.footprint(hits);
  }

  /**
   * A locked row stays as it was read, so a condition on the row alone picks it again. Any other
   * could pick differently by now, and is held to the rows that were read.
   */
  @Override
  public long run(Sql statement, RowSink returned) {
    if (change.picking() == Picking.BY_ROW) {
      return change.tail().isEmpty() ? session.change(statement) : session.run(statement, returned);
    }
    List<List<String>> keys =
        cascades.hits().stream().filter(hit -> hit.direct).map(Hit::key).toList();
    String read = keys.isEmpty() ? "1 = 0" : sql.among(shape.layout().keyPlaces(), keys).plain();
    return session.run(
        (change.picking() == Picking.AT_RANDOM
                ? change.where(Fragment.of(read))
                : change.narrowed(read))
            .statement()
            .sql(),
        returned);
  }

  @Override
  public Done inspect(long affected) {
    var images = new Images(session, shapes, cascades.hits());
    // A row that a cascade took before the statement came to it is missing from some engines'
    // count.
    Changes direct =
        Changes.of(
            shape.label(),
            RowCounts.overwriting(
                Math.max(affected, images.direct().sum().deleted()), change.deletes()));
    long read = cascades.hits().stream().filter(hit -> hit.direct).count();
    Changes unread =
        Changes.of(
            shape.label(), RowCounts.overwriting(Math.max(0, affected - read), change.deletes()));
    return new Done(
        new Watch.Explained(
            direct,
            images.cascaded(),
            hazards.writingTrigger().isPresent() ? Changes.NONE : cascades.repeated(),
            RowCounts.overwriting(
                change.deletes() ? affected : images.direct().sum().total(), change.deletes())),
        Footprint.sum(List.of(footprint, Footprint.counting(unread))),
        images.parts(List.of()),
        affected > read ? "it touched rows that were not there a moment before" : images.noUndo());
  }
}
