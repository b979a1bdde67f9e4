package dev.sluice.dashboards.actions;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Call;
import dev.sluice.core.area.StepPreview;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.call.Request;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.rows.Rows;
import dev.sluice.dashboards.definition.DashboardDefinition;
import dev.sluice.dashboards.definition.ModelDefinition;
import dev.sluice.dashboards.definition.Query;
import dev.sluice.dashboards.model.Model;
import dev.sluice.evidence.model.DataOperation;
import dev.sluice.evidence.model.Feed;
import dev.sluice.evidence.source.DraftTables;
import dev.sluice.evidence.source.Source;
import dev.sluice.evidence.source.SourceReader;
import dev.sluice.flows.template.Fields;
import dev.sluice.sql.model.DbConnection;
import dev.sluice.sql.model.Sql;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/**
 * One caller who looks at one dashboard. Every source is read through the gateway as that caller,
 * or judged there if someone who sees the same has just read it.
 *
 * @param typed the filters as they were given
 * @param fresh whether only what is read after {@code began} will do
 */
record Viewer(
    Call call,
    DashboardDefinition dashboard,
    ObjectNode typed,
    Instant began,
    boolean fresh,
    SharedResults<Shown> panels,
    SharedResults<DraftTables> models) {

  /** Keys count spans back from here, so that "the last hour" has one key whenever it is asked. */
  private static final Instant NOW_IN_KEYS = Instant.parse("9000-01-01T00:00:00Z");

  /** Gives a query's rows to a sink. */
  interface RowSource {
    void read(Query query, RowSink sink);

    default Rows first(int limit, Query query) {
      return FirstRows.of(limit, sink -> read(query, sink));
    }
  }

  static Viewer of(
      Call call,
      DashboardDefinition dashboard,
      ObjectNode typed,
      boolean fresh,
      SharedResults<Shown> panels,
      SharedResults<DraftTables> models) {
    Instant now = call.clock().instant();
    for (JsonNode range : dashboard.values(typed, now).path("filters")) {
      if (range.isObject()
          && Instant.parse(range.path("from").asText())
              .isAfter(Instant.parse(range.path("to").asText()))) {
        throw SluiceException.badParams("A time range must not end before it begins.");
      }
    }
    return new Viewer(call, dashboard, typed, now, fresh, panels, models);
  }

  Viewer stoppedBy(Cancellation cancellation) {
    return new Viewer(call.stoppedBy(cancellation), dashboard, typed, began, fresh, panels, models);
  }

  /**
   * What {@code builder} makes of the queries' rows. {@code subject} tells it from other uses of
   * them.
   */
  Reading<Shown> show(
      Object subject, List<Query> queries, Duration refresh, Function<RowSource, Shown> builder) {
    return panels.use(
        call,
        lookup(
            queries,
            refresh,
            List.of(subject, queries.stream().map(query -> sql(query, NOW_IN_KEYS)).toList())),
        () -> {
          var times = new ArrayList<Instant>();
          Shown shown = builder.apply((query, sink) -> times.add(read(query, refresh, sink)));
          return Reading.of(shown, times.stream().min(Comparator.naturalOrder()).orElse(began));
        },
        reading -> reading);
  }

  /** Returns the time that the rows are from. */
  Instant read(Query query, Duration refresh, RowSink sink) {
    if (query.origin() != Query.Origin.MODEL) {
      var _ = readerOf(query).read(sources(query, began).getFirst(), sink);
      return call.clock().instant();
    }
    return models.use(
        call,
        lookup(List.of(query), refresh, "tables"),
        () -> Reading.of(compute(query), call.clock().instant()),
        reading -> {
          reading.orThrow().query(call, sql(query, began), sink);
          return reading.time();
        });
  }

  private DraftTables compute(Query query) {
    ModelDefinition model = model(query);
    ObjectNode values = modelValues(query, began);
    return Fields.within(
        "Model '" + query.name() + "'",
        () ->
            RunAction.compute(
                call.nested(new DataOperation.OpenDraft(List.of())).run(),
                call,
                readerOf(query),
                model,
                values));
  }

  private SharedResults.Lookup lookup(List<Query> queries, Duration refresh, Object subject) {
    List<?> recipes =
        queries.stream()
            .filter(query -> query.origin() == Query.Origin.MODEL)
            .map(query -> List.of(model(query), modelValues(query, NOW_IN_KEYS)))
            .toList();
    return new SharedResults.Lookup(
        ViewKey.of(
            call.scope(),
            queries.stream().flatMap(query -> sources(query, NOW_IN_KEYS).stream()).toList(),
            List.of(subject, recipes)),
        fresh ? began : began.minus(refresh),
        refresh,
        () -> queries.forEach(this::judge));
  }

  /** Throws if the gateway would refuse this viewer the query's calls. It reaches no target. */
  private void judge(Query query) {
    for (Source source : sources(query, began)) {
      ObjectNode arguments =
          source.arguments().deepCopy().put("workspace", call.workspace().name());
      var _ =
          call.previewStep(
              readerOf(query).caller(),
              Request.of(source.tool(), arguments),
              StepPreview.Depth.OUTLINE);
    }
  }

  /** An agent may have written the model, so its calls never have the operator's authority. */
  private SourceReader readerOf(Query query) {
    return query.origin() == Query.Origin.MODEL && call.caller().isOperator()
        ? SourceReader.forStoring(call, call.workspace())
        : SourceReader.forCaller(call);
  }

  /** The calls that a query takes. */
  private List<Source> sources(Query query, Instant now) {
    return switch (query.origin()) {
      case CONNECTION -> List.of(Source.query(query.name(), sql(query, now)));
      case FEED -> List.of(Source.query(DbConnection.LOCAL, sql(query, now)));
      case MODEL -> model(query).sources(call.scope(), modelValues(query, now));
    };
  }

  private Sql sql(Query query, Instant now) {
    String newestRows =
        query.origin() == Query.Origin.FEED
            ? "select * from \"%s\" order by %s desc"
                .formatted(call.scope().get(Feed.class, query.name()).value().table(), Feed.STAMP)
            : "";
    return Query.bound(requireNonNullElse(query.sql(), newestRows), query.params(), values(now));
  }

  private ModelDefinition model(Query query) {
    return ModelDefinition.of(call.scope().get(Model.class, query.name()).value().definition());
  }

  private ObjectNode modelValues(Query query, Instant now) {
    return model(query).values(dashboard.inputsOf(query.name(), values(now)));
  }

  private ObjectNode values(Instant now) {
    return dashboard.values(typed, now.truncatedTo(ChronoUnit.MILLIS));
  }
}
