package dev.sluice.entities.actions;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.area.Call;
import dev.sluice.entities.model.EntityRequest;
import dev.sluice.sql.model.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;

/** Queries and gets entities. */
record EntityReader(EntityModel model, SqlRunner database, Call call) {
  private static final ErrorCode BAD = ErrorCode.QUERY_ERROR;

  ObjectNode query(EntityRequest.Query query) {
    Filter.Parsed parsed = FilterParser.parse(query);
    long offset = requireNonNullElse(query.offset(), 0L);
    long asked = requireNonNullElse(query.limit(), (long) EntityRequest.MAX_LIMIT);
    int limit = (int) Math.min(asked, EntityRequest.MAX_LIMIT);

    var source = new AliasedTable(model, model.dataclass(query.dataclass()));
    var bindings = new Bindings(model.engine(), BAD);
    Filter condition = parsed.condition();
    String where =
        condition == null
            ? ""
            : " where " + new FilterCompiler(bindings).compile(condition, source);
    String count = "select count(*) from " + source.from() + where;
    Projection projection = Projection.of(source, query.attributes());
    String order = order(source, parsed.order());

    // One statement, so that the total and the page are of the same moment.
    String page =
        "select "
            + projection.sql()
            + ", ("
            + count
            + ") from "
            + source.from()
            + where
            + order
            + model.engine().writer().window(offset, limit);
    var twice = new ArrayList<>(bindings.values());
    twice.addAll(bindings.values());
    List<ArrayNode> rows = database.read(new Sql(page, twice), limit).rows();
    List<ArrayNode> counted =
        rows.isEmpty() && offset > 0
            ? database.read(new Sql(count, bindings.values()), 1).rows()
            : rows;
    long total =
        counted.isEmpty() ? 0 : counted.getFirst().get(counted.getFirst().size() - 1).asLong();
    return EntityPage.of(
        rows.stream().map(projection::entity).toList(), offset, limit, total, asked > limit, call);
  }

  ObjectNode get(EntityRequest.Get get) {
    var source = new AliasedTable(model, model.dataclass(get.dataclass()));
    EntityKey key = EntityKey.of(source.dataclass(), get.key());
    Projection projection = Projection.of(source, get.attributes());
    var bindings = new Bindings(model.engine(), ErrorCode.BAD_PARAMS);
    String select =
        "select "
            + projection.sql()
            + " from "
            + source.from()
            + " where "
            + key.condition(bindings, field -> source.column(field).sql());
    List<ArrayNode> rows = database.read(new Sql(select, bindings.values()), 1).rows();
    if (rows.isEmpty()) {
      throw key.notFound();
    }
    return Json.object().set("entity", projection.entity(rows.getFirst()));
  }

  /** The caller's order, then the key or else every field, so that pages never overlap. */
  private String order(AliasedTable source, List<Filter.Ordering> wanted) {
    var terms = new LinkedHashMap<String, String>();
    for (Filter.Ordering ordering : wanted) {
      AliasedTable owner = source;
      for (String name : ordering.path().subList(0, ordering.path().size() - 1)) {
        owner = owner.join(owner.relation(name, BAD), BAD);
      }
      AliasedTable.Column column = owner.column(ordering.path().getLast(), BAD);
      terms.putIfAbsent(
          column.sql(),
          term(
              column,
              ordering.descending(),
              column.field().nullable() || ordering.path().size() > 1));
    }
    Dataclass dataclass = source.dataclass();
    for (Dataclass.Field field :
        dataclass.key().isEmpty() ? dataclass.fields().values() : dataclass.key()) {
      String column = source.column(field).sql();

      boolean unordered =
          dataclass.key().isEmpty()
              && (field.type() == FieldType.JSON || field.type() == FieldType.OTHER);
      terms.putIfAbsent(column, unordered ? model.engine().writer().asText(column) : column);
    }
    return " order by " + String.join(", ", terms.values());
  }

  /** Null sorts lowest. */
  private String term(AliasedTable.Column column, boolean descending, boolean mayBeNull) {
    String nulls = mayBeNull ? model.engine().writer().nullsLowest(descending) : "";
    return column.sql() + (descending ? " desc" : "") + nulls;
  }
}
