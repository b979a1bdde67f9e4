package dev.sluice.sql.change;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.sluice.sql.change.Shape.Fact;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.model.Changes;
import dev.sluice.sql.model.Fragment;
import dev.sluice.sql.model.RowCounts;
import dev.sluice.sql.model.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Reads the rows that a statement hits, and follows foreign keys to those that change with them. In
 * a write it locks them.
 */
final class Cascades {
  /** Says why rows cannot be kept, in words that follow "There is no undo, because". */
  static final class NotKept extends RuntimeException {
    NotKept(String reason) {
      super(reason, null, false, false);
    }
  }

  private record RowId(TableName table, List<String> key) {}

  private final Session session;
  private final Shapes shapes;
  private final Hazards hazards;
  private final Map<RowId, Hit> hits = new LinkedHashMap<>();
  private Changes repeated = Changes.NONE;
  private long weight;

  Cascades(Session session, Shapes shapes, Hazards hazards) {
    this.session = session;
    this.shapes = shapes;
    this.hazards = hazards;
  }

  /** The statement's own rows first, and each child after its parent. */
  List<Hit> hits() {
    return List.copyOf(hits.values());
  }

  /** The updates of rows that were hit more than once, which a database counts each time. */
  Changes repeated() {
    return repeated;
  }

  /** About what keeping the rows takes, before and after. */
  long weight() {
    return weight
        + hits.values().stream()
            .filter(hit -> !hit.deleted)
            .mapToLong(hit -> Literals.weight(hit.row))
            .sum();
  }

  /** The rows of a query, unless they are too many or too large to keep. */
  List<List<String>> read(Fragment query, Shape shape) {
    return read(query, shape, false);
  }

  /** {@code byKey} says that the query names one row. */
  List<List<String>> read(Fragment query, Shape shape, boolean byKey) {
    var rows = new ArrayList<List<String>>();
    Predicate<List<String>> keep =
        row -> {
          rows.add(row);
          weight += Literals.weight(row);
          return weight <= Journal.MAX_WEIGHT && rows.size() <= Journal.MAX_ROWS;
        };
    if (byKey) {
      session.lookUp(query.sql(), Literals.each(keep));
    } else {
      Literals.read(session, query, keep);
    }
    if (rows.size() > Journal.MAX_ROWS) {
      throw tooMany();
    }
    if (weight > Journal.MAX_WEIGHT
        || rows.stream().anyMatch(row -> Literals.weight(row) > shape.maxRowWeight())) {
      throw tooLarge();
    }
    return rows;
  }

  /** What ends a query so that it gives one row more than can be kept, at most. */
  String limit() {
    return session.engine().writer().window(0, Journal.MAX_ROWS + 1);
  }

  Hit hit(Shape shape, List<String> row, boolean direct) {
    List<String> key = shape.layout().key(row);
    // Some engines let a primary key be null, in any number of rows.
    if (key.contains(Literals.NULL)) {
      throw new NotKept("its rows cannot be told apart");
    }
    Hit hit =
        hits.computeIfAbsent(
            new RowId(shape.layout().table(), key), _ -> new Hit(shape, row, direct));
    if (hits.size() > Journal.MAX_ROWS) {
      throw tooMany();
    }
    return hit;
  }

  /** Adds the rows that change with those that are hit so far. */
  void follow() {
    var waiting =
        new ArrayDeque<List<Hit>>(
            hits.values().stream()
                .collect(
                    groupingBy(hit -> hit.shape.layout().table(), LinkedHashMap::new, toList()))
                .values());
    while (!waiting.isEmpty()) {
      List<Hit> parents = waiting.remove();
      Shape shape = parents.getFirst().shape;
      if (parents.stream()
          .allMatch(hit -> !hit.deleted && Collections.disjoint(hit.changing, shape.indexed()))) {
        continue;
      }
      hazards.orphan(shape);
      for (Shape.Reference key : shapes.references(session, shape.layout())) {
        List<Integer> referred = shape.layout().places(key.columns());
        for (boolean deleting : List.of(true, false)) {
          Map<List<String>, Hit> byValues = new LinkedHashMap<>();
          parents.stream()
              .filter(
                  hit ->
                      deleting
                          ? hit.deleted
                          : !hit.deleted && !Collections.disjoint(hit.changing, referred))
              .filter(hit -> !Layout.pick(hit.row, referred).contains(Literals.NULL))
              .forEach(hit -> byValues.put(Literals.texts(Layout.pick(hit.row, referred)), hit));
          if (key.on(deleting) != Shape.Rule.NOTHING && !byValues.isEmpty()) {
            hazards.cascade();
            List<Hit> children = children(key, deleting, referred, byValues);
            if (!children.isEmpty()) {
              waiting.add(children);
            }
          }
        }
      }
    }
  }

  /** Hits the rows that refer to these parents, and returns those of which that is news. */
  private List<Hit> children(
      Shape.Reference key,
      boolean deleting,
      List<Integer> referred,
      Map<List<String>, Hit> parents) {
    Shape child = shapes.of(session, key.child());
    boolean cascades = key.on(deleting) == Shape.Rule.CASCADE;
    boolean deletes = deleting && cascades;
    String obstacle = child.obstacle(deletes ? Fact.INSERT : Fact.UPDATE);
    if (obstacle != null && !child.has(Fact.SELECT)) {
      throw new NotKept("it may cascade, and " + obstacle);
    }

    var sql = new TableSql(session, child.layout());
    List<Integer> places = child.layout().places(key.childColumns());
    var news = new ArrayList<Hit>();
    for (List<List<String>> batch :
        Literals.batches(
            parents.values().stream().map(hit -> Layout.pick(hit.row, referred)).toList(),
            values -> values)) {
      for (List<String> row :
          read(
              sql.select(sql.among(places, batch))
                  .then(limit() + (obstacle == null ? sql.lock() : "")),
              child)) {
        if (obstacle != null) {
          throw new NotKept("it cascades, and " + obstacle);
        }
        int known = hits.size();
        Hit hit = hit(child, row, false);
        if (hits.size() == known && !(deletes && hit.deleted)) {
          repeated = repeated.plus(child.label(), new RowCounts(0, 1, 0));
        }
        if (!hit.deleted && (deletes || hit.changing.addAll(places))) {
          news.add(hit);
        }
        hit.deleted |= deletes;
        hit.follows &= cascades && !deleting;
        Hit parent = parents.get(Literals.texts(Layout.pick(row, places)));
        for (int i = 0; parent != null && cascades && i < places.size(); i++) {
          String value = parent.next.get(referred.get(i));
          if (value != null) {
            hit.next.put(places.get(i), value);
          }
        }
      }
    }
    if (!news.isEmpty()) {
      hazards.touch(child, deletes ? Fact.DELETE : Fact.UPDATE);
    }
    return news;
  }

  static NotKept tooMany() {
    return new NotKept("it touches more than 10,000 rows");
  }

  static NotKept tooLarge() {
    return new NotKept("its rows are too large to keep");
  }
}
