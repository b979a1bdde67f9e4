package dev.sluice.evidence.source;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.ErrorCode;
import dev.sluice.core.Json;
import dev.sluice.core.SluiceException;
import dev.sluice.core.area.Call;
import dev.sluice.core.call.Caller;
import dev.sluice.core.call.Cancellation;
import dev.sluice.core.call.Gateway;
import dev.sluice.core.call.Outcome;
import dev.sluice.core.call.Progress;
import dev.sluice.core.call.Request;
import dev.sluice.core.rows.RowSink;
import dev.sluice.core.rows.Rows;
import dev.sluice.core.saved.Workspace;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Reads a source through the gateway. The call streams, so the gateway runs it only if it is a
 * read.
 */
public record SourceReader(
    Gateway gateway,
    Caller caller,
    Workspace workspace,
    Cancellation cancellation,
    @Nullable Integer timeoutMs,
    boolean operatorsText) {
  private static final int LARGEST_RESULT = 1_000_000;

  public static SourceReader forCaller(Call call) {
    return new SourceReader(
        call.gateway(),
        call.caller(),
        call.workspace(),
        call.cancellation(),
        call.options().timeoutMs(),
        false);
  }

  /** Agents can query whatever is stored, so it is read as an agent would read it, whoever asks. */
  public static SourceReader forStoring(Call call, Workspace origin) {
    return new SourceReader(
        call.gateway(),
        call.caller().asAgentIn(origin.id()),
        origin,
        call.cancellation(),
        call.options().timeoutMs(),
        false);
  }

  /** The same reader, for a source that the operator wrote and the caller may not read. */
  public SourceReader ofOperatorsText() {
    return new SourceReader(gateway, caller, workspace, cancellation, timeoutMs, true);
  }

  /** Gives the sink every row of the source, and returns the rest of its result. */
  public ObjectNode read(Source source, RowSink sink) {
    var stream = new Stream(sink, source);
    var rows = new ResultRows(source.field(), sink);
    ObjectNode arguments = source.arguments().deepCopy();
    long wanted = arguments.path("limit").asLong(Long.MAX_VALUE);
    for (int page = 1; ; page++) {
      ObjectNode result = call(request(source.tool(), arguments).streamingTo(stream), source);
      ResultRows.requireSuccess(result, arguments.path("command").asText());
      if (stream.began) {
        return result;
      }
      OptionalInt listed = rows.add(result);
      wanted -= listed.orElse(0);
      if (!result.path("truncated").asBoolean() || wanted <= 0) {
        return result;
      }
      if (listed.orElse(0) == 0 || !result.has("nextOffset")) {
        throw new SluiceException(
                ErrorCode.TOO_LARGE,
                source.tool() + " gave only part of its result, so nothing was kept.")
            .hint("Narrow the call, or give it a limit of your own.");
      }
      if (page == stream.maxPages()) {
        throw RowSink.tooManyPages(page);
      }
      arguments.set("offset", result.get("nextOffset"));
      if (arguments.has("limit")) {
        arguments.put("limit", wanted);
      }
    }
  }

  /** Asks the database of a query whether it sorts text as a dictionary does, or by its bytes. */
  public boolean sortsAlphabetically(Source query) {
    ObjectNode arguments =
        query
            .arguments()
            .deepCopy()
            .retain("connection", "database")
            .put("sql", "select 'a' < 'B'");
    return call(request(query.tool(), arguments), query).at("/rows/0/0").asBoolean();
  }

  /** Refuses a source that is not a read, without running it. */
  public void requireRead(Source source) {
    var _ =
        call(
            request(source.tool(), source.arguments()).streamingTo(RowSink.NONE).asPreview(),
            source);
  }

  private Request request(String tool, ObjectNode given) {
    ObjectNode arguments =
        given.deepCopy().put("workspace", workspace.name()).put("maxBytes", LARGEST_RESULT);
    if (timeoutMs != null && !arguments.has("timeoutMs")) {
      arguments.put("timeoutMs", timeoutMs);
    }
    return Request.of(tool, arguments)
        .watchedBy(cancellation, Progress.NONE)
        .withOperatorsText(operatorsText);
  }

  private ObjectNode call(Request request, Source source) {
    Outcome outcome = gateway.call(caller, request);
    if (outcome instanceof Outcome.Done) {
      return outcome.json();
    }
    ObjectNode error = outcome.json().withObjectProperty("error");
    var failure =
        new SluiceException(
            ErrorCode.valueOf(error.path("code").asText()), error.path("message").asText());
    error.remove(List.of("code", "message", "missing")).forEachEntry(failure::detail);
    throw failure.detail("source", source.tool());
  }

  /** Notices whether the tool streamed, as those with results of any size do. */
  private static final class Stream implements RowSink {
    private final RowSink sink;
    private final long offset;
    private final long limit;
    private final int maxPages;
    private long seen;
    private boolean began;

    /** A query streams past its page, so a limit or offset that the caller gave is kept to here. */
    Stream(RowSink sink, Source source) {
      this.sink = sink;
      maxPages = requireNonNullElse(source.maxPages(), USUAL_MAX_PAGES);
      JsonNode page =
          source.tool().equals("db_query_readonly") ? source.arguments() : Json.object();
      offset = page.path("offset").asLong();
      limit = page.path("limit").asLong(Long.MAX_VALUE);
    }

    @Override
    public void columns(List<Rows.Column> columns) {
      began = true;
      sink.columns(columns);
    }

    @Override
    public int maxPages() {
      return maxPages;
    }

    @Override
    public boolean row(ArrayNode values) {
      return ++seen <= offset || (sink.row(values) && seen - offset < limit);
    }
  }
}
