package dev.sluice.entities.actions;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.ErrorCode;
import dev.sluice.core.SluiceException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** A table under an alias, and the joins that paths from it have needed so far. */
final class AliasedTable {
  /** A field of one row source, as SQL writes it. */
  record Column(Dataclass.Field field, String sql) {}

  private final EntityModel model;
  private final Dataclass dataclass;
  private final String alias;
  private final AtomicInteger aliases;
  private final StringBuilder from;
  private final Map<String, AliasedTable> joined = new HashMap<>();

  AliasedTable(EntityModel model, Dataclass dataclass) {
    this(model, dataclass, new AtomicInteger(), new StringBuilder());
  }

  private AliasedTable(
      EntityModel model, Dataclass dataclass, AtomicInteger aliases, StringBuilder from) {
    this.model = model;
    this.dataclass = dataclass;
    this.aliases = aliases;
    this.from = from;
    alias = "t" + aliases.getAndIncrement();
    from.append(dataclass.sqlName()).append(' ').append(alias);
  }

  Dataclass dataclass() {
    return dataclass;
  }

  /**
   * The text of the FROM clause. Call it after all paths are resolved, since each may add a join.
   */
  String from() {
    return from.toString();
  }

  Column column(Dataclass.Field field) {
    return new Column(field, sql(field.name()));
  }

  Column column(String written, ErrorCode otherwise) {
    return column(dataclass.field(written, otherwise));
  }

  Optional<Dataclass.Relation> findRelation(String written) {
    return model.relation(dataclass, written);
  }

  Dataclass.Relation relation(String written, ErrorCode otherwise) {
    Optional<Dataclass.Relation> found = findRelation(written);
    if (found.isPresent()) {
      return found.get();
    }
    List<String> names = model.relations(dataclass).stream().map(Dataclass.Relation::name).toList();
    throw new SluiceException(otherwise, "'" + dataclass.name() + "' has no such relation.")
        .hint(names.isEmpty() ? null : "Its relations: " + String.join(", ", names) + ".");
  }

  /** The one entity at a relation's other end, joined once however often it is named. */
  AliasedTable join(Dataclass.Relation relation, ErrorCode otherwise) {
    if (relation.toMany()) {
      throw new SluiceException(
              otherwise,
              "'" + relation.name() + "' leads to many entities, so only a filter can follow it.")
          .hint("Query '" + relation.target() + "' for them.");
    }
    AliasedTable target = joined.get(relation.name());
    if (target == null) {
      Dataclass other = model.dataclass(relation.target());
      target = new AliasedTable(model, other, aliases, from.append(" left join "));
      from.append(" on ").append(link(relation, target));
      joined.put(relation.name(), target);
    }
    return target;
  }

  /** A relation's target table under a new alias, for a subquery. */
  AliasedTable nested(Dataclass.Relation relation) {
    return new AliasedTable(
        model, model.dataclass(relation.target()), aliases, new StringBuilder());
  }

  String link(Dataclass.Relation relation, AliasedTable target) {
    return IntStream.range(0, relation.own().size())
        .mapToObj(i -> target.sql(relation.other().get(i)) + " = " + sql(relation.own().get(i)))
        .collect(joining(" and "));
  }

  private String sql(String column) {
    return alias + "." + model.engine().quote(column);
  }
}
