package dev.sluice.sql.change;

import dev.sluice.sql.change.Shape.Fact;
import dev.sluice.sql.model.Changes;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What a change sets off that no read can foresee, gathered from each table that it reaches. */
public final class Hazards {
  private static final String OTHER_DATABASES = "(other databases)";

  private final Set<Shape.Trigger> triggers = new LinkedHashSet<>();
  private final Set<Shape.Trigger> undoTriggers = new LinkedHashSet<>();
  private final Set<String> unseenCascades = new LinkedHashSet<>();
  private final Set<String> unseenTriggers = new LinkedHashSet<>();
  private final Set<String> uncounted = new LinkedHashSet<>();
  private boolean unseenDatabases;
  private boolean cascades;
  private boolean calls;

  /** Notes that rows of a table are inserted, updated or deleted. */
  void touch(Shape shape, Fact event) {
    Fact inverse = event == Fact.INSERT ? Fact.DELETE : event == Fact.DELETE ? Fact.INSERT : event;
    shape.triggers().stream()
        .filter(trigger -> trigger.events().contains(event))
        .forEach(triggers::add);
    shape.triggers().stream()
        .filter(trigger -> trigger.events().contains(inverse))
        .forEach(undoTriggers::add);
    if (shape.has(Fact.UNSEEN_TRIGGERS)) {
      unseenTriggers.add(shape.label());
    }
    if (shape.has(Fact.UNCOUNTED)) {
      uncounted.add(shape.label());
    }
  }

  /** Notes that rows of a table lose values that foreign keys could refer to. */
  void orphan(Shape shape) {
    unseenDatabases |= shape.has(Fact.UNSEEN_DATABASES);
    if (shape.has(Fact.UNSEEN_REFERENCES)) {
      unseenCascades.add(shape.label());
    }
  }

  /** Notes a foreign key that would follow the change, whether or not it has such rows. */
  void cascade() {
    cascades = true;
  }

  /** Notes that a statement calls a stored function. */
  public void call() {
    calls = true;
  }

  public boolean cascades() {
    return cascades;
  }

  public void add(Hazards other) {
    triggers.addAll(other.triggers);
    undoTriggers.addAll(other.undoTriggers);
    unseenCascades.addAll(other.unseenCascades);
    unseenTriggers.addAll(other.unseenTriggers);
    uncounted.addAll(other.uncounted);
    unseenDatabases |= other.unseenDatabases;
  }

  public List<Shape.Trigger> triggers() {
    return List.copyOf(triggers);
  }

  /** A trigger of the change or of its undo that may change other rows. */
  public Optional<Shape.Trigger> writingTrigger() {
    return Stream.concat(triggers.stream(), undoTriggers.stream())
        .filter(Shape.Trigger::writes)
        .findFirst();
  }

  /** Whether code may run with it. */
  public boolean runsCode() {
    return calls || !triggers.isEmpty() || !unseenTriggers.isEmpty();
  }

  /** Whether it may change rows that no count would show. */
  public boolean isBlind() {
    return !unseenCascades.isEmpty() || !uncounted.isEmpty() || unseenDatabases;
  }

  /** What stands for the tables that it may have changed unnoticed, given the database's count. */
  public List<String> unwatched(Watch.Tally tally) {
    return !tally.complete() || !unseenCascades.isEmpty() || !uncounted.isEmpty()
        ? List.of(Changes.UNNAMED)
        : unseenDatabases ? List.of(OTHER_DATABASES) : List.of();
  }

  /** Each as a sentence. {@code named} gives a table's name as the caller may see it. */
  public List<String> sentences(UnaryOperator<String> named) {
    return Stream.of(
            triggers.stream()
                .map(
                    trigger ->
                        trigger.writes()
                            ? "A trigger on "
                                + named.apply(trigger.table())
                                + " may change other rows, which an undo does not put back."
                            : "A trigger on "
                                + named.apply(trigger.table())
                                + " may set other values."),
            unseenTriggers.stream()
                .map(
                    table ->
                        "This login cannot see whether " + named.apply(table) + " has triggers."),
            unseenCascades.stream()
                .map(
                    table ->
                        "This login cannot see the tables that refer to "
                            + named.apply(table)
                            + ", so it cannot show that no rows are lost there."),
            Stream.of(
                    "This login cannot see foreign keys from other databases, so a cascade into one would go unnoticed, and no undo is exact. GRANT REFERENCES ON *.* shows them.")
                .filter(_ -> unseenDatabases),
            uncounted.stream()
                .map(
                    _ ->
                        "The server counts no changed rows, so it cannot show that nothing else changes."))
        .flatMap(sentences -> sentences)
        .distinct()
        .toList();
  }
}
