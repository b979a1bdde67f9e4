package dev.sluice.sql.change;

import static java.util.Objects.requireNonNull;

import dev.sluice.core.SluiceException;
import dev.sluice.sql.change.Journal.Image;
import dev.sluice.sql.change.Shape.Fact;
import dev.sluice.sql.engine.Failures;
import dev.sluice.sql.engine.Session;
import dev.sluice.sql.model.Changes;
import dev.sluice.sql.model.Trait;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Undoes a journal as a watched change, and tells what is then not as it was. It throws {@code
 * CONFLICT} for the caller to roll back.
 */
public final class Reversal {
  /**
   * {@code differs} names each table or column that is not as it was, or that cannot be shown to
   * be.
   */
  public record Result(Changes changes, List<String> differs) {}

  private final Session session;
  private final Journal journal;
  private final Shapes shapes = new Shapes();
  private final ChangeSupport support;
  private final Hazards hazards = new Hazards();

  public Reversal(Session session, Journal journal) {
    this.session = session;
    this.journal = journal;
    support = session.driver().changes();
    session.expectLiterals(journal.zone());
    for (Journal.Part part : journal.parts()) {
      Shape shape = shapes.of(session, part.layout().table());
      part.rows().stream()
          .map(
              image ->
                  image.before() == null
                      ? Fact.DELETE
                      : image.after() == null ? Fact.INSERT : Fact.UPDATE)
          .distinct()
          .forEach(event -> hazards.touch(shape, event));
      if (part.rows().stream().anyMatch(image -> orphans(shape, part.layout(), image))) {
        hazards.orphan(shape);
      }
    }
  }

  public Hazards hazards() {
    return hazards;
  }

  /** How many of its rows are no longer as the change left them. */
  public long changedSince() {
    long changed = differences(session, journal.after()).size();
    return changed > 0 ? changed : journal.parts().stream().mapToLong(this::filledSince).sum();
  }

  /** How many rows that it inserted have a value in a newer column, which deleting would lose. */
  private long filledSince(Journal.Part part) {
    Layout kept = part.layout();
    var columns = new ArrayList<>(kept.columns().subList(0, kept.keyLength()));
    shapes.of(session, kept.table()).layout().columns().stream()
        .filter(
            column -> column.filling() != Layout.Filling.COMPUTED && kept.place(column.name()) < 0)
        .forEach(columns::add);
    if (columns.size() == kept.keyLength()) {
      return 0;
    }
    List<List<String>> inserted =
        part.rows().stream()
            .filter(image -> image.before() == null)
            .map(image -> kept.key(requireNonNull(image.after())))
            .toList();
    var sql =
        new TableSql(session, new Layout(kept.table(), kept.label(), columns, kept.keyLength()));
    return sql.byKey(inserted, sql.lock()).values().stream()
        .filter(row -> !row.stream().skip(kept.keyLength()).allMatch(Literals.NULL::equals))
        .count();
  }

  /** Whether the rows are as a journal says that its change left them. */
  public static boolean isCurrent(Session session, Journal journal) {
    return differences(session, journal.after()).isEmpty();
  }

  public Result run() {
    List<List<Restore>> statements =
        journal.statements().reversed().stream().map(Restore::of).toList();
    try {
      return attempt(statements.stream().flatMap(List::stream).toList(), false);
    } catch (SluiceException first) {
      requireConstraint(first);
    }
    // A child must follow its parent, and values that shifted along a unique column go back only
    // from one end. The order is found
    // in a transaction of its own, since the database also counts the tries that failed.
    boolean deferring = statements.stream().flatMap(List::stream).noneMatch(Restore::movesKey);
    try {
      restart();
      check(deferring);
      List<Restore> order =
          statements.stream().map(this::workingOrder).toList().stream()
              .flatMap(List::stream)
              .toList();
      restart();
      return attempt(order, deferring);
    } catch (SluiceException second) {
      requireConstraint(second);
      throw SluiceException.conflict(
              "The old rows would now break a constraint, so nothing was restored.")
          .detail("sqlState", Failures.state(second));
    }
  }

  private Result attempt(List<Restore> order, boolean deferring) {
    check(deferring);
    Watch watch = support.watch(session, hazards.runsCode());
    Restore.run(session, order);
    support.settle(session);
    Changes direct =
        order.stream()
            .map(each -> Changes.of(each.layout().label(), each.image().reversed()))
            .reduce(Changes.NONE, Changes::plus);
    Changes following = journal.reversed().beyond(direct);
    // A row is counted again for each further parent that it follows.
    Watch.Tally tally =
        watch
            .end()
            .given(
                new Watch.Explained(
                    direct,
                    following,
                    hazards.runsCode() ? Changes.NONE : following.plus(updatesIn(order)),
                    direct.sum()));
    var differs = new LinkedHashSet<String>();
    differences(session, journal.before()).forEach(differs::addAll);
    if (!hazards.runsCode()
        && journal.parts().stream().anyMatch(part -> differs.contains(part.layout().label()))) {
      throw SluiceException.conflict(
          "The table would no longer store the old rows under their keys, so nothing was restored.");
    }
    Changes beyond = tally.beyond();
    if (!hazards.runsCode() && beyond.sum().total() > 0) {
      throw referredTo();
    }
    differs.addAll(journal.unkept());
    differs.addAll(beyond.byTable().keySet());
    differs.addAll(hazards.unwatched(tally));
    return new Result(tally.seen(), List.copyOf(differs));
  }

  /** Rows whose keys go back may also follow one another. */
  private static Changes updatesIn(List<Restore> order) {
    return order.stream()
        .filter(Restore::movesKey)
        .map(each -> Changes.of(each.layout().label(), each.image().reversed()))
        .reduce(Changes.NONE, Changes::plus);
  }

  /** Locks the rows, and refuses if undoing them would lose anyone's later work. */
  private void check(boolean deferring) {
    if (changedSince() > 0) {
      throw SluiceException.conflict("The rows have changed since, so nothing was restored.")
          .hint("Read them, and correct them with db_execute.");
    }
    Set<String> own = Footprint.keysAfter(journal.parts());
    for (Journal.Part part : journal.parts()) {
      if (!own.containsAll(cascadesOf(part))) {
        throw referredTo();
      }
    }
    if (deferring) {
      support.defer(session);
    }
  }

  /** The digests of the rows that foreign keys would change as this part is undone. */
  private Set<String> cascadesOf(Journal.Part part) {
    Shape shape = shapes.of(session, part.layout().table());
    List<Image> orphaning =
        part.rows().stream().filter(image -> orphans(shape, part.layout(), image)).toList();
    if (orphaning.isEmpty() || shapes.references(session, shape.layout()).isEmpty()) {
      return Set.of();
    }
    var cascades = new Cascades(session, shapes, new Hazards());
    // The table may have gained columns since.
    List<Integer> kept =
        part.layout().places(shape.layout().columns().stream().map(Layout.Column::name).toList());
    try {
      for (Image image : orphaning) {
        List<String> after = requireNonNull(image.after());
        Hit hit =
            cascades.hit(
                shape,
                kept.stream().map(place -> place < 0 ? Literals.NULL : after.get(place)).toList(),
                true);
        hit.deleted = image.before() == null;
        hit.changing.addAll(changed(shape, part.layout(), image));
      }
      cascades.follow();
    } catch (Cascades.NotKept unread) {
      if (!session.engine().has(Trait.COUNTS_CASCADES) || hazards.runsCode()) {
        throw SluiceException.conflict(
            "Sluice cannot show that no other rows refer to these, so nothing was restored.");
      }
    }
    return Hit.footprint(cascades.hits().stream().filter(hit -> !hit.direct).toList()).keys();
  }

  /** Whether its undo takes away a value that a foreign key could refer to. */
  private static boolean orphans(Shape shape, Layout kept, Image image) {
    return image.before() == null
        || !Collections.disjoint(changed(shape, kept, image), shape.indexed());
  }

  private static List<Integer> changed(Shape shape, Layout kept, Image image) {
    List<String> before = image.before();
    List<String> after = image.after();
    return before == null || after == null
        ? List.of()
        : kept.allPlaces().stream()
            .filter(place -> !before.get(place).equals(after.get(place)))
            .map(place -> shape.layout().place(kept.columns().get(place).name()))
            .toList();
  }

  /** Runs them one by one, and comes back from the other end to those that broke a constraint. */
  private List<Restore> workingOrder(List<Restore> restores) {
    var order = new ArrayList<Restore>();
    for (List<Restore> waiting = restores; !waiting.isEmpty(); ) {
      var refused = new ArrayList<Restore>();
      for (Restore restore : waiting) {
        session.perform("savepoint sluice_row");
        try {
          Restore.run(session, List.of(restore));
          order.add(restore);
        } catch (SluiceException failure) {
          requireConstraint(failure);
          refused.addFirst(restore);
          if (refused.size() == waiting.size()) {
            throw failure;
          }
          session.perform("rollback to savepoint sluice_row");
        }
        session.perform("release savepoint sluice_row");
      }
      waiting = refused;
    }
    return order;
  }

  private void restart() {
    session.rollBack();
    session.expectLiterals(journal.zone());
  }

  /** For each row that is not as expected, its table or the columns that differ. */
  private static List<List<String>> differences(
      Session session, Map<Layout, Map<List<String>, Optional<List<String>>>> expected) {
    var differences = new ArrayList<List<String>>();
    expected.forEach(
        (layout, rows) -> {
          var sql = new TableSql(session, layout);
          Map<List<String>, List<String>> now = sql.byKey(rows.keySet(), sql.lock());
          rows.forEach(
              (key, wanted) -> {
                List<String> row = now.get(Literals.texts(key));
                if (!wanted.equals(Optional.ofNullable(row))) {
                  differences.add(
                      row == null || wanted.isEmpty()
                          ? List.of(layout.label())
                          : layout.allPlaces().stream()
                              .filter(place -> !row.get(place).equals(wanted.get().get(place)))
                              .map(
                                  place ->
                                      layout.label() + "." + layout.columns().get(place).name())
                              .toList());
                }
              });
        });
    return differences;
  }

  private static SluiceException referredTo() {
    return SluiceException.conflict(
            "Other rows have come to refer to these, and would be changed too, so nothing was restored.")
        .hint("Undo the later changes first.");
  }

  private static void requireConstraint(SluiceException failure) {
    if (!Failures.state(failure).startsWith("23")) {
      throw failure;
    }
  }
}
